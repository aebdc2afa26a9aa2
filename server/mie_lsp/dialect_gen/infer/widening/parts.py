"""Lets the parts of an op take other numbers, values and types."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy

from mie_lsp.asm.type_rules import effective_types
from mie_lsp.dialect_gen.dialect_file import Data
from mie_lsp.dialect_gen.infer.constraints import family_of
from mie_lsp.dialect_gen.infer.widening.entry import (
    fresh_name,
    is_fixed,
    is_plain,
    make_optional,
    make_variadic,
    parts_in,
    with_part,
)
from mie_lsp.ir.definitions import Constraint, PartDefinition
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError

_MOST_OPTIONS = 4
_STEMS = {"operands": "inputs", "results": "results", "successors": "targets", "regions": "bodies"}


def with_counts(entry: Data, counts: dict[str, int]) -> Data:
    """The entry, with room for that many items in each section."""
    changed = deepcopy(entry)
    for section, count in counts.items():
        parts: Data = changed.get(section, {})
        for part in [each for each in parts.values() if is_fixed(each)][count:]:
            make_optional(part)
        if count <= len(parts) or any(each.get("variadic") for each in parts.values()):
            continue
        # A part that a format writes becomes a list in its place, and needs no new one there.
        is_written = "format" in entry and section != "results"
        varying = [each for each in parts.values() if not is_fixed(each)]
        if parts and (varying or is_written):
            make_variadic([*parts.values(), *varying][-1])
            continue
        name = fresh_name(_STEMS[section], parts_in(changed))
        typed = {"operands": {"type": "any"}, "results": {"type": "?"}}.get(section, {})
        changed.setdefault(section, {})[name] = {**typed, "variadic": True}
        if is_written:
            changed["format"] = f"{changed['format']} ${name}".lstrip()
    return changed


def with_open_results(entry: Data) -> Data:
    """The entry, with results that need not be stated."""
    changed = deepcopy(entry)
    for part in changed.get("results", {}).values():
        if is_plain(part) and not part.get("type", "").startswith("type("):
            part["type"] = "?"
    return changed


def with_any_case(entry: Data) -> Iterator[Data]:
    """For each enum that is shared or has chosen numbers, the entry with any word in its place."""
    for name, part in entry.get("attributes", {}).items():
        if not is_plain(part):
            counts = {key: part[key] for key in ("optional", "variadic") if key in part}
            word = {"kind": "word", "optional": "default" in part, **counts}
            yield entry | {"attributes": entry["attributes"] | {name: word}}


def for_the_token(entry: Data, op: Op, error: ParseError) -> Iterator[Data]:
    """For a word or a number that does not fit the format."""
    text = op.syntax.text_of(error.first)
    for name, part in entry.get("attributes", {}).items():
        if not is_plain(part):
            continue
        if "values" in part and error.first.kind in (kinds.WORD, kinds.NAME):
            yield with_part(entry, name, {"values": [*part["values"], text]})
        elif part.get("kind") == "integer" and error.first.kind == kinds.FLOAT:
            yield with_part(entry, name, {"kind": "float"})
        elif part.get("kind") in ("integer", "float") and text == "[":
            yield with_part(entry, name, {"kind": "numbers"})
    for name in entry.get("operands", ()) if error.first.kind == kinds.INTEGER else ():
        yield with_part(entry, name, {"takes-integer": True})


def for_the_attributes(entry: Data, op: Op) -> Iterator[Data]:
    """For one that is missing, or of another kind in the dictionary."""
    assert op.definition
    for name, part in entry.get("attributes", {}).items():
        attribute = op.syntax.attributes.get(name)
        if attribute is None and is_fixed(part):
            yield with_part(entry, name, {"optional": True})
        elif attribute and attribute.kind == "error" and is_plain(part):
            if name not in op.definition.in_format and "values" not in part:
                yield with_part(entry, name, {"kind": "any"})
            elif part.get("kind") == "integer":
                yield with_part(entry, name, {"kind": "float"})


def for_the_types(entry: Data, op: Op) -> Iterator[Data]:
    assert op.definition
    tables, parts = parts_in(entry), op.definition.parts
    for part, type_ in dict.fromkeys(_typed_parts(op)):
        reference = part.constraint.reference
        root = parts[reference.source] if reference and not reference.part else part
        if root.role == "attribute" or not all(is_plain(tables[p.name]) for p in (part, root)):
            continue
        if not root.constraint.admits(type_):
            yield with_part(entry, root.name, {"type": _admitting(root.constraint, type_)})
            yield with_part(entry, root.name, {"type": "?" if root.role == "result" else "any"})
        if reference:
            own = _admitting(root.constraint, type_) if root is not part else "any"
            yield with_part(entry, part.name, {"type": own})
            yield with_part(entry, part.name, {"type": "?"})


def _typed_parts(op: Op) -> Iterator[tuple[PartDefinition, Type]]:
    assert op.definition
    syntax = op.syntax
    for use, register, type_ in zip(syntax.uses, op.uses, effective_types(op), strict=True):
        if use.part:
            yield use.part, register.type if register and register.type is not UNKNOWN else type_
            yield use.part, type_
    for region in syntax.regions:
        yield from ((part, type_) for _, type_, part in region.parameters if part and type_)
    for name, stated in syntax.stated_results.items():
        yield from ((op.definition.parts[name], type_) for type_ in stated if type_)


def _admitting(constraint: Constraint, type_: Type) -> str:
    """A list of exact types gets one more, and any other a family."""
    if constraint.admits(type_):
        return constraint.text if constraint.options else "any"
    is_exact = all(isinstance(each, Type) for each in constraint.options)
    option = str(type_) if is_exact else family_of(type_)
    is_open = option == "any" or "|" in option or len(constraint.options) >= _MOST_OPTIONS
    return "any" if is_open else f"{constraint.text} | {option}"
