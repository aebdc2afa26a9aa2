"""Lines up a use with a format that it does not fit, to find where the two differ."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import accumulate
from typing import NamedTuple

from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit
from mie_lsp.asm.format.directive import Format
from mie_lsp.asm.format.directives import compile_format
from mie_lsp.asm.format.op_matcher import OpMatcher
from mie_lsp.dialect_gen.infer.uses import BRACKETS, UsePiece, has_stray_word
from mie_lsp.ir.definitions import OpDefinition

_MOST_STEPS = 20_000
_COST_OF_A_GAP = 2
_format_tokens = re.compile(r"`[^`]*`|\$?[\w-]+\(?|:\(|\S").finditer


class FormatItem(NamedTuple):
    """A directive of a format that is in no group, or such a group."""

    start: int
    end: int
    text: str
    directives: Format


class Gap(NamedTuple):
    """Where the use has other pieces in place of some items. Either range may be empty."""

    items: range
    pieces: range


class _State(NamedTuple):
    item: int
    token: int
    is_in_gap: bool


def items_of(text: str, definition: OpDefinition) -> list[FormatItem]:
    spans: list[tuple[int, int]] = []
    depth = 0
    for token in _format_tokens(text):
        follows_directive = token[0] == "(" and bool(spans) and text[spans[-1][0]].isalpha()
        if depth or token[0] in ("?", "*", "^", ":(") or follows_directive:
            spans[-1] = spans[-1][0], token.end()
        else:
            spans.append(token.span())
        if token[0].endswith("("):
            depth += 1
        elif token[0] == ")":
            depth -= 1
    if spans and text[spans[-1][0] :].strip() == "attr-dict":
        spans.pop()
    # A directive's meaning depends on those after it, so all come from the whole format.
    ends = [len(compile_format(text[:end], definition.parts)) for _, end in spans]
    whole = definition.format or ()
    return [
        FormatItem(start, end, text[start:end], whole[first:last])
        for (start, end), first, last in zip(spans, [0, *ends], ends, strict=False)
    ]


def gaps_between(
    items: Sequence[FormatItem],
    pieces: Sequence[UsePiece],
    cursor: Cursor,
    definition: OpDefinition,
) -> list[Gap]:
    """The fewest and shortest, and of those the latest. For a very long use, one for all the rest.

    The cursor is at the first piece.
    """
    return _Search(items, pieces, cursor, definition).gaps()


class _Search:
    """Dijkstra's, as for an edit distance. A bracket is passed over only with all that it holds."""

    def __init__(
        self,
        items: Sequence[FormatItem],
        pieces: Sequence[UsePiece],
        cursor: Cursor,
        op: OpDefinition,
    ) -> None:
        self.items, self.cursor, self.matcher = items, cursor, OpMatcher(cursor, op)
        self.starts = [*(piece.start for piece in pieces), len(cursor.tokens) - 1]
        self.piece_at = {start: index for index, start in enumerate(self.starts)}
        self.results = {piece.start for piece in pieces if piece.kind == "results"}
        self.past_item = _past_brackets([item.text.strip("`") for item in items])
        self.past_piece = _past_brackets([piece.kind for piece in pieces])

    def gaps(self) -> list[Gap]:
        start = _State(0, self.starts[0], False)
        queue = [(0, 0, start, start)]
        before: dict[_State, _State] = {}
        while queue and len(before) < _MOST_STEPS:
            cost, earliness, state, previous = heappop(queue)
            if state in before:
                continue
            before[state] = previous
            if (state.item, state.token) == (len(self.items), self.starts[-1]):
                return self._retrace(state, before)
            for step, following in self._steps(state):
                total, rank = cost + step, earliness
                if following.is_in_gap and not state.is_in_gap:
                    total, rank = total + _COST_OF_A_GAP, rank - state.item
                heappush(queue, (total, rank, following, state))
        return [self._after_the_common_start()]

    def _after_the_common_start(self) -> Gap:
        item = piece = 0
        while self.past_item.get(item) == item + 1:
            end = self._match(item, self.starts[piece])
            if end is None or end not in self.piece_at:
                break
            item, piece = item + 1, self.piece_at[end]
        return Gap(range(item, len(self.items)), range(piece, len(self.starts) - 1))

    def _steps(self, state: _State) -> Iterator[tuple[int, _State]]:
        item, token, _ = state
        if item < len(self.items) and (end := self._match(item, token)) is not None:
            yield 0, _State(item + 1, end, False)
        if (piece := self.piece_at.get(token)) is None:
            return
        if past := self.past_item.get(item):
            yield past - item, _State(past, token, True)
        if past := self.past_piece.get(piece):
            yield past - piece, _State(item, self.starts[past], True)

    def _match(self, item: int, token: int) -> int | None:
        if token in self.results and self._lists_operand_types(self.items[item]):
            return None
        self.cursor.back_up((token, 0, 0))
        try:
            self.matcher.match(self.items[item].directives)
        except (Mismatch, PastLimit):
            return None
        # The type of an operand is no match for all of `(i32) -> f32`.
        read = (each.text for each in self.cursor.tokens[token : self.cursor.index])
        is_too_much = self._lists_operand_types(self.items[item]) and "->" in read
        return None if is_too_much or has_stray_word(self.cursor, 0) else self.cursor.index

    def _lists_operand_types(self, item: FormatItem) -> bool:
        roles = [{self.matcher.parts[name].role for name in each.typed} for each in item.directives]
        return roles == [{"operand"}]

    def _retrace(self, state: _State, before: dict[_State, _State]) -> list[Gap]:
        gaps = []
        while state != before[state]:
            end = state
            while state.is_in_gap:
                state = before[state]
            if end.is_in_gap:
                pieces = range(self.piece_at[state.token], self.piece_at[end.token])
                gaps.append(Gap(range(state.item, end.item), pieces))
            state = before[state]
        return gaps[::-1]


def _past_brackets(texts: Sequence[str]) -> dict[int, int]:
    """For each index, the one after it; for an opening bracket, the one after its partner."""
    past, opened = {}, {}
    steps = [BRACKETS.get(text, 0) for text in texts]
    for index, (step, depth) in enumerate(zip(steps, accumulate(steps), strict=True)):
        if step > 0:
            opened[depth] = index
        elif step == 0:
            past[index] = index + 1
        elif depth + 1 in opened:
            past[opened.pop(depth + 1)] = index + 1
    return past
