"""The line scan: marks the few lines that decide where an op or a region begins and ends."""

from __future__ import annotations

import re
from typing import Final

from mie_lsp.base.limits import LINE_CHARACTERS
from mie_lsp.base.pausing import paced
from mie_lsp.base.text import BLANKS, LINE_ENDS, indent_of
from mie_lsp.syntax.wraps import find_wraps

CLOSES: Final = 1
"""`}` is first on the line."""
OPENS: Final = 2
"""`{` is last on the line, comments aside."""
JOINS: Final = 4
"""The line ends in a continuation, or is wrapped without one."""
WORD: Final = 8
"""The line opens or joins, and starts with an undotted word."""
SEPARATES: Final = 16
"""The line is `; -----`."""
TOO_LONG: Final = 32

SEPARATOR: Final = "; -----"
COMMENT_STARTS = (";", "//")
"""`//` is MLIR's. It gets an error, but what follows it is a comment all the same."""
_TAB_WIDTH = 4
_SPACE = BLANKS + LINE_ENDS

_code = re.compile(r'(?:[^";/]++|/(?!/)|"(?:[^"\\]|\\.)*+")*+').match
_word = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*+(?!\.[A-Za-z_])").match
_next_mark = re.compile(rb"[^\0]").search
_find_joined = re.compile(
    b"[%s]+" % re.escape(bytes(mark for mark in range(256) if mark & JOINS))
).finditer
find_marks = re.compile(rb"[^\0]").finditer


def mark_lines(lines: list[str]) -> bytearray:
    marks = mark_each_line(lines)
    mark_joined_lines(lines, marks)
    return marks


def mark_each_line(lines: list[str]) -> bytearray:
    """The marks that depend on no other line."""
    marks = bytearray(
        [
            _mark(line) if "{" in line or "}" in line or "\\" in line or SEPARATOR in line else 0
            for line in paced(lines)
        ]
    )
    if max(map(len, lines), default=0) > LINE_CHARACTERS:
        for row, line in enumerate(lines):
            if len(line) > LINE_CHARACTERS and not marks[row] & SEPARATES:
                marks[row] |= TOO_LONG
    return marks


def mark_joined_lines(lines: list[str], marks: bytearray) -> None:
    """Joined rows are one line, so what is first or last on it may lie past rows with no code."""
    for wrap in find_wraps(lines):
        for row in range(wrap.row, wrap.rest):
            marks[row] |= JOINS
    for first, last in [match.span() for match in _find_joined(marks)]:
        if last == len(lines) or not lines[last] or marks[last] & SEPARATES:
            continue
        joined = " ".join(code_of(line).removesuffix("\\") for line in lines[first:last])
        mark = _mark(f"{joined} {lines[last]}")
        marks[first] |= mark & (CLOSES | WORD)
        marks[last] |= mark & OPENS


def code_of(line: str) -> str:
    """The line without its comment and outer blanks. An unclosed string is cut to its quote."""
    line = line.strip(_SPACE)
    if '"' not in line and ";" not in line and "/" not in line:
        return line
    end = end_of_code(line)
    return line[: end + 1] if line.startswith('"', end) else line[:end].rstrip(BLANKS)


def end_of_code(line: str) -> int:
    """The column of the comment, or of a string that is left open, or else the line's length."""
    match = _code(line)
    assert match
    return match.end()


def indentation(line: str) -> int:
    return len(indent_of(line).expandtabs(_TAB_WIDTH))


def next_marked(marks: bytearray, start: int, end: int) -> int:
    """The first marked row from `start` on, or `end`."""
    match = _next_mark(marks, start, end)
    return match.start() if match else end


def last_joined(marks: bytearray, row: int, end: int) -> int:
    """The last row of the line that starts at `row`, with its continuation lines."""
    while marks[row] & JOINS and row + 1 < end:
        row += 1
    return row


def has_comment(line: str) -> bool:
    """The line is without its ending."""
    return end_of_code(line) < len(line)


def is_separator(line: str) -> bool:
    return line.strip(_SPACE) == SEPARATOR


def is_continued(line: str) -> bool:
    return "\\" in line and bool(_mark(line) & JOINS)


def is_clause(marks: bytearray, row: int, end: int) -> bool:
    """Whether the line at `row` continues the op before it, as `case {` does."""
    return row < end and bool(marks[row] & WORD and marks[last_joined(marks, row, end)] & OPENS)


def _mark(line: str) -> int:
    line = line.strip(_SPACE)
    if line == SEPARATOR:
        return SEPARATES
    # Most lines with a brace hold a dictionary, and need no search for their comment.
    if line[0:1] != "}" and line[-1:] not in "{\\" and ";" not in line and "//" not in line:
        return 0
    code = code_of(line)
    mark = OPENS if code.endswith("{") else JOINS if code.endswith("\\") and code == line else 0
    if code.startswith("}"):
        return mark | CLOSES
    return mark | WORD if mark and _word(code) else mark
