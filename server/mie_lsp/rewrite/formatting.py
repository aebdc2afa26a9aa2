"""Indents lines by their regions, and drops trailing blanks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mie_lsp.base import limits
from mie_lsp.base.pausing import paced, pause
from mie_lsp.base.text import BLANKS, BOM, LINE_ENDS, Edit, Span
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir.log import foreign_rows
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.chatter import MASK
from mie_lsp.syntax.lines import JOINS, mark_lines
from mie_lsp.syntax.nesting import Nesting, pair_braces

DEFAULT_INDENT = "\t"

_has_directive = re.compile(
    r";\s*+(?:RUN|CHECK[\w{}-]*+|[A-Z]\w*+-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY)):"
).search
_ALL_ROWS = range(limits.FILE_LINES)
_UNREADABLE = ("syntax", "bad-form")
_NO_TOKENS = (kinds.UNCLOSED_STRING, kinds.STRAY)


def limit_passed(analysis: Analysis) -> str | None:
    """Why the text must not be formatted: past a limit, its regions are not all known."""
    finding = next(analysis.findings("limit"), None)
    return finding.message if finding else analysis.refusal


def format_edits(analysis: Analysis, indent: str, rows: range = _ALL_ROWS) -> list[Edit]:
    """The text must be within the limits."""
    lines = analysis.module.text.lines
    if foreign := foreign_rows(analysis.module, rows):
        # Their braces and backslashes must not count.
        lines = [MASK if row in foreign else line for row, line in enumerate(paced(lines))]
    marks = mark_lines(lines)
    edits: list[Edit] = []
    for file in analysis.module.chunks:
        start, end = file.offset, file.offset + file.height
        if not (wanted := range(max(start, rows.start), min(end, rows.stop))):
            continue
        nesting = pair_braces(lines, marks, start, end)
        layout = _Layout(file, nesting)
        changes = [
            each
            for row in paced(wanted)
            if row not in layout.broken and row not in foreign
            if not (row and marks[row - 1] & JOINS)
            for each in _line_edits(lines, row, layout.depths[row - start], indent)
        ]
        if nesting.repairs and not _keeps_nesting(lines[start:end], start, changes):
            changes = [each for each in changes if _is_trailing(lines, each)]
        edits += changes
    return edits


class _Layout:
    """How deep each row of one file is."""

    def __init__(self, file: Region, nesting: Nesting) -> None:
        self.start = file.offset
        self.depths: list[int | None] = [0] * file.height
        """None where the indentation must stay."""
        self.broken: set[int] = set()
        self._add(file, file.offset, 0)
        # Where braces do not balance, the indentation is all that shows what the author meant.
        for op in (op for block in file.blocks for op in block.ops) if nesting.repairs else ():
            if nesting.has_repair(op.row, op.row + op.height):
                self._set(op.row, op.height, None)

    def _add(self, region: Region, row: int, depth: int) -> None:
        self._set(row, region.height, depth)
        for block in region.blocks:
            pause()
            if label := block.syntax.label:
                self._set(row + block.offset, 1, max(0, depth - 1))
                if label.is_malformed:
                    self.broken.add(row + block.offset)
            for op in paced(block.ops):
                if not op.is_plain:
                    self.broken.update(_broken_rows(op))
                for inner in op.regions:
                    self._add(inner, row + op.offset + inner.offset, depth + 1)

    def _set(self, row: int, height: int, depth: int | None) -> None:
        self.depths[row - self.start : row - self.start + height] = [depth] * height


def _broken_rows(op: Op) -> Iterator[int]:
    syntax = op.syntax
    for error in (syntax.fatal_error, *syntax.errors):
        if error and error.code in _UNREADABLE:
            yield op.syntax.row_of(error.first)
    if syntax.has_syntax_error:
        yield from (op.syntax.row_of(token) for token in syntax.tokens if token.kind in _NO_TOKENS)


def _line_edits(lines: list[str], row: int, depth: int | None, indent: str) -> Iterator[Edit]:
    line = lines[row].rstrip(LINE_ENDS)
    start = len(BOM) if row == 0 and line.startswith(BOM) else 0
    text = line.lstrip(BLANKS)
    if not text:
        # Emptied, this line's LF would join the CR above it.
        joins = row and lines[row - 1].endswith("\r") and lines[row].startswith("\n", len(line))
        if len(line) > start and not joins:
            yield Edit(Span.on_row(row, start, len(line)), "")
    elif ";" not in text or not _has_directive(text):
        column = len(line) - len(text)
        # In a comment, an unusual blank is part of what it says.
        kept = text.rstrip(" \t" if ";" in text else BLANKS)
        wanted = line[start:column] if depth is None else indent * depth
        if wanted != line[start:column] and len(wanted) + len(kept) < limits.LINE_CHARACTERS:
            yield Edit(Span.on_row(row, start, column), wanted)
        if len(kept) < len(text):
            yield Edit(Span.on_row(row, column + len(kept), len(line)), "")


def _is_trailing(lines: list[str], edit: Edit) -> bool:
    row, column = edit.span.end
    return column == len(lines[row].rstrip(LINE_ENDS))


def _keeps_nesting(lines: list[str], start: int, edits: list[Edit]) -> bool:
    """`lines` are those from the row `start` on."""
    edited, marks = list(lines), mark_lines(lines)
    for ((row, first), (_, last)), text in paced(reversed(edits)):
        edited[row - start] = edited[row - start][:first] + text + edited[row - start][last:]
    before, after = (pair_braces(each, marks, 0, len(lines)) for each in (lines, edited))
    return (before.ends, before.repairs) == (after.ends, after.repairs)
