"""Go to definition."""

from __future__ import annotations

from mie_lsp.analysis.symbols import Symbol
from mie_lsp.analysis.target import Meaning, OpName, Target
from mie_lsp.analysis.value_flow import incoming
from mie_lsp.base.text import Span
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.definitions import Definition
from mie_lsp.ir.nodes import Block, Op, Register
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.syntax import tokens as kinds


def defining_span(meaning: Meaning | None) -> Span | None:
    if isinstance(meaning, Register):
        return meaning.span
    if isinstance(meaning, Block) and meaning.syntax.label:
        return meaning.syntax.span_of(meaning.syntax.label.name)
    if isinstance(meaning, Symbol):
        return meaning.op.syntax.span_of(meaning.token)
    return None


def incoming_spans(target: Target) -> list[Span]:
    """On a parameter's own name: where each of its values is passed to it."""
    register = target.meaning
    if not isinstance(register, Register) or register.defining_op or register.span != target.span:
        return []
    return [use_span(each.op, each.use) for each in incoming(register)]


def use_span(op: Op, use: int) -> Span:
    return op.syntax.span_of(op.syntax.uses[use].token)


def dialect_entry(target: Target, registry: Registry) -> Definition | None:
    """What defines the op, type or attribute that the target names."""
    token, meaning = target.token, target.meaning
    if isinstance(meaning, OpName):
        return meaning.op.intended
    if token.kind in (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE):
        is_attribute = token.kind == kinds.DIALECT_ATTRIBUTE and not isinstance(meaning, TypeSyntax)
        name = token.text[1:]
        return (registry.attributes.get(name) if is_attribute else None) or registry.types.get(name)
    if isinstance(meaning, TypeSyntax) and token is meaning.first:
        return registry.types.get(meaning.type.name)
    return None
