"""Hover."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mie_lsp.analysis.region_graph import RegionGraph
from mie_lsp.analysis.symbols import Symbol
from mie_lsp.analysis.target import OpName, Target, target_at
from mie_lsp.asm.parameter_rules import parameter_value
from mie_lsp.base.spelling import counted, shortened
from mie_lsp.base.text import Position, Span
from mie_lsp.dialects.registry import Registry
from mie_lsp.features.flow_hover import describe_block, describe_incoming
from mie_lsp.features.navigation.definition import dialect_entry
from mie_lsp.ir import types
from mie_lsp.ir.attributes import DialectAttribute
from mie_lsp.ir.decoding import enum_case
from mie_lsp.ir.definitions import ParametrizedDefinition
from mie_lsp.ir.expressions import show
from mie_lsp.ir.nodes import Block, Module, Op, Region, Register, Statement
from mie_lsp.ir.syntax_nodes import AttributeSyntax, TypeSyntax
from mie_lsp.ir.types import UNKNOWN, Type, TypeParameter
from mie_lsp.semantics.constants import Constants, spell
from mie_lsp.semantics.rules import Constant
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.lines import code_of
from mie_lsp.syntax.tokens import Token
from mie_lsp.views.explain import describe, describe_cases, describe_source
from mie_lsp.views.markup import Bullets, CodeBlock, Paragraph, Section

_LONGEST_LINE = 400
_BUILTIN_ATTRIBUTES = {"integer": "int", "float": "float", "string": "string", "array": "array"}
_UNNAMED_TYPES = {
    types.FUNCTION: "A function type.",
    types.STORAGE: "A storage type: its members, side by side.",
    UNKNOWN.name: "A type that is not known. It matches every type.",
}


class Hover(NamedTuple):
    span: Span
    sections: list[Section]


def hover(
    module: Module,
    registry: Registry,
    position: Position,
    constants: Constants | None = None,
    graph_of: Callable[[Region], RegionGraph] = RegionGraph,
) -> Hover | None:
    target = target_at(module, position)
    if target is None:
        return None
    meaning, span = target.meaning, target.span
    if isinstance(meaning, TypeSyntax | AttributeSyntax):
        span = target.statement.syntax.span_of(meaning.first, meaning.last)
    if isinstance(meaning, Block):
        return Hover(span, list(describe_block(meaning, graph_of(meaning.region))))
    sections = list(_sections(module, registry, constants or Constants(), target, span))
    if entry := dialect_entry(target, registry):
        sections += describe_source(entry)
    return Hover(span, sections) if sections else None


def _sections(
    module: Module, registry: Registry, constants: Constants, target: Target, span: Span
) -> Iterator[Section]:
    match target.meaning:
        case Register() as register:
            yield from _register(module, register, constants.of(register))
        case Symbol() as symbol:
            yield from describe_symbol(module, symbol)
        case OpName(op):
            yield from _op(op, registry)
        case TypeSyntax(type_, _, _):
            yield from _type(type_, registry, shortened(module.text.slice(span)))
        case AttributeSyntax() as attribute:
            yield from _attribute(attribute, registry, shortened(module.text.slice(span), 200))
        case None if target.token.kind == kinds.MACHINE_REGISTER:
            yield CodeBlock(target.statement.syntax.text_of(target.token))
            yield Paragraph("A machine register that is not written above this use.")
        case None if target.token.text == "void":
            yield from (CodeBlock("void"), Paragraph("No types. It is the same as `()`."))
        case None if isinstance(target.statement, Op):
            yield from _named_attribute(target.statement, target.token)


def describe_symbol(module: Module, symbol: Symbol) -> list[Section]:
    op, token, _ = symbol
    header = source_line(module, op, token).removesuffix("{").rstrip()
    if token.region >= 0 and op.syntax.name:
        # In generic form the symbol's name comes after the regions.
        header = f"{source_line(module, op, op.syntax.name)} ... {header}"
    if op.signature and op.syntax.style == "generic":
        signature = shortened(op.signature.text, _LONGEST_LINE)
        return [CodeBlock(header), Paragraph(f"`{signature}`", "Signature")]
    return [CodeBlock(header)]


def source_line(module: Module, statement: Statement, token: Token) -> str:
    """The line that holds a token, with its continuation lines and without comments."""
    lines, first = module.text.lines, statement.syntax.row_of(token)
    last = first
    while first > max(statement.row, last - 10) and code_of(lines[first - 1]).endswith("\\"):
        first -= 1
    while last + 1 < min(len(lines), first + 20) and code_of(lines[last]).endswith("\\"):
        last += 1
    pieces = (code_of(line).removesuffix("\\").rstrip() for line in lines[first : last + 1])
    return shortened(" ".join(pieces), _LONGEST_LINE)


def _register(module: Module, register: Register, value: Constant | None) -> Iterator[Section]:
    yield CodeBlock(f"{register.name} : {register.type}")
    if value:
        yield Paragraph(spell(value), "Value")
    is_machine = register.token.kind == kinds.MACHINE_REGISTER
    line = register.span.start.row + 1
    uses = "" if is_machine else f", with {counted(len(register.users), 'use')}"
    yield Paragraph(f"{'Written' if is_machine else 'Defined'} on line {line}{uses}:")
    yield CodeBlock(source_line(module, register.owner, register.token))
    yield from describe_incoming(register)


def _op(op: Op, registry: Registry) -> Iterator[Section]:
    if op.intended:
        yield from describe(op.intended, registry)
        return
    dialect = op.syntax.spelling.lstrip("~+*").partition(".")[0]
    yield CodeBlock(op.syntax.spelling)
    if registry.knows(dialect):
        yield Paragraph(f"The `{dialect}` dialect has no such op.")
    else:
        yield Paragraph(f"An op of the unknown dialect `{dialect}`. Only its names are checked.")


def _type(type_: Type, registry: Registry, written: str) -> Iterator[Section]:
    if type_ is UNKNOWN and written != "?":
        return
    yield CodeBlock(shortened(type_.text, _LONGEST_LINE))
    if definition := registry.types.get(type_.name):
        yield Paragraph(definition.summary)
        if definition.name not in types.HAVE_SHORT_SPELLINGS:
            yield from _parameters(definition, type_.parameters)
        yield Paragraph(f"`{shortened(type_.long_text, _LONGEST_LINE)}`", "Long spelling")
    else:
        yield Paragraph(_UNNAMED_TYPES.get(type_.name, "A type of an unknown dialect."))


def _attribute(attribute: AttributeSyntax, registry: Registry, written: str) -> Iterator[Section]:
    is_long = attribute.first.kind == kinds.DIALECT_ATTRIBUTE
    name = f"builtin.{_BUILTIN_ATTRIBUTES.get(attribute.kind)}"
    definition = registry.attributes.get(attribute.first.text[1:] if is_long else name)
    if definition is None:
        if attribute.kind == "dialect":
            yield from (CodeBlock(written), Paragraph("An attribute of an unknown dialect."))
        return
    if attribute.first is attribute.last and attribute.type:
        written = f"{written} : {attribute.type}"
    yield CodeBlock(written)
    yield Paragraph(definition.summary)
    if isinstance(attribute.value, DialectAttribute):
        yield from _parameters(definition, attribute.value.parameters)
    elif definition.kind == "enum":
        yield Paragraph(describe_cases(definition.parameters[0]), "Values")
    else:
        yield Paragraph("", "Long spelling")
        yield CodeBlock(written if is_long else f"#{name}<{written}>")


def _parameters(
    definition: ParametrizedDefinition, values: Mapping[str, TypeParameter]
) -> Iterator[Section]:
    items = []
    for part in definition.parameters:
        held = values[part.name]
        value = parameter_value(part, held)
        text = shortened(str(held) if held == types.UNKNOWN_SHAPE else show(value))
        shown = "left out" if value is None and held == () else f"`{text}`"
        items.append(f"`{part.name}`: {shown}" + (f"; {part.summary}" if part.summary else ""))
    if items:
        yield Bullets("Parameters", items)


def _named_attribute(op: Op, token: Token) -> Iterator[Section]:
    """An enum's case, a flag or the key of an attribute that the op's definition names."""
    for name, attribute in op.syntax.attributes.items():
        part = op.definition.parts.get(name) if op.definition else None
        if part and token in (attribute.key, attribute.token) and token.kind == kinds.WORD:
            yield Paragraph(f"The attribute `{name}` of `{op.syntax.spelling}`. {part.summary}")
            if token.text in part.values:
                yield Paragraph("", "Long spelling")
                case = enum_case(part, token.text)
                yield CodeBlock(
                    f"{name} = {case}" if case.name else f"{name} = #builtin.int<{case}>"
                )
            if part.values:
                yield Paragraph(describe_cases(part), "Values")
