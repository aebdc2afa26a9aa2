"""Widens the entry of a type or an attribute for one more mention."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy

from mie_lsp.asm.attribute_parser import read_attribute
from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit
from mie_lsp.asm.type_parser import read_type
from mie_lsp.base.diagnostics import LEGACY
from mie_lsp.dialect_gen.dialect_file import Data, EntryKey
from mie_lsp.dialect_gen.infer.layout import MOST_FIXED
from mie_lsp.dialect_gen.infer.type_tables import FREE, parameter_kinds
from mie_lsp.dialect_gen.infer.widening.entry import (
    fresh_name,
    is_plain,
    make_optional,
    make_variadic,
)
from mie_lsp.dialect_gen.infer.widening.trial import EntryTrial
from mie_lsp.dialects.registry import Registry
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token

_PLAIN_KEYS = {"summary", "status", "example", "source", "kind", "parameters", "rules"}


def widen_mention(key: EntryKey, entry: Data, registry: Registry, tokens: list[Token]) -> Data:
    """`entry` is in full, and the tokens start with the mention."""
    parts = entry.get("parameters", {}).values()
    if not (entry.keys() <= _PLAIN_KEYS and all(map(is_plain, parts))):
        return entry
    if key.section == "attributes":
        candidates = [entry | {"kind": "any"}] if "kind" in entry else []
    else:
        candidates = list(_with_parameters(entry, Cursor(tokens[1:], registry)))
    trials = (EntryTrial(key, each, registry) for each in [entry, *candidates])
    return next((each.entry for each in trials if _fits(key, each.registry, tokens)), entry)


def _fits(key: EntryKey, registry: Registry, tokens: list[Token]) -> bool:
    cursor = Cursor(tokens, registry)
    try:
        (read_type if key.section == "types" else read_attribute)(cursor)
    except (Mismatch, PastLimit):
        return False
    # What is wrong with a type inside it is for that type's entry to mend.
    errors = (note for note in cursor.notes if isinstance(note, ParseError))
    inner = (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE)
    own = (e for e in errors if e.first is tokens[0] or e.first.kind not in inner)
    return not registry.errors and all(each.code == LEGACY for each in own)


def _with_parameters(entry: Data, cursor: Cursor) -> Iterator[Data]:
    tokens, found = cursor.tokens, parameter_kinds(cursor)
    words = [each.text for each in tokens[: cursor.index] if each.kind == kinds.WORD]
    if found != FREE:
        counted = _with_count(entry, found)
        yield counted
        for name, part in counted.get("parameters", {}).items():
            for word in words if "values" in part else ():
                yield _with_parameter(counted, name, {"values": [*part["values"], word]})
        yield _with_kinds(counted, found)
    loosest = _with_count(entry, () if entry.get("parameters") else ("any",))
    for part in loosest["parameters"].values():
        part.pop("values", None)
        part["kind"] = "any"
    yield deepcopy(loosest)
    make_variadic([*loosest["parameters"].values()][-1])
    yield loosest


def _with_count(entry: Data, found: tuple[str, ...]) -> Data:
    changed = deepcopy(entry)
    parameters = changed.get("parameters", {})
    for part in list(parameters.values())[len(found) :]:
        make_optional(part)
    if not any(each.get("variadic") for each in parameters.values()):
        extra = found[len(parameters) :]
        is_list = len(extra) > 1 and (len(set(extra)) == 1 or len(extra) > MOST_FIXED)
        for kind in extra[:1] if is_list else extra:
            part = {"kind": kind, "variadic" if is_list else "optional": True}
            changed["parameters"] = parameters = parameters | {fresh_name(kind, parameters): part}
    return changed


def _with_kinds(entry: Data, found: tuple[str, ...]) -> Data:
    changed = deepcopy(entry)
    for index, part in enumerate(changed.get("parameters", {}).values()):
        own = found[index:] if part.get("variadic") else found[index : index + 1]
        kind = "word" if "values" in part else part.get("kind", "type")
        if any(each != kind for each in own):
            part.pop("values", None)
            part["kind"] = "any"
    return changed


def _with_parameter(entry: Data, name: str, changes: Data) -> Data:
    changed = deepcopy(entry)
    changed["parameters"][name] |= changes
    return changed
