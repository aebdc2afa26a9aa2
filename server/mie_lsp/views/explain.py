"""Describes definitions and diagnostic codes, for hover, `explain` and the reference docs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from mie_lsp.asm.attribute_parser import KINDS
from mie_lsp.asm.format.parameter_printer import describe_parameters
from mie_lsp.asm.format.usage import usage
from mie_lsp.asm.type_parser import describe_type, is_sized
from mie_lsp.base.diagnostics import CODES
from mie_lsp.dialect_gen.from_c.sources import find_source
from mie_lsp.dialects.loader import STATUSES
from mie_lsp.dialects.parts import SECTIONS
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir import types
from mie_lsp.ir.attributes import EnumAttribute
from mie_lsp.ir.definitions import (
    AttributeDefinition,
    Definition,
    Flow,
    OpDefinition,
    ParametrizedDefinition,
    PartDefinition,
    TypeDefinition,
)
from mie_lsp.ir.expressions import Rule
from mie_lsp.views.markup import Bullets, CodeBlock, Link, Paragraph, Section


def explain(name: str, registry: Registry) -> list[Section] | None:
    """Whatever has that name: a diagnostic, an op, a type, an attribute, a trait or a dialect."""
    if name in CODES:
        return describe_code(name)
    definitions = definitions_named(name, registry)
    sections = [(*describe(each, registry), *describe_source(each)) for each in definitions]
    return list(chain.from_iterable(sections)) or None


def explainable_names(registry: Registry) -> list[str]:
    sigiled = [*(f"!{name}" for name in registry.types), *(f"#{n}" for n in registry.attributes)]
    return [*CODES, *registry.ops, *sigiled, *registry.traits, *registry.dialects]


def describe_code(name: str) -> list[Section]:
    code = CODES[name]
    title = Paragraph(f"`{name}` ({code.severity or 'off'})")
    sections: list[Section] = [title, Paragraph(code.meaning)]
    if code.example:
        sections += [Paragraph("", "Example"), CodeBlock(code.example)]
    return sections


def describe(definition: Definition, registry: Registry) -> list[Section]:
    sections: list[Section] = [_heading(definition)]
    if definition.summary:
        sections.append(Paragraph(definition.summary))
    if isinstance(definition, OpDefinition):
        sections += _op_details(definition, registry)
    elif isinstance(definition, ParametrizedDefinition) and definition.parameters:
        sections.append(Bullets("Parameters", [_part(p) for p in definition.parameters]))
        sections += _rules(definition.rules)
    elif definition is registry.dialects.get(definition.name):
        names = [n for n in registry.ops if n.lstrip("+*").startswith(f"{definition.name}.")]
        sections.append(Paragraph(_listed(names) or "none", "Ops"))
    sections.append(Paragraph(STATUSES[definition.status], "Status"))
    if definition.example:
        sections += [Paragraph("", "Example"), CodeBlock(definition.example)]
    return sections


def describe_source(definition: Definition) -> list[Section]:
    """Apart from `describe`, since it looks at the disk."""
    if found := find_source(definition):
        return [Link("Source", f"{found.name}:{found.line}", found.path, found.line)]
    return [Paragraph(f"{definition.source} (not found)", "Source")] if definition.source else []


def definitions_named(name: str, registry: Registry) -> list[Definition]:
    bare = name.lstrip("~+*!#")
    short = types.LONG_NAMES | {"memref": types.MEMREF}
    if is_sized(name):
        short[name] = types.INTEGER if name[0] == "i" else types.FLOAT
    found: list[Definition | None]
    if name[:1] in ("!", "#"):
        found = [(name[0] == "#" and registry.attributes.get(bare)) or registry.types.get(bare)]
    elif op := registry.ops.get(name.lstrip("~")):
        found = [op]
    else:
        found = [
            *(registry.ops.get(prefix + bare) for prefix in ("", "+", "*")),
            registry.types.get(short.get(name, name)),
            registry.attributes.get(name),
            registry.traits.get(name) or registry.traits.get(f"builtin.{name}"),
            registry.dialects.get(name),
        ]
    return [definition for definition in found if definition]


def _heading(definition: Definition) -> Section:
    if isinstance(definition, OpDefinition):
        return CodeBlock(usage(definition))
    if isinstance(definition, TypeDefinition):
        return CodeBlock(describe_type(definition))
    if isinstance(definition, AttributeDefinition):
        return CodeBlock(f"#{definition.name}{describe_parameters(definition) or '<...>'}")
    return Paragraph(f"`{definition.name}`")


def _op_details(op: OpDefinition, registry: Registry) -> Iterator[Section]:
    if op.is_opaque:
        yield Paragraph("Its form is not known, so any operands and results are accepted.")
    if op.aliases:
        yield Paragraph(_listed(op.aliases), "Also named")
    for section, role in SECTIONS.items():
        if parts := op.with_role(role):
            yield Bullets(section.capitalize(), [_part(part) for part in parts])
    interfaces = {name for name in op.traits if registry.traits[name].is_interface}
    for title, names in (("Traits", op.traits - interfaces), ("Interfaces", interfaces)):
        if names:
            yield Paragraph(_listed(sorted(names)), title)
    if op.parents:
        yield Paragraph(_listed(op.parents), "Directly in")
    if op.flows:
        yield Bullets("Passes on", [_flow(flow) for flow in op.flows])
    yield from _rules(op.rules)


def _rules(rules: tuple[Rule, ...]) -> Iterator[Section]:
    if rules:
        yield Bullets("Rules", [f"{rule.name}: `{rule.expression.text}`" for rule in rules])


def _flow(flow: Flow) -> str:
    values = f"`{flow.operand}`" if flow.operand else "its operands"
    place = f"`{flow.region}` of " if flow.region else ""
    destinations = " and ".join(f"`{name}`" for name in flow.destinations) or "nowhere"
    return f"in {place}`{flow.parent}`, {values} to {destinations}"


def describe_cases(part: PartDefinition) -> str:
    return ", ".join(f"`{case}` ({part.number_of(case)})" for case in part.values)


def _part(part: PartDefinition) -> str:
    facts = []
    if part.values:
        facts.append(describe_cases(part))
    elif part.dialect_attribute:
        facts.append(f"`#{part.dialect_attribute}`")
    elif part.role == "attribute":
        named = {
            "word": "a word",
            "message": "a message",
            "flag": "a flag",
            "shape": "a shape",
            "symbol-name": "a name",
        }
        facts.append(named.get(part.kind) or KINDS[part.kind][0])
    elif part.role not in ("successor", "region"):
        facts.append(f"`{part.constraint.text}`")
    if part.parameters:
        facts.append(
            "takes " + ", ".join(f"`{p.name}: {p.constraint.text}`" for p in part.parameters)
        )
    if part.is_variadic:
        facts.append("any number")
    if part.is_optional:
        facts.append("optional")
    if count := part.count:
        counted = f"type({count.source}).{count.part}" if count.part else count.source
        facts.append(f"as many as `{counted}`")
    if not part.must_dominate:
        facts.append("need not dominate the op")
    if not part.is_branch:
        facts.append("named, not branched to")
    if part.computed:
        facts.append(f"computed as `{part.computed.expression.text}`")
    default = part.default or part.default_attribute or part.default_parameter
    default = default.value if isinstance(default, EnumAttribute) else default
    if default is not None:
        facts.append(f"`{default}` unless stated")
    listed = "; ".join(filter(None, [*facts, part.summary]))
    return f"`{part.name}`: {listed}" if listed else f"`{part.name}`"


def _listed(names: tuple[str, ...] | list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
