"""Reads a type on its own, once for all the statements that spell it so."""

from __future__ import annotations

import re
from typing import Final

from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit, UnknownDialect, Vocabulary
from mie_lsp.asm.type_parser import SHORT_TYPES, read_type
from mie_lsp.ir import types
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax.parser import parse
from mie_lsp.syntax.tokens import Token

_LONGEST: Final = 200
"""So that a type which is read on its own cannot nest past the limit."""

# Names and strings inside a type have a life of their own, so such a type is not one of these.
_ANGLES: Final = r"<[\w \t,*?.!<>()\[\]=:+-]*>"
_is_spelling: Final = re.compile(
    rf"[if][0-9]+|{'|'.join(SHORT_TYPES)}|memref{_ANGLES}|![\w.-]+(?:{_ANGLES})?", re.ASCII
).fullmatch
_plain_memref: Final = re.compile(
    rf"memref<((?:\?\*|[1-9][0-9]*\*)*)({'|'.join(SHORT_TYPES)})>"
).fullmatch
_SCALARS: Final = {
    **{f"i{width}": types.integer(width) for width in (1, 8, 16, 32, 64)},
    **{f"f{width}": types.floating(width) for width in types.FLOAT_WIDTHS},
    **{short: types.named(name) for name, short in types.SHORT_NAMES.items()},
}


class TypeTokens:
    """How a type is written. The tokens are placed as if `_._ ` stood before them."""

    def __init__(self, tokens: list[Token], notes: list[object]) -> None:
        self.tokens = tokens
        self.mentions = [note for note in notes if isinstance(note, TypeSyntax)]
        """Inner ones first, and last the whole."""
        self.dialects = [note for note in notes if isinstance(note, UnknownDialect)]


class SpelledType:
    def __init__(self, text: str, type_: Type, tokens: TypeTokens | None) -> None:
        self.text = text
        self.type = type_
        self.unknown_dialects = [each.name for each in tokens.dialects] if tokens else []
        self._tokens = tokens

    def tokens(self, vocabulary: Vocabulary) -> TypeTokens:
        if self._tokens is None:
            self._tokens = _read_tokens(self.text, vocabulary)
            assert self._tokens
        return self._tokens


def is_type_spelling(text: str) -> bool:
    return len(text) <= _LONGEST and _is_spelling(text) is not None


def read_spelled_type(text: str, vocabulary: Vocabulary) -> SpelledType | None:
    """None if it is no type, or has anything to report but an unknown dialect."""
    # Most of a file's distinct types are these, and few are ever asked for their tokens.
    if memref := _plain_memref(text):
        sizes: list[str] = memref[1].split("*")[:-1]
        shape: list[int | str] = [size if size == "?" else int(size) for size in sizes]
        if element := _SCALARS.get(memref[2]):
            return SpelledType(text, types.memref(shape, element), None)
    tokens = _read_tokens(text, vocabulary)
    return SpelledType(text, tokens.mentions[-1].type, tokens) if tokens else None


def _read_tokens(text: str, vocabulary: Vocabulary) -> TypeTokens | None:
    parsed = parse(f"_._ {text}")
    cursor = Cursor(parsed.tokens[1:], vocabulary)
    try:
        read_type(cursor)
        cursor.expect_end()
    except (Mismatch, PastLimit, RecursionError):
        return None
    tokens = TypeTokens(parsed.tokens[1:], cursor.notes)
    is_sound = len(tokens.mentions) + len(tokens.dialects) == len(cursor.notes)
    if parsed.errors or not is_sound or tokens.mentions[-1].type is UNKNOWN:
        return None
    return tokens
