"""Loads the operands, results, attributes, successors and regions of an op's definition."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from mie_lsp.dialects.attribute_reader import KINDS
from mie_lsp.dialects.constraints import compile_constraint, compile_tie, compile_type
from mie_lsp.dialects.cursor import Vocabulary
from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.dialects.table import Table, hint
from mie_lsp.ir.definitions import Part, Role, Tie

SECTIONS: dict[str, Role] = {
    "operands": "operand",
    "results": "result",
    "attributes": "attribute",
    "successors": "successor",
    "regions": "region",
}
_COMMON = ("summary", "optional", "variadic")
KEYS: dict[Role, tuple[str, ...]] = {
    "operand": (*_COMMON, "type", "count", "takes-integer", "must-dominate"),
    "result": (*_COMMON, "type", "default"),
    "parameter": (*_COMMON, "type", "default", "count"),
    "attribute": (*_COMMON, "kind", "values"),
    "successor": (*_COMMON, "branch"),
    "region": (*_COMMON, "parameters", "terminator"),
}
TERMINATOR_RULES = ("never", "with-results", "always")
TYPE_PARAMETER_KINDS = ("type", "integer", "string", "word", "enum")

is_word = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*").fullmatch


def load_parts(op: Table, vocabulary: Vocabulary) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    keys: dict[str, Key] = {}
    for section, role in SECTIONS.items():
        for table in _entries(op, section, role):
            part = _load(table, role, vocabulary)
            for each in (part, *part.parameters):
                key = table.key if each is part else (*table.key, "parameters", each.name)
                if other := parts.get(each.name):
                    raise DefinitionError(key, f"`{each.name}` already names an op's {other.role}")
                parts[each.name], keys[each.name] = each, key
    parts = {name: _with_root_ties(part, parts, keys[name]) for name, part in parts.items()}
    for name, part in parts.items():
        parts[name] = replace(part, parameters=tuple(parts[p.name] for p in part.parameters))
    return parts


def load_type_parameters(type_: Table) -> tuple[Part, ...]:
    parameters = []
    for table in _entries(type_, "parameters", "attribute"):
        table.allow_only(KEYS["attribute"])
        parameters.append(_with_kind(_common(table, "attribute"), table, TYPE_PARAMETER_KINDS))
    return tuple(parameters)


def _entries(owner: Table, section: str, role: Role) -> Iterator[Table]:
    """Each entry as a table, whichever short spelling it has."""
    if role in ("successor", "region") and isinstance(owner.data.get(section), list):
        for name in owner.strings(section):
            yield Table({}, (*owner.key, section, name))
        return
    entries = owner.table(section)
    for name, value in entries.data.items():
        if isinstance(value, str) and role not in ("successor", "region"):
            value = {"kind" if role == "attribute" else "type": value}
        yield Table(value, (*entries.key, name))


def _common(table: Table, role: Role) -> Part:
    name = table.key[-1]
    if not is_word(name):
        raise DefinitionError(table.key, f"`{name}` must be one word, such as `input`")
    return Part(
        name=name,
        role=role,
        summary=table.string("summary"),
        is_optional=table.boolean("optional"),
        is_variadic=table.boolean("variadic"),
    )


def _load(table: Table, role: Role, vocabulary: Vocabulary) -> Part:
    table.allow_only(KEYS[role])
    part = _common(table, role)
    if role == "attribute":
        return _with_kind(part, table, tuple(KINDS))
    if role == "successor":
        return replace(part, is_branch=table.boolean("branch", default=True))
    if role == "region":
        parameters = _entries(table, "parameters", "parameter")
        return replace(
            part,
            parameters=tuple(_load(each, "parameter", vocabulary) for each in parameters),
            terminator=table.string("terminator", "never", TERMINATOR_RULES),
        )
    default, count = table.string("default"), table.string("count")
    return replace(
        part,
        constraint=compile_constraint(table.string("type", "any"), vocabulary, table.key),
        default=compile_type(default, vocabulary, (*table.key, "default")) if default else None,
        count=(compile_tie(count) or Tie(count)) if count else None,
        takes_integer=table.boolean("takes-integer"),
        must_dominate=table.boolean("must-dominate", default=True),
    )


def _with_kind(part: Part, table: Table, kinds: tuple[str, ...]) -> Part:
    values = table.strings("values")
    kind = table.string("kind", "enum" if values else kinds[0], kinds)
    if (kind == "enum") != bool(values):
        raise DefinitionError(table.key, 'an enum, and nothing else, has `values = ["..."]`')
    if not all(map(is_word, values)) or len(set(values)) < len(values):
        raise table.error("values", "each value must be one word, and differ from the others")
    return replace(part, kind=kind, values=values)


def _with_root_ties(part: Part, parts: dict[str, Part], key: Key) -> Part:
    """Check what a part is tied to, and tie it straight to the part that is not tied itself."""
    if part.count and part.count.source not in parts:
        raise DefinitionError(key, f"the op has no `{part.count.source}` to count")
    tie, seen = part.constraint.tie, {part.name}
    while tie:
        typed = [p.name for p in parts.values() if p.role not in ("successor", "region")]
        if tie.source not in typed:
            raise DefinitionError(key, f"the op has no `{tie.source}`{hint(tie.source, typed)}")
        if tie.source in seen:
            raise DefinitionError(key, f"`{part.name}` is tied to itself; give it a type")
        source = parts[tie.source]
        if source.is_variadic and not part.is_variadic:
            raise DefinitionError(key, f"`{source.name}` is variadic, so `{part.name}` must be")
        if (further := source.constraint.tie) is None:
            return replace(part, constraint=replace(part.constraint, tie=tie))
        if tie.part and further.part:
            raise DefinitionError(key, f"`{source.name}` is itself a part of a type; give a type")
        seen.add(tie.source)
        tie = Tie(further.source, tie.part or further.part)
    return part
