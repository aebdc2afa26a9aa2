"""Which lines of a text are still there after edits, and on which rows."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher

_MOST_LINES_MATCHED = 5_000
"""Between the first edit and the last. Matching is quadratic, so more than this count as new."""


class LineMap:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        head = _common_length(old, new)
        tail = _common_length(old[head:][::-1], new[head:][::-1])
        old_end, new_end = len(old) - tail, len(new) - tail
        self._runs = [(0, 0, head), (old_end, new_end, tail)]
        """Of equal lines: the first old row, the first new row, and how many."""
        if max(old_end, new_end) - head <= _MOST_LINES_MATCHED:
            matcher = SequenceMatcher(None, old[head:old_end], new[head:new_end])
            self._runs += [(head + a, head + b, n) for a, b, n in matcher.get_matching_blocks()]

    def new_row(self, row: int) -> int | None:
        return next((row - a + b for a, b, n in self._runs if a <= row < a + n), None)

    def old_row(self, row: int) -> int | None:
        return next((row - b + a for a, b, n in self._runs if b <= row < b + n), None)

    def is_intact(self, rows: range) -> bool:
        """Whether these old rows have at most moved, all together."""
        return any(a <= rows.start and rows.stop <= a + n for a, _, n in self._runs)


def _common_length(old: Sequence[str], new: Sequence[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))
