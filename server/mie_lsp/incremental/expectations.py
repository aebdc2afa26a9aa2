"""A text's `; expect:` marks, and which findings meet them."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse, groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar

from mie_lsp.base.diagnostics import CODES, Diagnostic, Severity
from mie_lsp.base.pausing import paced
from mie_lsp.base.spelling import did_you_mean, nearest, shortened
from mie_lsp.base.text import Span, Text, Unchanged
from mie_lsp.checks.finding import Reportable
from mie_lsp.syntax.banners import rows_holding
from mie_lsp.syntax.expect_comments import KEYWORD, marked_codes, near_misses, passage

UNMET = "unmet-expectation"
NEAR_MISS = "misspelled-mark"

_Finding = TypeVar("_Finding", bound=Reportable)
_code = attrgetter("code")
_repeats = attrgetter("repeats")
_row = attrgetter("row")
_first_row = attrgetter("first_row")
_last_row = attrgetter("last_row")


class Mark(NamedTuple):
    """One code in a comment. One that is not met is reported as a `Finding` is."""

    row: int
    column: int
    code: str
    first_row: int
    last_row: int
    """It is about the findings that start on these rows."""
    repeats: int
    """How many earlier marks expect the same of the same rows."""

    def order(self) -> tuple[int, int, str, str]:
        return self.row, self.column, UNMET, ""

    def to_diagnostic(self, severity: Severity, text: Text) -> Diagnostic:
        span = Span.on_row(self.row, self.column, self.column + len(self.code))
        if self.code not in CODES:
            intended = nearest(self.code, CODES)
            message = f"there is no diagnostic `{shortened(self.code)}`{did_you_mean(intended)}"
            return Diagnostic(UNMET, severity, span, message, replacement=intended)
        another, other = ("another ", " other") if self.repeats else ("", "")
        where = "this line" if self.row == self.last_row else "the line below"
        message = f"expected {another}`{self.code}` on {where}, found no{other} such diagnostic"
        return Diagnostic(UNMET, severity, span, message)


class NearMiss(NamedTuple):
    """A comment that was meant as a mark, and is none."""

    row: int
    column: int
    keyword: str

    def order(self) -> tuple[int, int, str, str]:
        return self.row, self.column, NEAR_MISS, ""

    def to_diagnostic(self, severity: Severity, text: Text) -> Diagnostic:
        span = Span.on_row(self.row, self.column, self.column + len(self.keyword))
        message = f"`{shortened(self.keyword)}` marks nothing; a mark is `; {KEYWORD} CODE`"
        # MLIR's `expected-error` goes on with a message, from which no code follows.
        replacement = None if "-" in self.keyword else KEYWORD
        return Diagnostic(NEAR_MISS, severity, span, message, replacement=replacement)


class Expectations:
    """Follows a text's edits, reading only the lines around each."""

    def __init__(self, text: Text) -> None:
        self._height = len(text.lines)
        self.marks = list(_marks_between(text.lines, 0, self._height))
        self.near_misses = _near_misses_between(text.lines, 0, self._height)

    def update(self, text: Text, unchanged: Unchanged) -> None:
        lines = text.lines
        shift, self._height = len(lines) - self._height, len(lines)
        start = passage(lines, unchanged.head)[0]
        # The line after the edit may have ended a passage that it no longer belongs to.
        end = passage(lines, len(lines) - max(1, unchanged.tail))[1] + 1
        before = self.marks[: bisect_left(self.marks, start, key=_first_row)]
        after = self.marks[bisect_left(self.marks, end - shift, key=_first_row) :]
        if shift:
            after = [
                Mark(row + shift, column, code, first + shift, last + shift, repeats)
                for row, column, code, first, last, repeats in after
            ]
        self.marks = [*before, *_marks_between(lines, start, end), *after]
        low, high = (bisect_left(self.near_misses, row, key=_row) for row in (start, end - shift))
        below = [each._replace(row=each.row + shift) for each in self.near_misses[high:]]
        self.near_misses[low:] = [*_near_misses_between(lines, start, end), *below]

    def audit(self) -> Audit:
        return Audit(self.marks)


class Audit:
    """Sets findings against marks.

    A mark covers every finding of its code on its rows. To be met, its nth repeat needs n more.
    """

    def __init__(self, marks: list[Mark]) -> None:
        self._marks = marks
        self._by_code: dict[str, list[Mark]] = {}
        for code, run in groupby(filterfalse(_repeats, marks), _code):
            self._by_code.setdefault(code, []).extend(run)
        self._found: dict[str, list[int]] = {code: [] for code in self._by_code}
        """For each finding that is covered, the first row of its mark."""

    def expects(self, code: str) -> bool:
        return code in self._by_code

    def unexpected(self, code: str, findings: list[_Finding]) -> list[_Finding]:
        """Those that no mark covers. `findings` have this code, and are in the text's order."""
        marks, found = self._by_code[code], self._found[code]
        kept: list[_Finding] = []
        at = index = 0
        for _ in paced(range(len(findings))):
            if at == len(findings):
                break
            row = findings[at].order()[0]
            # Most often a finding is that of the same mark as the last one, or of the next.
            if marks[index].last_row < row:
                index += 1
            if index < len(marks) and marks[index].last_row < row:
                index = bisect_left(marks, row, index, key=_last_row)
            if index == len(marks):
                break
            first_row = marks[index].first_row
            if row < first_row:
                reached = bisect_left(findings, first_row, at, key=_row_of)
                kept += findings[at:reached]
                at = reached
            else:
                found.append(first_row)
                at += 1
        return kept + findings[at:]

    def unmet(self) -> list[Mark]:
        """Call it when all findings have been through `unexpected`."""
        found = {code: Counter(rows) for code, rows in self._found.items()}
        if sum(map(len, found.values())) == len(self._marks):
            return []
        return [mark for mark in self._marks if found[mark.code][mark.first_row] <= mark.repeats]


def _row_of(finding: Reportable) -> int:
    return finding.order()[0]


def _marks_between(lines: list[str], start: int, end: int) -> Iterator[Mark]:
    first = last = -1
    seen: dict[str, int] = {}
    for row in rows_holding(KEYWORD, lines, start, end):
        if row > last:
            first, last = passage(lines, row)
            seen.clear()
        for column, code in marked_codes(lines[row]):
            seen[code] = repeats = seen.get(code, -1) + 1
            yield Mark(row, column, code, first, last, repeats)


def _near_misses_between(lines: list[str], start: int, end: int) -> list[NearMiss]:
    rows = rows_holding(";", lines, start, end)
    return [NearMiss(row, *found) for row in rows for found in near_misses(lines[row])]
