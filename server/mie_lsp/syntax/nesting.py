"""Pairs the braces of regions, and repairs them by indentation when they do not balance."""

from __future__ import annotations

from bisect import bisect_left

from mie_lsp.base.pausing import paced, pause
from mie_lsp.syntax.lines import (
    CLOSES,
    JOINS,
    OPENS,
    WORD,
    code_of,
    find_marks,
    indentation,
    last_joined,
)

_Brace = tuple[int, int, int]
"""The first and last row of a line with its continuations, and its OPENS and CLOSES marks."""

Repair = tuple[int, int]
"""An entry of `Nesting.ends` that has no `}`; or the row of a stray `}`, twice."""


class Nesting:
    def __init__(
        self, ends: dict[int, int] | None = None, repairs: set[Repair] | None = None
    ) -> None:
        self.ends = ends or {}
        """For each row that ends in a region's `{`, the row after the region's body."""
        self.repairs = repairs or set()
        self._repaired_rows = sorted(row for row, _ in self.repairs)

    def is_closed(self, row: int) -> bool:
        return (row, self.ends[row]) not in self.repairs

    def is_stray(self, row: int) -> bool:
        return (row, row) in self.repairs

    def has_repair(self, start: int, end: int) -> bool:
        rows = self._repaired_rows
        return bisect_left(rows, start) != bisect_left(rows, end)

    def is_whole(self, marks: bytearray, start: int, end: int) -> bool:
        """Whether every region that begins or ends in these rows lies within them."""
        closers: set[int] = set()
        for first, last, mark in _braces(marks, start, end):
            if mark & CLOSES and first not in closers and not self.is_stray(first):
                return False
            if mark & OPENS:
                after = self.ends[last] + 1 if self.is_closed(last) else self.ends[last]
                if after > end:
                    return False
                closers.add(self.ends[last])
        return True


def pair_braces(lines: list[str], marks: bytearray, start: int, end: int) -> Nesting:
    ends, left_open, astray = match_braces(marks, start, end)
    if not left_open and not astray:
        return Nesting(ends)
    return _Repair(lines, marks, end, left_open, astray).run(_braces(marks, start, end))


def match_braces(marks: bytearray, start: int, end: int) -> tuple[dict[int, int], int, int]:
    """With no repair: the row of each `{`'s `}`, and how many `{` and `}` are left over."""
    ends: dict[int, int] = {}
    stack: list[int] = []
    astray = 0
    for first, last, mark in _braces(marks, start, end):
        if mark & CLOSES:
            if stack:
                ends[stack.pop()] = first
            else:
                astray += 1
        if mark & OPENS:
            stack.append(last)
    return ends, len(stack), astray


def _braces(marks: bytearray, start: int, end: int) -> list[_Brace]:
    braces = []
    last = -1
    for match in paced(find_marks(marks, start, end)):
        first = match.start()
        if first > last:
            mark = marks[first]
            last = first
            if mark & JOINS:
                last = last_joined(marks, first, end)
                mark = mark & CLOSES | marks[last] & OPENS
            braces.append((first, last, mark))
    return braces


class _Repair:
    """Blames no more braces than are in excess, and only where the indentation points to them.

    So a function that is oddly indented, but balanced, stays as it is.
    """

    def __init__(
        self, lines: list[str], marks: bytearray, end: int, left_open: int, astray: int
    ) -> None:
        self.lines, self.marks, self.end = lines, marks, end
        self.left_open, self.astray = left_open, astray
        self.stack: list[tuple[int, int]] = []  # the row and the indentation of each open `{`
        self.ends: dict[int, int] = {}
        self.repairs: set[Repair] = set()

    def run(self, braces: list[_Brace]) -> Nesting:
        lines, stack = self.lines, self.stack
        for first, last, mark in paced(braces):
            depth = indentation(lines[first])
            if mark & CLOSES:
                self._close(first, last, depth, reopens=bool(mark & OPENS))
            elif self.left_open and stack and mark & OPENS:
                if self._has_lost_brace(first, depth):
                    depth -= 1
                self._leave_dedented(first, depth)
            if mark & OPENS:
                stack.append((last, depth))
        while stack:
            self._leave_open(self.end)
        return Nesting(self.ends, self.repairs)

    def _close(self, first: int, last: int, depth: int, reopens: bool) -> None:
        stack = self.stack
        if self.left_open and stack and depth < stack[-1][1]:
            outer = len(stack) - 1
            while outer > 0 and len(stack) - outer <= self.left_open and stack[outer][1] > depth:
                outer -= 1
            if stack[outer][1] == depth and (reopens or not self._goes_on(last, depth)):
                while len(stack) > outer + 1:
                    self._leave_open(first)
        if not stack or (self.astray and self._looks_astray(last, depth, reopens)):
            self.astray = max(0, self.astray - 1)
            self.repairs.add((first, first))
        else:
            self.ends[stack.pop()[0]] = first

    def _looks_astray(self, row: int, depth: int, reopens: bool) -> bool:
        opened_at = self.stack[-1][1]
        if reopens:
            return depth > opened_at
        return self._goes_on(row, opened_at, or_closes=depth != opened_at)

    def _has_lost_brace(self, row: int, depth: int) -> bool:
        """Whether the line is what deleting the `}` of `} else {` leaves: one blank too deep."""
        opener, opened_at = self.stack[-1]
        is_clause_line = bool(self.marks[row] & WORD)
        return is_clause_line and depth == opened_at + 1 and self._goes_on(opener, depth)

    def _leave_dedented(self, row: int, depth: int) -> None:
        """An op that opens a region no deeper than an indented body's `{` is outside that body."""
        if self._is_label(row):
            return
        stack = self.stack
        while self.left_open and stack and depth <= stack[-1][1] and self._goes_on(*stack[-1]):
            self._leave_open(row)

    def _goes_on(self, row: int, depth: int, or_closes: bool = False) -> bool:
        """Whether the line after `row` belongs to a region that was opened at `depth`."""
        for following in range(row + 1, self.end):
            if (found := self._depth(following)) is not None:
                closes = or_closes and bool(self.marks[following] & CLOSES)
                return found > depth or (closes and found == depth)
        return False

    def _leave_open(self, limit: int) -> None:
        opener, depth = self.stack.pop()
        self.left_open = max(0, self.left_open - 1)
        row, outer_label = opener + 1, limit
        while row < limit and ((found := self._depth(row)) is None or found > depth):
            if found is not None:
                outer_label = limit
            elif self._is_label(row) and indentation(self.lines[row]) < depth:
                # With no line of the body after it, it starts a block of a region further out.
                outer_label = min(outer_label, row)
            row = self._after_statement(row)
            pause()
        self.ends[opener] = min(row, outer_label)
        self.repairs.add((opener, self.ends[opener]))

    def _after_statement(self, row: int) -> int:
        while (row := last_joined(self.marks, row, self.end)) in self.ends:
            if (row, self.ends[row]) in self.repairs:
                return self.ends[row]
            row = self.ends[row]
        return row + 1

    def _is_label(self, row: int) -> bool:
        return code_of(self.lines[row]).startswith("^")

    def _depth(self, row: int) -> int | None:
        """The line's indentation, unless it is blank, a comment or a label."""
        code = code_of(self.lines[row])
        return indentation(self.lines[row]) if code and code[0] != "^" else None
