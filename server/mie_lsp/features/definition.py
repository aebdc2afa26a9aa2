"""Go to definition."""

from __future__ import annotations

from mie_lsp.analysis.symbols import Symbol
from mie_lsp.features.target import Meaning, target_at
from mie_lsp.ir.nodes import Block, Module, Register
from mie_lsp.text import Position, Span


def definition(module: Module, position: Position) -> Span | None:
    target = target_at(module, position)
    return defining_span(target.meaning) if target else None


def defining_span(meaning: Meaning | None) -> Span | None:
    if isinstance(meaning, Register):
        return meaning.span
    if isinstance(meaning, Block) and meaning.form.label:
        return meaning.span_of(meaning.form.label.name)
    if isinstance(meaning, Symbol):
        return meaning.op.span_of(meaning.token)
    return None
