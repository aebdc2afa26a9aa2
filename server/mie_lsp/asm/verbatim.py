"""Reads tokens that no definition explains, and that are taken as they stand."""

from __future__ import annotations

from mie_lsp.asm.cursor import Cursor, Mismatch, NestedSymbol, PastLimit
from mie_lsp.base import limits
from mie_lsp.ir.types import Verbatim
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

BRACKET_STEPS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
"""What each does to the depth."""


def angle_step(cursor: Cursor, index: int) -> int:
    """1 if the token there opens a `<...>`, and -1 if it closes one. `<=` and `>=` do neither."""
    text = cursor.tokens[index].text
    if text not in ("<", ">"):
        return 0
    following = cursor.tokens[index + 1]
    if following.text == "=" and not following.is_spaced:
        return 0
    return 1 if text == "<" else -1


def read_angled(cursor: Cursor) -> list[Token]:
    """The tokens from a `<` to its `>`, if the cursor is at one."""
    start, angles, brackets = cursor.index, 0, 0
    while cursor.sees("<") or angles:
        token = cursor.token
        if token.kind == kinds.PUNCTUATION:
            angles += angle_step(cursor, cursor.index) if angles else 1
            brackets += BRACKET_STEPS.get(token.text, 0)
        if brackets < 0 or token.kind in (kinds.END, kinds.REGION):
            cursor.fail("`>`")
        if angles > limits.NESTING:
            raise PastLimit(token, f"types nest more than {limits.NESTING} deep")
        cursor.advance()
        if not angles:
            break
    return _read_since(cursor, start)


def read_to_comma(cursor: Cursor) -> list[Token]:
    """The tokens of one parameter, whatever they are."""
    start, depth = cursor.index, 0
    while depth or not (
        cursor.token.text in (",", ")", "]") or angle_step(cursor, cursor.index) < 0
    ):
        token = cursor.advance()
        if token.kind == kinds.PUNCTUATION:
            depth += BRACKET_STEPS.get(token.text, 0)
            depth += angle_step(cursor, cursor.index - 1)
        if depth < 0 or token.kind in (kinds.END, kinds.REGION):
            raise Mismatch
    return _read_since(cursor, start)


def _read_since(cursor: Cursor, start: int) -> list[Token]:
    """The symbols among them are still references."""
    tokens = cursor.tokens[start : cursor.index]
    cursor.notes += [NestedSymbol(token) for token in tokens if token.kind == kinds.SYMBOL]
    return tokens


def verbatim(cursor: Cursor, tokens: list[Token]) -> Verbatim:
    texts = tuple(map(cursor.literal, tokens))
    spaced = (
        f" {text}" if token.is_spaced else text for token, text in zip(tokens, texts, strict=True)
    )
    return Verbatim(texts, "".join(spaced).lstrip())
