"""Joins the pieces of an op or a type with the spacing that people use."""

from __future__ import annotations

from collections.abc import Iterable

GLUE = ""
"""A piece that keeps its neighbours from being spaced apart."""

_NO_SPACE_AFTER = ("(", "[", "<", GLUE)
_NO_SPACE_BEFORE = (")", "]", ">", ",", GLUE)


def spaced(pieces: Iterable[str]) -> str:
    texts, previous = [], GLUE
    for piece in pieces:
        texts += [blank_between(previous, piece), piece]
        previous = piece
    return "".join(texts)


def blank_between(previous: str, piece: str) -> str:
    return "" if previous in _NO_SPACE_AFTER or piece in _NO_SPACE_BEFORE else " "
