"""Takes names, literals and comments out of an op's text, so that alike ops are parsed once.

`%s = arith.addi %a, %b : i32` has the skeleton `%_ = arith.addi %_, %_ : i32` and the values
`%s`, `%a` and `%b`. A placeholder is a token of the same kind as the value that it stands for.
"""

from __future__ import annotations

import re

_STRING_BODY = r'(?:[^"\\\r\n]|\\[^\r\n])*+'
_NUMBER_TAIL = r"[0-9]*+(?:\.[0-9]*+)?+(?:[eE][+-]?[0-9]++)?+(?![\w.])"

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
"""Gives the text between values at even places, and the values at odd places."""

_PLACEHOLDERS = {"%": "%_", "^": "^_", "@": "@_", "$": "$_", ";": ";"}
_is_closed_string = re.compile(f'"{_STRING_BODY}"').fullmatch


def split_skeleton(text: str) -> tuple[str, list[str]]:
    """The skeleton of a text, and the values taken out of it. No value spans two lines."""
    parts = split_at_lexemes(text)
    values = parts[1::2]
    known = _PLACEHOLDERS.get
    parts[1::2] = [known(value[0]) or _literal_placeholder(value) for value in values]
    return "".join(parts), values


def _literal_placeholder(value: str) -> str:
    if value[0] == '"':
        return '""' if _is_closed_string(value) else '"'
    return "0" if value.lstrip("-").isdigit() else "0.0"
