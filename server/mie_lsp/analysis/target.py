"""What is under the cursor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from mie_lsp.analysis.scopes import nearest_write
from mie_lsp.analysis.symbols import Symbol, find_symbol
from mie_lsp.base.text import Position, Span
from mie_lsp.ir.nodes import Block, Module, Op, Register, Statement
from mie_lsp.ir.syntax_nodes import AttributeSyntax, TypeSyntax
from mie_lsp.ir.walk import statements_between
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token


class OpName(NamedTuple):
    op: Op


Meaning: TypeAlias = Register | Block | Symbol | OpName | TypeSyntax | AttributeSyntax


class Target(NamedTuple):
    statement: Statement
    token: Token
    meaning: Meaning | None
    """None for a name that is not defined, and for a token that names nothing."""

    @property
    def span(self) -> Span:
        return self.statement.syntax.span_of(self.token)


def target_at(module: Module, position: Position) -> Target | None:
    """The token at the position; or the one that ends there, if that says more."""
    touched = [
        (span.end == position, target)
        for statement in statements_on(module, position.row)
        for token, span in statement.syntax.token_spans()
        if span.touches(position) and owns(statement, token)
        for target in [Target(statement, token, meaning_of(statement, token))]
    ]
    touched.sort(key=lambda each: (each[1].token.kind == kinds.PUNCTUATION, each[0]))
    return touched[0][1] if touched else None


def statements_on(module: Module, row: int) -> list[Statement]:
    """The label and the op whose own lines include the row."""
    return [
        statement
        for statement in statements_between(module, row, row)
        if not isinstance(statement, Op)
        or not any(0 <= row - region.row < region.height for region in statement.regions)
    ]


def owns(statement: Statement, token: Token) -> bool:
    """A label and an op on one line share their tokens. Whether a token is this one's."""
    label = statement.syntax.label
    return (label is not None and token.order <= label.last.order) == isinstance(statement, Block)


def own_tokens(statement: Statement) -> Sequence[Token]:
    tokens = statement.syntax.tokens
    return (
        [token for token in tokens if owns(statement, token)] if statement.syntax.label else tokens
    )


def meaning_of(statement: Statement, token: Token) -> Meaning | None:
    syntax = statement.syntax
    if token.kind in kinds.REGISTERS:
        return _register(statement, token)
    if token.kind == kinds.BLOCK:
        if isinstance(statement, Block) and syntax.label and token == syntax.label.name:
            return statement
        return statement.region.labels.get(statement.syntax.text_of(token))
    if isinstance(statement, Op):
        if token == syntax.name:
            return OpName(statement)
        if token == syntax.symbol:
            return Symbol(statement, token, is_certain=True)
    if token in syntax.references:
        return find_symbol(statement.region, statement.syntax.symbol_name(token))
    return next((m for m in syntax.mentions if m.first.order <= token.order <= m.last.order), None)


def _register(statement: Statement, token: Token) -> Register | None:
    if not isinstance(statement, Op):
        assert isinstance(statement, Block)
        return next((each for each in statement.label_parameters if each.token == token), None)
    parameters = (register for region in statement.regions for register in region.header_parameters)
    for register in (*statement.results, *parameters):
        if register.token == token:
            return register
    if token.kind == kinds.MACHINE_REGISTER:
        return nearest_write(statement, statement.syntax.text_of(token))
    pairs = zip(statement.syntax.uses, statement.uses, strict=True)
    return next((register for operand, register in pairs if operand.token == token), None)
