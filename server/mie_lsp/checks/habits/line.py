"""A statement's tokens with their real text, and what is found in them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mie_lsp.asm.context import Context
from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.ir.nodes import Statement
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

_OPENERS = {")": "(", "]": "[", "}": "{", ">": "<"}


class TokenChange(NamedTuple):
    """Text for the tokens from `start` up to `end`. With none, it follows the token before."""

    start: int
    end: int
    text: str = ""


class Habit(NamedTuple):
    """A spelling of MLIR's, in the tokens from `start` up to `end`."""

    start: int
    end: int
    message: str
    changes: Sequence[TokenChange] = ()
    """They turn it into Mie's spelling, if there is one that means the same."""
    is_certain: bool = True
    """False if the changes are a guess, which the user must choose."""
    group: int | None = None
    """The register of a result group, whose definition and uses must change together."""


class Line:
    def __init__(self, statement: Statement) -> None:
        syntax = self.syntax = statement.syntax
        self.statement, self.tokens = statement, syntax.tokens
        self.texts = list(map(syntax.text_of, self.tokens))
        self.end = len(self.tokens)

    @property
    def vocabulary(self) -> Vocabulary:
        context = self.statement.region.module.parser
        assert isinstance(context, Context)
        return context.vocabulary

    def index_of(self, token: Token) -> int:
        return bisect_left(self.tokens, token.order, key=lambda each: each.order)

    def text(self, index: int) -> str:
        """Empty past either end."""
        return self.texts[index] if 0 <= index < self.end else ""

    def kind(self, index: int) -> str:
        return self.tokens[index].kind if 0 <= index < self.end else kinds.END

    def written(self, start: int, end: int) -> str:
        return self.syntax.one_line(self.tokens[start:end])

    def find(self, *texts: str) -> Iterator[int]:
        return (index for index, text in enumerate(self.texts) if text in texts)

    def find_kind(self, *wanted: str) -> Iterator[int]:
        return (index for index, token in enumerate(self.tokens) if token.kind in wanted)

    def starts_clause(self, index: int) -> bool:
        """Whether the token is first on a later line of the op, and that line opens a region."""
        token = self.tokens[index]
        before = self.tokens[index - 1]
        is_first = token.line > (before.line if before.region == token.region else 0)
        return is_first and index > 0 and (token.region, token.line) in self._opening_rows

    def after(self, index: int) -> int:
        """The index after the token; or if it is a bracket that is closed, after its closer."""
        return self._closers.get(index, index) + 1

    def is_group(self, index: int, opener: str) -> bool:
        return self.text(index) == opener and index in self._closers

    def outermost(self, start: int, end: int) -> Iterator[int]:
        """The tokens that lie in no brackets that open from `start` on."""
        while start < end:
            yield start
            start = self.after(start)

    def items(self, start: int, end: int) -> list[tuple[int, int]]:
        """The runs of tokens between commas."""
        commas = [index for index in self.outermost(start, end) if self.texts[index] == ","]
        runs = zip([start, *(comma + 1 for comma in commas)], [*commas, end], strict=True)
        return [(first, last) for first, last in runs if first < last]

    def items_in(self, opener: int) -> list[tuple[int, int]]:
        return self.items(opener + 1, self.after(opener) - 1)

    def end_of_form(self, start: int) -> int:
        """Where the op's region, its location or the end of its line comes."""
        stops = (
            index
            for index in self.outermost(start, self.end)
            if self.kind(index) in kinds.REGIONS or self.texts[index] == "loc"
        )
        return next(stops, self.end)

    def without(self, start: int, end: int) -> list[TokenChange]:
        """Removes tokens. Without its word a clause is none, so its line joins the one above."""
        if not self.starts_clause(start):
            return [TokenChange(start, end)]
        is_after_region = self.kind(start - 1) == kinds.REGION
        return [] if is_after_region else [TokenChange(start - 1, end, self.texts[start - 1])]

    def without_entry(self, start: int, end: int) -> TokenChange:
        """Removes an entry of a dictionary with its comma; or the only one, with the braces."""
        if self.text(start - 1) == ",":
            return TokenChange(start - 1, end)
        return (
            TokenChange(start, end + 1)
            if self.text(end) == ","
            else TokenChange(start - 1, end + 1)
        )

    @cached_property
    def _opening_rows(self) -> set[tuple[int, int]]:
        return {(token.region, token.line) for token in self.tokens if token.kind == kinds.REGION}

    @cached_property
    def _closers(self) -> dict[int, int]:
        closers: dict[int, int] = {}
        stack: list[int] = []
        for index in self.find_kind(kinds.PUNCTUATION):
            text = self.texts[index]
            if text in "<>" and self.text(index + 1) == "=":
                continue
            if text in _OPENERS.values():
                stack.append(index)
            elif opener := _OPENERS.get(text):
                # A `<` need not be closed.
                while stack and opener != "<" and self.texts[stack[-1]] == "<":
                    stack.pop()
                if stack and self.texts[stack[-1]] == opener:
                    closers[stack.pop()] = index
        return closers
