"""Lines of text, spans in them, edits, and the protocol's position encodings.

Inside the server a column counts code points. Only LF, CRLF and CR end a line.

Reading a file drops its byte-order mark, but a client may send one, and `cat` leaves them between
files. Such a mark is a blank that takes a column, and only this module treats it differently.
"""

from __future__ import annotations

import io
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

Encoding = Literal["utf-8", "utf-16", "utf-32"]

BOM = "\ufeff"
BLANKS = (
    " \t\v\f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000" + BOM
)
"""What may stand between tokens: Unicode white space that ends no line, and the byte-order mark."""
LINE_ENDS = "\r\n"


class Position(NamedTuple):
    row: int
    column: int

    @property
    def line(self) -> int:
        """As people count: from 1. `row` and `column` count from 0."""
        return self.row + 1


class Span(NamedTuple):
    start: Position
    end: Position

    @staticmethod
    def on_row(row: int, start: int, end: int) -> Span:
        return Span(Position(row, start), Position(row, end))

    @property
    def rows(self) -> range:
        """A selection of whole lines ends at the start of the next, which is not among them."""
        start, end = self
        last = end.row if end.column else end.row - 1
        return range(start.row, max(start.row, last) + 1)

    def moved(self, rows: int) -> Span:
        (first, start), (last, end) = self
        return Span(Position(first + rows, start), Position(last + rows, end))

    def touches(self, position: Position) -> bool:
        """Whether the position is inside the span or at either end."""
        return self.start <= position <= self.end


class Edit(NamedTuple):
    span: Span
    text: str


class Unchanged(NamedTuple):
    """How many lines at the top and at the bottom are as they were."""

    head: int
    tail: int

    def after(self, earlier: Unchanged | None) -> Unchanged:
        if earlier is None:
            return self
        return Unchanged(min(self.head, earlier.head), min(self.tail, earlier.tail))


class Text:
    """Mutable text. Each line keeps its ending; the last line has none, and may be empty."""

    def __init__(self, source: str = "") -> None:
        self.lines = split_lines(source)
        self.length = len(source)

    def __str__(self) -> str:
        return "".join(self.lines)

    def line(self, row: int) -> str:
        """The line without its ending."""
        return self.lines[row].rstrip(LINE_ENDS)

    def indent(self, row: int) -> str:
        """The blanks that follow `line_start`."""
        return indent_of(self.line(row))

    def line_start(self, row: int) -> Position:
        """Where an edit of the whole line begins, or a new line goes: after a byte-order mark."""
        return Position(row, 1 if self.lines[row].startswith(BOM) else 0)

    def line_ending(self, row: int) -> str:
        """The last line has none, and takes that of the line above."""
        row = min(row, len(self.lines) - 2)
        return self.lines[row][len(self.line(row)) :] if row >= 0 else "\n"

    @property
    def end(self) -> Position:
        return Position(len(self.lines) - 1, len(self.lines[-1]))

    def slice(self, span: Span) -> str:
        start, end = span
        if start.row == end.row:
            return self.lines[start.row][start.column : end.column]
        middle = self.lines[start.row + 1 : end.row]
        first, last = self.lines[start.row][start.column :], self.lines[end.row][: end.column]
        return "".join([first, *middle, last])

    def edit(self, edit: Edit) -> Unchanged:
        start, end = sorted(edit.span)
        lines, first = self.lines, start.row
        source = lines[first][: start.column] + edit.text + lines[end.row][end.column :]
        if first and source.startswith("\n") and lines[first - 1].endswith("\r"):
            first -= 1
            source = lines[first] + source
        tail = len(lines) - end.row - 1
        replacement = split_lines(source)
        self.replace_lines(first, end.row + 1, replacement[:-1] if tail else replacement)
        return Unchanged(first, tail)

    def replace_lines(self, start: int, end: int, lines: list[str]) -> None:
        self.length += sum(map(len, lines)) - sum(map(len, self.lines[start:end]))
        self.lines[start:end] = lines

    def from_units(self, row: int, units: int, encoding: Encoding) -> Position:
        """The position that a client means, clamped to the text."""
        if row >= len(self.lines):
            return self.end
        line = self.line(row)
        if encoding == "utf-32" or line.isascii():
            return Position(row, min(units, len(line)))
        column = bisect_right(_running_widths(self.lines[row], encoding), units) - 1
        return Position(row, min(column, len(line)))

    def to_units(self, position: Position, encoding: Encoding) -> int:
        """The position's column as a client counts it."""
        line = self.lines[position.row]
        if encoding == "utf-32" or line.isascii():
            return position.column
        return _running_widths(line, encoding)[min(position.column, len(line))]


def split_lines(source: str) -> list[str]:
    lines = source.splitlines(keepends=True)
    # That is many times quicker, but also splits at form feeds and the like.
    unended = 0 if source.endswith("\n") else 1
    if len(lines) != source.count("\n") + unended:
        lines = io.StringIO(source, newline="").readlines()
    if not lines or lines[-1][-1] in LINE_ENDS:
        lines.append("")
    return lines


def indent_of(line: str) -> str:
    return line.removesuffix(line.lstrip(BLANKS)).removeprefix(BOM)


def split_at_blanks(line: str) -> list[str]:
    return line.replace(BOM, " ").split()


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap, all given in the positions of `source`."""
    text = Text(source)
    pieces, done = [], Position(0, 0)
    for span, replacement in sorted(edits, key=lambda edit: edit.span):
        pieces += [text.slice(Span(done, span.start)), replacement]
        done = span.end
    return "".join([*pieces, text.slice(Span(done, text.end))])


@lru_cache(maxsize=4)
def _running_widths(line: str, encoding: Encoding) -> list[int]:
    widths = {character: _width(character, encoding) for character in set(line)}
    return [0, *accumulate(map(widths.__getitem__, line))]


def _width(text: str, encoding: Encoding) -> int:
    if encoding == "utf-8":
        # A lone surrogate stands for one byte that the client sent and that was not UTF-8.
        return len(text.encode("utf-8", "replace"))
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
