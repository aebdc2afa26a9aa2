"""Tells the Mie in a pass log from what else the compiler printed.

Outside every op, a line is Mie if it starts as a statement does, however it goes on, so that a
broken op still gets its error. Inside one, only a compiler's message or a line that breaks the
indentation is chatter. What a message quotes goes with it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from mie_lsp.base.text import BLANKS, LINE_ENDS
from mie_lsp.syntax.lines import (
    CLOSES,
    JOINS,
    OPENS,
    code_of,
    indentation,
    is_clause,
    last_joined,
    mark_lines,
)
from mie_lsp.syntax.nesting import match_braces

MASK = ";\n"
"""What the parser is given in the place of a line that it must not read."""

_WORD = r"[A-Za-z_][\w-]*+"
_REGISTER = r"[%$][\w.-]++"
_starts_statement = re.compile(
    rf"{_REGISTER}(?:\s*+,\s*+{_REGISTER})*+\s*+=|\^[\w.-]++\s*+[(:]"
    # A file's name looks like an op's, so `a.out written` needs more to count as an op.
    rf'|[~+*]?{_WORD}(?:\.{_WORD})++(?:$|(?=[\s({{"%@]).*?(?:[%$^@!#][\w.]|["{{]|\\$))'
).match
_is_pipeline = re.compile(rf"{_WORD}(?:\.{_WORD})++\((?:[A-Za-z][^%]*)?\)?").fullmatch
_is_underline = re.compile(r"~*+\^[~^]*+").fullmatch
_MESSAGE = r"\b(?:warning|error|note|remark): "
_message_in = re.compile(_MESSAGE, re.IGNORECASE).search
_is_message = re.compile(rf'[^";%@]*?{_MESSAGE}', re.IGNORECASE).match
_quotes_op = re.compile(r"\bnote: .*(?::|: .*\{)$").search
_colours = re.compile(r"\x1b\[[0-9;]*+[mK]")
_starts_with_op = re.compile(rf'[~+*"]?{_WORD}(?:\.{_WORD})++(?:[\s("]|$)|[%$^]').match
_find_margin = re.compile(r"\n[^\s^]").search
_MESSAGE_ENDINGS = ("ning: ", "rror: ", "ote: ", "mark: ")


def holds_message(line: str) -> bool:
    """Whether a compiler's message has landed in the line, outside its strings and its comment."""
    return any(map(_message_in, f"{code_of(line)} ".split('"')[::2]))


def chatter_rows(lines: list[str]) -> list[int]:
    """`lines` are those between two banners."""
    rows = _without_bodies(lines)
    kept = [lines[row] for row in rows]
    messages = _message_rows(kept)
    for index in messages:
        kept[index] = MASK
    # A body that was left out goes with the line that opens it.
    ends = [*rows[1:], len(lines)]
    indices = sorted(messages.union(_Reader(kept).read()))
    return [row for index in indices for row in range(rows[index], ends[index])]


def _without_bodies(lines: list[str]) -> Sequence[int]:
    """The rows, less most of those plainly inside an op. That spares the line scan most of a dump.

    Such a body runs from an op at the margin to the next `}` there, and has as many `{` as `}`.
    """
    text = "".join(lines)
    rows: list[int] = []
    row = offset = 0
    while row < len(lines):
        line = lines[row]
        rows.append(row)
        row, offset = row + 1, offset + len(line)
        if line.rstrip(LINE_ENDS).endswith("{") and _starts_statement(line):
            end = text.find("\n}", offset - 1) + 1
            if not end or text.count("{", offset, end) != text.count("}", offset, end):
                break
            if _is_underline(_plain(lines[row])):
                break
            if _find_margin(text, offset - 1, end) or _may_hold_message(text, offset, end):
                break
            row, offset = row + text.count("\n", offset, end), end
    has_lone_cr = "\r" in text and text.count("\r") != text.count("\r\n")
    return range(len(lines)) if has_lone_cr else [*rows, *range(row, len(lines))]


def _may_hold_message(text: str, start: int, end: int) -> bool:
    return any(text.find(each, start, end) >= 0 for each in _MESSAGE_ENDINGS)


def _plain(line: str) -> str:
    return (_colours.sub("", line) if "\x1b" in line else line).strip(BLANKS + LINE_ENDS)


