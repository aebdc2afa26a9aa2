"""Explains a line with no op name, and finds the results that it was meant to define."""

from __future__ import annotations

from mie_lsp.asm.cursor import Cursor
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError, syntax_error
from mie_lsp.syntax.tokens import Token

_NOT_AN_OPERATION = "expected an operation such as `dialect.op`, a label or `}`, found `{found}`"


def missing_name(cursor: Cursor) -> ParseError:
    """For results with no op name after them. The cursor is past the `=`."""
    expected = "expected an op name such as `dialect.op` after `=`"
    if cursor.token.kind == kinds.END:
        return syntax_error(cursor.previous, f"{expected}, found the end of the line")
    return syntax_error(cursor.token, f"{expected}, found `{{found}}`")


def not_an_operation(first: Token) -> ParseError:
    return syntax_error(
        first, "this `}` closes no region" if first.text == "}" else _NOT_AN_OPERATION
    )


def read_invalid_line(cursor: Cursor) -> tuple[ParseError, tuple[Token, ...]]:
    """The line's error and its results. The cursor moves past the results."""
    first = cursor.token
    end = _end_of_results(cursor) if first.kind in kinds.REGISTERS else None
    if end is None:
        return not_an_operation(first), ()
    results = tuple(t for t in cursor.tokens[cursor.index : end] if t.kind in kinds.REGISTERS)
    cursor.advance()
    while cursor.sees(",") and cursor.peek().kind in kinds.REGISTERS:
        cursor.index += 2
    if cursor.sees(","):
        error = syntax_error(cursor.peek(), "expected a register after `,`, found `{found}`")
    else:
        error = syntax_error(cursor.token, "expected `,` or `=` after a result, found `{found}`")
    cursor.index = end
    return error, results


def _end_of_results(cursor: Cursor) -> int | None:
    """The index of the first `=` or op name."""
    for index in range(cursor.index, len(cursor.tokens)):
        token = cursor.tokens[index]
        if token.kind == kinds.NAME or token.text == "=":
            return index
    return None
