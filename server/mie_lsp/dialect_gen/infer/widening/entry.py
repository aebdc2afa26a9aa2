"""Reading and changing the table of an entry, whichever short spellings it has."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from itertools import count

from mie_lsp.dialect_gen.dialect_file import Data
from mie_lsp.dialects.parts import SECTIONS

_PLAIN_KEYS = {
    *("summary", "optional", "variadic", "type", "kind", "values", "default", "count"),
    *("takes-integer", "must-dominate", "branch", "parameters", "terminator"),
}


def in_full(entry: Data, short_for: str = "kind") -> Data:
    """A copy with a table for each part. A string under `parameters` is `short_for`."""
    full = deepcopy(entry)
    for section in {*SECTIONS, "parameters"} & full.keys():
        parts = full[section]
        key = {"attributes": "kind", "parameters": short_for}.get(section, "type")
        named: Data = parts if isinstance(parts, dict) else {name: {} for name in parts}
        full[section] = {
            name: {key: part} if isinstance(part, str) else in_full(part, "type")
            for name, part in named.items()
        }
    return full


def respelled(changed: Data, original: Data) -> Data:
    """The changed table, with the original's short spellings wherever they say the same."""

    def keep(new: object, full: object, short: object) -> object:
        if new == full:
            return short
        if isinstance(new, dict) and isinstance(full, dict) and isinstance(short, dict):
            return {key: keep(each, full.get(key), short.get(key)) for key, each in new.items()}
        if isinstance(new, dict) and len(new) == 1 and isinstance(short, str):
            return next(iter(new.values()))
        return new

    kept = keep(changed, in_full(original), original)
    assert isinstance(kept, dict)
    return kept


def parts_in(entry: Data) -> dict[str, Data]:
    """Of an op's table in full, with the parameters of its regions."""
    parts = {name: part for section in SECTIONS for name, part in entry.get(section, {}).items()}
    return parts | {n: p for part in parts.values() for n, p in part.get("parameters", {}).items()}


def is_plain(part: Data) -> bool:
    """False for one whose values others rely on, or that is worked out: it is left as it is."""
    is_shared = part.get("kind", "").startswith("#") or isinstance(part.get("values"), dict)
    return part.keys() <= _PLAIN_KEYS and not is_shared


def with_part(entry: Data, name: str, changes: Data) -> Data:
    changed = deepcopy(entry)
    parts_in(changed)[name].update(changes)
    return changed


def with_item(entry: Data, key: str, item: str) -> Data:
    return entry | {key: [*entry.get(key, ()), item]}


def is_fixed(part: Data) -> bool:
    return not (part.get("optional") or part.get("variadic"))


def make_optional(part: Data) -> None:
    is_implied = part.get("kind") == "flag" or ("default" in part and "type" not in part)
    if is_fixed(part) and not is_implied:
        part["optional"] = True


def make_variadic(part: Data) -> None:
    part.pop("optional", None)
    part["variadic"] = True


def fresh_name(stem: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return next(name for n in count(1) if (name := f"{stem}{n if n > 1 else ''}") not in names)
