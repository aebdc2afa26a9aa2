"""Definitions and diagnostic codes as JSON, for scripts."""

from __future__ import annotations

from collections.abc import Iterable

from mie_lsp.asm.format.usage import usage
from mie_lsp.asm.type_parser import describe_type
from mie_lsp.base.diagnostics import DiagnosticCode
from mie_lsp.dialects.parts import SECTIONS
from mie_lsp.dialects.registry import Registry, builtin_registry
from mie_lsp.ir.definitions import (
    AttributeDefinition,
    Definition,
    OpDefinition,
    ParametrizedDefinition,
    PartDefinition,
    TraitDefinition,
    TypeDefinition,
)
from mie_lsp.ir.expressions import Rule

Json = dict[str, object]


def code_json(name: str, code: DiagnosticCode) -> Json:
    return {
        "kind": "diagnostic",
        "name": name,
        "summary": code.meaning,
        "severity": str(code.severity or "off"),
        "example": code.example,
    }


def definition_json(definition: Definition, registry: Registry) -> Json:
    kind, details = _details(definition, registry)
    return {
        "kind": kind,
        "name": definition.name,
        "summary": definition.summary,
        "status": definition.status,
        "file": None if is_built_in(definition) else str(definition.path),
        "source": definition.source or None,
        **details,
        "example": definition.example,
    }


def is_built_in(definition: Definition) -> bool:
    return definition.path.parent == builtin_registry().dialects["builtin"].path.parent


def members_of(dialect: str, registry: Registry) -> dict[str, list[Definition]]:
    """By the sections of a dialect file."""
    traits = registry.traits.values()
    sections: dict[str, Iterable[Definition]] = {
        "ops": dict.fromkeys(registry.ops.values()),
        "types": registry.types.values(),
        "attributes": registry.attributes.values(),
        "traits": [each for each in traits if not each.is_interface],
        "interfaces": [each for each in traits if each.is_interface],
    }
    return {
        section: [each for each in entries if each.name.lstrip("+*").startswith(f"{dialect}.")]
        for section, entries in sections.items()
    }


def _details(definition: Definition, registry: Registry) -> tuple[str, Json]:
    match definition:
        case OpDefinition():
            return "op", _op(definition, registry)
        case TypeDefinition():
            return "type", {"form": describe_type(definition), **_parametrized(definition)}
        case AttributeDefinition():
            return "attribute", {"holds": definition.kind, **_parametrized(definition)}
        case TraitDefinition():
            return "interface" if definition.is_interface else "trait", {}
    members = members_of(definition.name, registry)
    return "dialect", {key: [each.name for each in entries] for key, entries in members.items()}


def _op(op: OpDefinition, registry: Registry) -> Json:
    interfaces = {name for name in op.traits if registry.traits[name].is_interface}
    return {
        "form": usage(op),
        "opaque": op.is_opaque,
        "aliases": op.aliases,
        **{section: list(map(_part, op.with_role(role))) for section, role in SECTIONS.items()},
        "traits": sorted(op.traits - interfaces),
        "interfaces": sorted(interfaces),
        "parents": op.parents,
        "flows": [
            {"parent": parent, "region": region, "operand": operand, "to": destinations}
            for parent, destinations, region, operand in op.flows
        ],
        "rules": _rules(op.rules),
    }


def _parametrized(definition: ParametrizedDefinition) -> Json:
    return {
        "parameters": list(map(_part, definition.parameters)),
        "rules": _rules(definition.rules),
    }


def _rules(rules: Iterable[Rule]) -> Json:
    return {rule.name: rule.expression.text for rule in rules}


def _part(part: PartDefinition) -> Json:
    found: Json = {"name": part.name, "summary": part.summary}
    if part.role == "attribute":
        found |= {"kind": part.kind, "values": part.values}
        found |= {"numbers": part.numbers} if part.values else {}
        default = part.default_attribute or part.default_parameter
        found |= {} if default is None else {"default": str(default)}
    elif part.role == "region":
        found["parameters"] = list(map(_part, part.parameters))
    elif part.role != "successor":
        found["type"] = part.constraint.text
        found |= {"computed": part.computed.expression.text} if part.computed else {}
    return found | {"optional": part.is_optional, "variadic": part.is_variadic}
