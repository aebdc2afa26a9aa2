"""Loads the operands, results, attributes, successors and regions of an op's definition."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from mie_lsp.asm.attribute_parser import KINDS
from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.dialects.constraints import compile_constraint, compile_reference, compile_type
from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.dialects.table import Table
from mie_lsp.dialects.type_references import with_root_references
from mie_lsp.ir.definitions import SYMBOL_NAME, PartDefinition, Role, TypeReference
from mie_lsp.syntax.tokens import is_word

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
    "region": (*_COMMON, "parameters", "takes-parameters", "terminator"),
}
TERMINATOR_RULES = ("never", "with-results", "always")
ATTRIBUTE_KINDS = tuple(kind for kind in KINDS if kind != "symbol-name")
TYPE_PARAMETER_KINDS = ("type", "integer", "string", "word", "enum", "any")
MOST_PARTS = 100


def load_parts(op: Table, vocabulary: Vocabulary, is_symbol: bool) -> dict[str, PartDefinition]:
    parts: dict[str, PartDefinition] = {}
    keys: dict[str, Key] = {}
    for section, role in SECTIONS.items():
        for table in _entries(op, section, role):
            part = _load(table, role, vocabulary)
            for each in (part, *part.parameters):
                key = table.key if each is part else (*table.key, "parameters", each.name)
                if other := parts.get(each.name):
                    message = f"`{each.name}` already names the op's {other.role}; rename one"
                    raise DefinitionError(key, message)
                parts[each.name], keys[each.name] = each, key
    if len(parts) > MOST_PARTS:
        raise DefinitionError(op.key, f"an op has at most {MOST_PARTS} parts; make some variadic")
    if is_symbol:
        declared = parts.get(SYMBOL_NAME) or PartDefinition(name=SYMBOL_NAME, role="attribute")
        if declared.role != "attribute" or not declared.is_fixed:
            message = f"the `symbol` interface gives the op its `{SYMBOL_NAME}`; drop this one"
            raise DefinitionError(keys[SYMBOL_NAME], message)
        parts[SYMBOL_NAME] = replace(declared, kind="symbol-name", values=())
    parts |= {
        name: with_root_references(parts[name], parts, vocabulary, keys[name]) for name in keys
    }
    for name, part in parts.items():
        if part.parameters:
            parts[name] = replace(part, parameters=tuple(parts[p.name] for p in part.parameters))
    return parts


def load_type_parameters(type_: Table, is_positional: bool) -> tuple[PartDefinition, ...]:
    """`is_positional` is false for a type with a reader of its own."""
    parameters = []
    for table in _entries(type_, "parameters", "attribute"):
        table.allow_only(KEYS["attribute"])
        parameters.append(_with_kind(_common(table, "attribute"), table, TYPE_PARAMETER_KINDS))
    for before, part in pairwise(parameters if is_positional else ()):
        if before.is_variadic or (before.is_optional and part.is_fixed):
            message = f"`{before.name}` would take the text of `{part.name}`; put it last"
            raise DefinitionError((*type_.key, "parameters", before.name), message)
    return tuple(parameters)


def _entries(owner: Table, section: str, role: Role) -> Iterator[Table]:
    """Each entry as a table, whichever short spelling it has."""
    if role in ("successor", "region") and isinstance(owner.data.get(section), list):
        for name in owner.strings(section):
            yield Table({}, (*owner.key, section, name))
        return
    if not isinstance(owner.data.get(section, {}), dict):
        example = {
            "attribute": '{ name = "integer" }',
            "successor": '["name"]',
            "region": '["name"]',
        }
        written = example.get(role, '{ name = "i32" }')
        raise owner.error(section, f"expected each with its name: `{section} = {written}`")
    entries = owner.table(section)
    for name, value in entries.data.items():
        if isinstance(value, str) and role not in ("successor", "region"):
            value = {"kind" if role == "attribute" else "type": value}
        yield Table(value, (*entries.key, name))


def _common(table: Table, role: Role) -> PartDefinition:
    name = table.key[-1]
    if not is_word(name):
        raise DefinitionError(table.key, f"`{name}` must be one word, such as `input`")
    if table.boolean("optional") and table.boolean("variadic"):
        raise table.error("optional", "a variadic part may be empty already; drop `optional`")
    return PartDefinition(
        name=name,
        role=role,
        summary=table.string("summary"),
        is_optional=table.boolean("optional"),
        is_variadic=table.boolean("variadic"),
    )


def _load(table: Table, role: Role, vocabulary: Vocabulary) -> PartDefinition:
    table.allow_only(KEYS[role])
    part = _common(table, role)
    if role == "attribute":
        return _with_kind(part, table, ATTRIBUTE_KINDS)
    if role == "successor":
        return replace(part, is_branch=table.boolean("branch", default=True))
    if role == "region":
        parameters = list(_entries(table, "parameters", "parameter"))
        takes_parameters = table.boolean("takes-parameters", default=True)
        if parameters and not takes_parameters:
            raise table.error("takes-parameters", "this region has `parameters`; drop one")
        return replace(
            part,
            parameters=tuple(_load(each, "parameter", vocabulary) for each in parameters),
            takes_parameters=takes_parameters,
            terminator=table.string("terminator", "never", TERMINATOR_RULES),
        )
    default, count = table.string("default"), table.string("count")
    if count and (part.is_fixed or table.boolean("takes-integer")):
        message = "only registers that are `variadic` or `optional` have a `count`; drop it"
        raise table.error("count", message)
    part = replace(
        part,
        constraint=compile_constraint(table.string("type", "any"), vocabulary, table.key),
        default=compile_type(default, vocabulary, (*table.key, "default")) if default else None,
        count=(compile_reference(count) or TypeReference(count)) if count else None,
        takes_integer=table.boolean("takes-integer"),
        must_dominate=table.boolean("must-dominate", default=True),
    )
    if part.default and not part.constraint.admits(part.default):
        raise table.error("default", f"expected a type that `{part.constraint.text}` allows")
    return part


def _with_kind(part: PartDefinition, table: Table, kinds: tuple[str, ...]) -> PartDefinition:
    values = table.strings("values")
    kind = table.string("kind", "enum" if values else kinds[0], kinds)
    if (kind == "enum") != bool(values):
        raise DefinitionError(table.key, 'an enum, and nothing else, has `values = ["..."]`')
    # A type's parameter is a plain word, but an op's enum may have dotted cases.
    words = values if kinds is TYPE_PARAMETER_KINDS else [w for v in values for w in v.split(".")]
    if not all(map(is_word, words)) or len(set(values)) < len(values):
        raise table.error("values", "each value must be one word, and differ from the others")
    if kind in ("flag", "message") and part.is_variadic:
        raise table.error("variadic", f"an op has a {kind} at most once; drop `variadic`")
    return replace(part, kind=kind, values=values)
