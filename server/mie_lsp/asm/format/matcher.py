"""Matches tokens against a format: it takes the first option that fits, and never goes back on it.

Each directive parses itself. What an item and a keyword look like is left to a subclass, since the
parameters of a type are of other kinds than the parts of an op.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

from mie_lsp.asm.cursor import Cursor, Mismatch
from mie_lsp.ir.definitions import PartDefinition


class Parsable(Protocol):
    def parse(self, matcher: Matcher) -> None: ...


class Matcher:
    def __init__(self, cursor: Cursor, parts: Mapping[str, PartDefinition]) -> None:
        self.cursor = cursor
        self.parts = parts

    def match(self, format_: tuple[Parsable, ...]) -> None:
        """Raises `Mismatch`."""
        for directive in format_:
            directive.parse(self)

    def attempt(self, format_: tuple[Parsable, ...]) -> bool:
        """Match if the tokens fit, and otherwise take none."""
        start = self.cursor.mark()
        try:
            self.match(format_)
        except Mismatch:
            self.cursor.back_up(start)
            return False
        return True

    def keyword(self, text: str) -> None:
        raise NotImplementedError

    def item(self, name: str) -> None:
        """Take one item of that part."""
        raise NotImplementedError

    def note_words(self, words: tuple[str, ...]) -> None:
        """Keywords were matched that say something that no part holds."""
