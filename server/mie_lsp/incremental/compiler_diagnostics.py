"""What the user's compiler said of a saved text, kept on its lines while the text is edited."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from mie_lsp.base.diagnostics import COMPILER, Diagnostic, Severity
from mie_lsp.base.text import LINE_ENDS, Span, Text, Unchanged
from mie_lsp.incremental.expectations import Expectations, Mark

_MOST_PAIRS = 4_000_000
"""Of changed lines that are compared in order. Past that, a line is found by its text alone."""
_MOST_REWRITTEN = 20


class CompilerMessage(NamedTuple):
    """It is reported as a `Finding` is."""

    row: int
    start: int
    end: int
    severity: Severity
    message: str

    def order(self) -> tuple[int, int, str, str]:
        return self.row, self.start, COMPILER, self.message

    def to_diagnostic(self, severity: Severity, text: Text) -> Diagnostic:
        span = Span.on_row(self.row, self.start, self.end)
        return Diagnostic(COMPILER, severity, span, self.message)


class CompilerDiagnostics:
    def __init__(
        self, text: Text, messages: Iterable[CompilerMessage], failure: str | None = None
    ) -> None:
        """`text` is what the compiler read."""
        self.messages = sorted(messages)
        self.failure = failure
        """Why the compiler did not finish. That is about no line, and no mark hides it."""
        self._lines = list(text.lines)
        self._deleted: list[tuple[str, CompilerMessage]] = []
        """With their lines, which an undo or a paste may bring back."""
        self._marks_read = {_lines_of(mark, text) for mark in Expectations(text).marks}

    def has_judged(self, mark: Mark, text: Text) -> bool:
        """Whether the compiler has read the line that a mark is about, as it is now."""
        return not self.failure and _lines_of(mark, text) in self._marks_read

    def update(self, text: Text, unchanged: Unchanged) -> None:
        if not (self.messages or self._deleted):
            return
        head, tail = unchanged
        end = len(self._lines) - tail
        old, new = self._lines[head:end], text.lines[head : len(text.lines) - tail]
        self._lines[head:end] = new
        inside = [each for each in self.messages if head <= each.row < end]
        rows = _match_rows(old, new) if inside else {}
        kept = [each for each in self.messages if each.row < head]
        for each in inside:
            line, row = old[each.row - head], rows.get(each.row - head)
            if row is None:
                self._deleted.append((line, each))
            else:
                kept.append(_moved(each, head + row, line, new[row]))
        kept += self._restore(new, head)
        shift = len(new) - len(old)
        kept += [each._replace(row=each.row + shift) for each in self.messages if each.row >= end]
        self.messages = sorted(kept)

    def _restore(self, new: Sequence[str], head: int) -> list[CompilerMessage]:
        rows = {line.strip(): row for row, line in enumerate(new)} if self._deleted else {}
        deleted, self._deleted = self._deleted, []
        restored = []
        for line, each in deleted:
            if (row := rows.get(line.strip())) is None:
                self._deleted.append((line, each))
            else:
                restored.append(_moved(each, head + row, line, new[row]))
        return restored


def _lines_of(mark: Mark, text: Text) -> tuple[str, str]:
    return text.line(mark.row), text.line(mark.last_row)


def _match_rows(old_lines: Sequence[str], new_lines: Sequence[str]) -> dict[int, int]:
    """The new row of each old line that is still there. Some editors send the whole text."""
    from difflib import SequenceMatcher  # Only an editor gets here, so no command waits for it.

    old, new = ([line.strip() for line in lines] for lines in (old_lines, new_lines))
    head, tail = _common_ends(old, new)
    rows = {row: row for row in range(head)}
    rows |= {len(old) - back: len(new) - back for back in range(1, tail + 1)}
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > _MOST_PAIRS:
        return rows
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        for row in range(start, end):
            if tag == "equal":
                rows[head + row] = head + new_start + row - start
            elif max(end - start, new_end - new_start) <= _MOST_REWRITTEN and old[row] not in new:
                kept = {at: _shared(old[row], new[at]) for at in range(new_start, new_end)}
                # A line that has been retyped is one to which most of its old text still belongs.
                best = max(kept, key=kept.__getitem__, default=None)
                if best is not None and 2 * kept[best] >= len(old[row]):
                    rows[head + row] = head + best
    return rows


def _common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many lines, or characters, are the same at the start and at the end."""
    head = sum(takewhile(bool, map(eq, old, new)))
    return head, sum(takewhile(bool, map(eq, reversed(old[head:]), reversed(new[head:]))))


def _shared(old: str, new: str) -> int:
    """How many of the old line's characters the new one has, in words or at its ends."""
    in_words = sum(len(word) + 1 for word in old.split() if word in new)
    return max(in_words, sum(_common_ends(old, new)))


def _moved(message: CompilerMessage, row: int, old: str, new: str) -> CompilerMessage:
    old, new = old.rstrip(LINE_ENDS), new.rstrip(LINE_ENDS)
    head, tail = _common_ends(old, new)
    start, end = message.start, message.end
    if start >= len(old) - tail:
        start, end = start + len(new) - len(old), end + len(new) - len(old)
    elif end > head:
        start, end = min(start, head), max(end + len(new) - len(old), len(new) - tail)
    return message._replace(row=row, start=start, end=end)
