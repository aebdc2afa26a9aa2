"""Tells, without parsing, that two texts differ only in the names of registers and blocks."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import NamedTuple

from mie_lsp.base import limits
from mie_lsp.syntax.skeleton import split_at_lexemes, split_skeleton

_nameless_parameters = re.compile(r"<[^<>%^]*+>")


class Nameless(NamedTuple):
    key: Hashable
    """Equal for two texts only if a one-to-one renaming turns the one into the other."""
    names: list[str]
    """In the order in which they first appear."""


def nameless(text: str) -> Nameless:
    """Machine registers, symbols, strings and comments count as they are."""
    skeleton, lexemes = split_skeleton(text)
    if _has_name_in_type(skeleton) or _may_pass_line_limit(text):
        return Nameless(text, [])
    names = [each for each in dict.fromkeys(lexemes) if each[0] in "%^"]
    numbers = dict(zip(names, range(len(names)), strict=True))
    return Nameless((skeleton, *map(numbers.get, lexemes, lexemes)), names)


def renamed_column(line: str, renamed_line: str, column: int) -> int:
    """Where the start or the end of a token of one line is in the other."""
    start, shift = 0, 0
    for old, new in zip(split_at_lexemes(line), split_at_lexemes(renamed_line), strict=True):
        start += len(old)
        if start > column:
            break
        shift += len(new) - len(old)
    return column + shift


def _has_name_in_type(skeleton: str) -> bool:
    """As in `!toy.box<%a>`, where `%a` is part of the type's spelling."""
    text = skeleton.replace("->", "")
    for _ in range(limits.NESTING):
        text, count = _nameless_parameters.subn("", text)
        if not count:
            break
    return "<" in text


def _may_pass_line_limit(text: str) -> bool:
    """Longer names may take a line past it."""
    if len(text) <= limits.LINE_CHARACTERS:
        return False
    joined = text.replace("\\\r\n", "").replace("\\\n", "")
    return max(map(len, joined.split("\n"))) > limits.LINE_CHARACTERS // 2