def _message_rows(lines: list[str]) -> set[int]:
    """Those of messages, of the lines that they underline, and of the ops that they quote."""
    rows: set[int] = set()
    for row, line in enumerate(lines):
        if row in rows or not (": " in line or "^" in line):
            continue
        line = _plain(line)
        if _is_underline(line):
            rows.update((max(0, row - 1), row))
        elif _is_message(f"{line} ") and not _starts_statement(line):
            rows.update(range(row, _end_of_quote(lines, row) if _quotes_op(line) else row + 1))
    return rows


def _end_of_quote(lines: list[str], note: int) -> int:
    """The op starts on the note's line, or on the next."""
    first = note + 1 if _plain(lines[note]).endswith(":") else note
    if first > note and not (first < len(lines) and _starts_with_op(_plain(lines[first]))):
        return first
    depth = 0
    for row in range(first, len(lines)):
        code = _plain(lines[row]) if row == note else code_of(_plain(lines[row]))
        if code.startswith("}"):
            depth -= 1
        if code.endswith("{"):
            depth += 1
        if depth <= 0 and not code.endswith("\\"):
            return row + 1
    return len(lines)


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self.lines, self.marks, self.end = lines, mark_lines(lines), len(lines)
        self.closers, _, _ = match_braces(self.marks, 0, self.end)

    def read(self) -> list[int]:
        chatter: list[int] = []
        chatter_closers: set[int] = set()
        row, follows_op = 0, False
        while row < self.end:
            code = code_of(self.lines[row])
            if not code:
                # Among ops, MLIR's comment is a mistake. Between them it is no Mie.
                if self.lines[row].lstrip(BLANKS).startswith("//"):
                    chatter.append(row)
                row += 1
            elif row not in chatter_closers and self._is_mie(row, code, follows_op):
                end = self._after_statement(row)
                chatter += (each for each in range(row + 1, end) if self._is_stray(each))
                row, follows_op = end, True
            else:
                chatter.append(row)
                if (closer := self.closers.get(row)) is not None:
                    chatter_closers.add(closer)
                row, follows_op = row + 1, False
        return chatter

    def _is_stray(self, row: int) -> bool:
        """Of a line inside an op. Where no line is indented, any word with a dot may be an op."""
        line = self.lines[row]
        if line[:1] in BLANKS + LINE_ENDS + ";^" or self.marks[row] & (OPENS | CLOSES | JOINS):
            return False
        if self.marks[row - 1] & JOINS or _starts_statement(line.rstrip(LINE_ENDS)):
            return False
        neighbours = self.lines[row - 1 : row + 2]
        return not _starts_with_op(line) or any(map(indentation, neighbours))

    def _is_mie(self, row: int, code: str, follows_op: bool) -> bool:
        if _is_pipeline(code):
            return False
        if self.marks[row] & CLOSES:
            return follows_op
        if self._is_clause(row):
            return follows_op
        return bool(_starts_statement(code)) or self._takes_clause(row, code)

    def _takes_clause(self, row: int, code: str) -> bool:
        """As `ivy.object-prop size` does, with `get {` below it."""
        is_named = bool(_starts_statement(code.split(maxsplit=1)[0] if code.strip() else ""))
        return is_named and self._is_clause(row + 1)

    def _is_clause(self, row: int) -> bool:
        """`stats {` looks like `case {`, so what the braces hold must be Mie too."""
        if not is_clause(self.marks, row, self.end) or row not in self.closers:
            return False
        code = next(filter(None, (code_of(self.lines[r]) for r in range(row + 1, self.end))))
        return code.startswith("}") or bool(_starts_statement(code))

    def _after_statement(self, row: int) -> int:
        while self.marks[last := last_joined(self.marks, row, self.end)] & OPENS:
            if last not in self.closers:
                return self._after_open_region(row, last + 1)
            row = self.closers[last]
        return last + 1

    def _after_open_region(self, opener: int, row: int) -> int:
        """A crash may cut a dump short. Then only indentation shows where the chatter starts."""
        depth = indentation(self.lines[opener])
        while row < self.end:
            line = self.lines[row]
            if indentation(line) <= depth and code_of(line)[:1] not in ("", "^"):
                break
            row += 1
        return row
