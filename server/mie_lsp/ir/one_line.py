"""A statement's own text on one line, with no comments, continuations or bodies of regions."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from mie_lsp.ir.nodes import Statement
from mie_lsp.ir.syntax_nodes import StatementTemplate
from mie_lsp.syntax.tokens import REGION, Token

_order = attrgetter("order")


def one_line(statement: Statement, tokens: Sequence[Token]) -> str:
    """One space stands wherever the text has anything between two of the tokens."""
    pieces: list[str] = []
    for token in tokens:
        text = "{...}" if token.kind == REGION else statement.text_of(token)
        is_spaced = token.is_spaced and pieces
        pieces.append(f" {text}" if is_spaced else text)
    return "".join(pieces)


def tokens_between(form: StatementTemplate, first: Token, last: Token) -> Sequence[Token]:
    start = bisect_left(form.tokens, first.order, key=_order)
    return form.tokens[start : bisect_right(form.tokens, last.order, key=_order)]


def op_tokens(form: StatementTemplate) -> Sequence[Token]:
    """Without those of a label on the op's line."""
    start = bisect_right(form.tokens, form.label.last.order, key=_order) if form.label else 0
    return form.tokens[start:]
