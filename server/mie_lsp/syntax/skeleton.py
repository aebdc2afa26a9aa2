"""Takes names, literals and comments out of an op's text, so that alike ops are parsed once.

`%s = arith.addi %a, %b : i32` has the skeleton `%_ = arith.addi %_, %_ : i32` and the lexemes
`%s`, `%a` and `%b`. A placeholder is a token of the same kind as the lexeme that it stands for.
"""

from __future__ import annotations

import re
from typing import Final

_STRING_BODY = r'(?:[^"\\\r\n]|\\[^\r\n])*+'
_DECIMAL_TAIL = r"[0-9]*+(?:\.[0-9]*+)?+(?:[eE][+-]?[0-9]++)?+"
_NUMBER_TAIL = rf"(?:{_DECIMAL_TAIL}|(?<=0)[xX][0-9A-Fa-f]++)(?![\w.])"

# One leading character set lets the regex engine skip quickly to the next candidate, and the
# lookbehind after it drops the commonest false ones, as in `i32` and `br-cond`.
split_at_lexemes = re.compile(
    r'([%^@$";0-9-](?<![a-z0-9][0-9-])(?:'
    r"(?<=[%^@$])[A-Za-z0-9_.-]+(?<!-(?=>))"
    rf'|(?<="){_STRING_BODY}["\\]?'
    r"|(?<=;)[^\r\n]*"
    rf"|(?<=[ \t(\[,:=][0-9]){_NUMBER_TAIL}"
    rf"|(?<=[ \t(\[,:=]-)[0-9]{_NUMBER_TAIL}"
    r"))"
).split
"""Gives the text between lexemes at even places, and the lexemes at odd places."""

_PERCENT: Final = 37
"""Most lexemes are registers, and compiled code compares a code point without making a string."""
_PLACEHOLDERS: Final = {"^": "^_", "@": "@_", "$": "$_", ";": ";"}
_is_closed_string = re.compile(f'"{_STRING_BODY}"').fullmatch


def split_skeleton(text: str) -> tuple[str, list[str]]:
    """The skeleton of a text, and the lexemes taken out of it. No lexeme spans two lines."""
    parts: list[str] = split_at_lexemes(text)
    lexemes = parts[1::2]
    parts[1::2] = ["%_" if ord(each[0]) == _PERCENT else _placeholder(each) for each in lexemes]
    return "".join(parts), lexemes


def _placeholder(lexeme: str) -> str:
    if placeholder := _PLACEHOLDERS.get(lexeme[0]):
        return placeholder
    if lexeme[0] == '"':
        return '""' if _is_closed_string(lexeme) else '"'
    return "0" if lexeme.lstrip("-").isdigit() or "x" in lexeme.lower() else "0.0"
