"""Matches the start of an op against its form, and tells what may come next."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit, Vocabulary
from mie_lsp.asm.format.directive import Directive, Format
from mie_lsp.asm.format.matcher import Parsable
from mie_lsp.asm.format.op_matcher import OpMatcher
from mie_lsp.ir.definitions import OpDefinition
from mie_lsp.syntax.tokens import END, Token


class FormatPlace(NamedTuple):
    """A directive that is being matched."""

    directive: Directive
    start: int
    """The index of its first token."""
    rest: Format = ()
    """What follows it in its group."""


class Expected(NamedTuple):
    description: str
    """As in a message: "a register", or a keyword in backticks."""
    place: FormatPlace | None
    notes: Sequence[object]
    """What was matched on the way here."""


class Prediction(NamedTuple):
    expected: list[Expected]
    """What would fit at the farthest point that the tokens lead to."""
    is_at_end: bool
    """Whether that point is the end of the tokens. If not, they hold a mistake."""


class _Recorder(Cursor):
    def __init__(self, tokens: Sequence[Token], vocabulary: Vocabulary) -> None:
        super().__init__(tokens, vocabulary)
        self.place: FormatPlace | None = None
        self.recorded: list[Expected] = []

    def note_expected(self, description: str) -> None:
        if self.index > self.farthest:
            self.farthest, self.recorded = self.index, []
        if self.index == self.farthest:
            notes = list(self.notes) if self.token.kind == END else ()
            self.recorded.append(Expected(description, self.place, notes))


class _Follower(OpMatcher):
    def match(self, format_: tuple[Parsable, ...]) -> None:
        cursor = self.cursor
        assert isinstance(cursor, _Recorder)
        if cursor.place:
            super().match(format_)
            return
        directives = cast(Format, format_)
        for index, directive in enumerate(directives):
            if not directive.nested:
                cursor.place = FormatPlace(directive, cursor.index, directives[index + 1 :])
            try:
                directive.parse(self)
            finally:
                cursor.place = None


def predict(
    tokens: Sequence[Token], vocabulary: Vocabulary, read: Callable[[Cursor], object]
) -> Prediction:
    """What a reader would take after the tokens."""
    return _run(_Recorder(tokens, vocabulary), read)


def predict_custom(
    tokens: Sequence[Token], vocabulary: Vocabulary, definition: OpDefinition, format_: Format
) -> Prediction:
    cursor = _Recorder(tokens, vocabulary)
    return _run(cursor, lambda _: _Follower(cursor, definition).match(format_))


def _run(cursor: _Recorder, read: Callable[[Cursor], object]) -> Prediction:
    end = len(cursor.tokens) - 1
    with suppress(Mismatch, PastLimit):
        read(cursor)
        if cursor.farthest < cursor.index:
            return Prediction([], cursor.index == end)
    return Prediction(cursor.recorded, cursor.farthest == end)
