"""Tells the Mie in a pass log from what else the compiler printed.

Only a line outside every op can be chatter. There, a line is Mie if it starts as a statement does,
however it goes on, so that a broken op still gets its error.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from mie_lsp.base.text import BLANKS, LINE_ENDS
from mie_lsp.syntax.lines import (
    CLOSES,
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
_is_underline = re.compile(r"~*+\^[~^]*+").fullmatch


def chatter_rows(lines: list[str]) -> list[int]:
    """`lines` are those between two banners."""
    rows = _without_bodies(lines)
    return [rows[index] for index in _Reader([lines[row] for row in rows]).read()]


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
            if _is_underline(lines[row].strip(BLANKS + LINE_ENDS)):
                break
            row, offset = row + text.count("\n", offset, end), end
    has_lone_cr = "\r" in text and text.count("\r") != text.count("\r\n")
    return range(len(lines)) if has_lone_cr else [*rows, *range(row, len(lines))]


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
                chatter += [row] * self.lines[row].lstrip(BLANKS).startswith("//")
                row += 1
            elif row not in chatter_closers and self._is_mie(row, code, follows_op):
                row, follows_op = self._after_statement(row), True
            else:
                chatter.append(row)
                if (closer := self.closers.get(row)) is not None:
                    chatter_closers.add(closer)
                row, follows_op = row + 1, False
        return chatter

    def _is_mie(self, row: int, code: str, follows_op: bool) -> bool:
        # A compiler's diagnostic quotes the line at fault, and underlines it.
        if row + 1 < self.end and _is_underline(self.lines[row + 1].strip(BLANKS + LINE_ENDS)):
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
