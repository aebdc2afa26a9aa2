"""Writes a drafted dialect file as TOML, laid out as the built-in ones are."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from mie_lsp.dialects.parts import SECTIONS

_ENTRY_SECTIONS = ("types", "attributes", "ops")
_PART_SECTIONS = (*SECTIONS, "parameters")
_is_bare_key = re.compile(r"[A-Za-z0-9_-]+").fullmatch


def to_toml(data: Mapping[str, Any]) -> str:
    lines = ["# Drafted by `mie-lsp dialect infer`. It allows only what the input showed."]
    lines += _dialect(data, "")
    for name, dialect in data.get("dialects", {}).items():
        lines += ["", f"[dialects.{_key(name)}]", *_dialect(dialect, f"dialects.{_key(name)}.")]
    return "\n".join(lines) + "\n"


def _dialect(data: Mapping[str, Any], prefix: str) -> Iterator[str]:
    yield from (f"{key} = {_value(data[key])}" for key in ("name", "summary") if key in data)
    for section in _ENTRY_SECTIONS:
        for name, entry in data.get(section, {}).items():
            yield from ("", f"[{prefix}{section}.{_key(name)}]")
            yield from _entry(entry, "")


def _entry(table: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for key, value in table.items():
        if key not in _PART_SECTIONS:
            yield f"{prefix}{key} = {_value(value)}"
            continue
        for name, part in value.items():
            path = f"{prefix}{key}.{_key(name)}"
            if "parameters" in part:
                yield from _entry(part, f"{path}.")
            else:
                short = [part[each] for each in ("type", "kind") if list(part) == [each]]
                yield f"{path} = {_value(short[0] if short else part)}"


def _key(name: str) -> str:
    return name if _is_bare_key(name) else _value(name)


def _value(value: object) -> str:
    if isinstance(value, dict):
        first = sorted(value.items(), key=lambda item: item[0] != "type")
        items = ", ".join(f"{_key(key)} = {_value(item)}" for key, item in first)
        return f"{{ {items} }}" if items else "{}"
    # JSON's strings, booleans and lists are TOML's too, but for how it escapes past 16 bits.
    text = json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08X}" for each in text)
