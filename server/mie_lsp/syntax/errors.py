"""A mistake that shows in one statement's own text."""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.syntax.tokens import Token


class ParseError(NamedTuple):
    """It lies in the tokens from `first` to `last`. In `message`, `{found}` is their text."""

    code: str
    first: Token
    last: Token
    message: str
    replacement: str | None = None
    related: tuple[Token, str] | None = None


def syntax_error(token: Token, message: str) -> ParseError:
    return ParseError("syntax", token, token, message)
