"""Loads the operands, results, attributes, successors and regions of an op's definition."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.asm.attribute_parser import KINDS
from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.base.record import replace
from mie_lsp.base.spelling import hint
from mie_lsp.dialects.constraints import compile_constraint, compile_reference, compile_type
from mie_lsp.dialects.defaults import with_default_attribute
from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.dialects.rules import with_computed_type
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
    "result": (*_COMMON, "type", "default", "computed", "message"),
    "parameter": (*_COMMON, "type", "default", "count"),
    "attribute": (*_COMMON, "kind", "values", "default"),
    "successor": (*_COMMON, "branch"),
    "region": (*_COMMON, "parameters", "takes-parameters", "terminator"),
}
TERMINATOR_RULES = ("never", "with-results", "always")
ATTRIBUTE_KINDS = tuple(kind for kind in KINDS if kind not in ("symbol-name", "dialect"))
MOST_PARTS = 100


def load_parts(op: Table, vocabulary: Vocabulary, is_symbol: bool) -> dict[str, PartDefinition]:
    parts: dict[str, PartDefinition] = {}
    keys: dict[str, Key] = {}
    for section, role in SECTIONS.items():
        for table in entries(op, section, role):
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
    for table in entries(op, "results", "result"):
        name = table.key[-1]
        parts[name] = with_computed_type(parts[name], table, parts, vocabulary)
    for name, part in parts.items():
        if part.parameters:
            parts[name] = replace(part, parameters=tuple(parts[p.name] for p in part.parameters))
    return parts


def entries(owner: Table, section: str, role: Role) -> Iterator[Table]:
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
    tables = owner.table(section)
    for name, value in tables.data.items():
        if isinstance(value, str) and role not in ("successor", "region"):
            value = {"kind" if role == "attribute" else "type": value}
        yield Table(value, (*tables.key, name))


def load_common(table: Table, role: Role) -> PartDefinition:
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
    part = load_common(table, role)
    if role == "attribute":
        part = with_kind(part, table, ATTRIBUTE_KINDS, vocabulary)
        return with_default_attribute(part, table, vocabulary)
    if role == "successor":
        return replace(part, is_branch=table.boolean("branch", default=True))
    if role == "region":
        parameters = list(entries(table, "parameters", "parameter"))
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


def with_kind(
    part: PartDefinition, table: Table, kinds: tuple[str, ...], vocabulary: Vocabulary
) -> PartDefinition:
    if table.string("kind").startswith("#"):
        return _with_dialect_attribute(part, table, vocabulary)
    cases = load_cases(table)
    kind = table.string("kind", "enum" if cases else kinds[0], kinds)
    if (kind == "enum") != bool(cases):
        raise DefinitionError(table.key, 'an enum, and nothing else, has `values = ["..."]`')
    if kind in ("flag", "message") and part.is_variadic:
        raise table.error("variadic", f"a {kind} is there at most once; drop `variadic`")
    return replace(part, kind=kind, values=tuple(cases), numbers=tuple(cases.values()))


def load_cases(table: Table) -> dict[str, int]:
    """An enum's `values`: a list, which is numbered from 0, or a table of their numbers."""
    written = table.data.get("values")
    names = tuple(written) if isinstance(written, dict) else table.strings("values")
    numbers = list(written.values() if isinstance(written, dict) else range(len(names)))
    words = (word for name in names for word in name.split("."))
    if not all(map(is_word, words)) or len(set(names)) < len(names):
        raise table.error("values", "each value must be one word, and differ from the others")
    if not all(type(number) is int and -(2**63) <= number < 2**63 for number in numbers):
        raise table.error("values", "expected an integer for each: `values = { eq = 32, ne = 33 }`")
    if len(set(numbers)) < len(numbers):
        raise table.error("values", "two values have one number; give each its own")
    return dict(zip(names, numbers, strict=True))


def _with_dialect_attribute(
    part: PartDefinition, table: Table, vocabulary: Vocabulary
) -> PartDefinition:
    name = table.string("kind")[1:]
    if name not in vocabulary.attributes or name.startswith("builtin."):
        own = [f"#{each}" for each in vocabulary.attributes if not each.startswith("builtin.")]
        advice = hint(f"#{name}", own) or "; define it under `attributes`"
        raise table.error("kind", f"`kind` cannot be `#{name}`{advice}")
    if "values" in table:
        raise table.error("values", f"`#{name}` says what it holds; drop `values`")
    definition = vocabulary.attributes[name]
    if definition.kind != "enum":
        return replace(part, kind="dialect", dialect_attribute=name)
    (cases,) = definition.parameters
    return replace(
        part, kind="enum", values=cases.values, numbers=cases.numbers, dialect_attribute=name
    )
