"""Marks a diagnostic as intended, with a `; expect:` comment."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.diagnostics import Diagnostic
from mie_lsp.ir.nodes import Module
from mie_lsp.syntax.lines import code_of, end_of_code
from mie_lsp.syntax.marks import KEYWORD, is_continued, marked_codes, passage
from mie_lsp.text import BLANKS, BOM, Edit, Span, Text
from mie_lsp.workspace.expectations import UNMET

# A `limit` may be about the whole file, and then no line's mark meets it.
_UNMARKABLE = (UNMET, "limit")


def expected_of(lines: Sequence[str], row: int) -> list[str]:
    """The codes that marks expect of the row, with its continuation lines."""
    first, last = passage(lines, row)
    return [code for line in lines[first : last + 1] for _, code in marked_codes(line)]


def mark_edit(module: Module, diagnostic: Diagnostic) -> Edit | None:
    """Add to the line's mark, or else put one at its end, or else above it."""
    if diagnostic.code in _UNMARKABLE:
        return None
    text = module.text
    first, last = passage(text.lines, diagnostic.span.start.row)
    for row in range(last, first - 1, -1):
        if codes := marked_codes(text.lines[row]):
            column, code = codes[-1]
            return _insert(row, column + len(code), f", {diagnostic.code}")
    mark, line = f"; {KEYWORD} {diagnostic.code}", text.line(last)
    if code_of(line) and end_of_code(line) == len(line) and not is_continued(line):
        return _insert(last, len(line), mark if line[-1] in BLANKS else f" {mark}")
    return _insert_line(text, first, mark)


def _insert_line(text: Text, row: int, content: str) -> Edit:
    start = text.lines[row].startswith(BOM)
    line = text.line(row)[start:]
    indentation = line[: len(line) - len(line.lstrip(BLANKS))]
    ending = _ending(text, row) or _ending(text, 0) or "\n"
    return _insert(row, int(start), f"{indentation}{content}{ending}")


def _ending(text: Text, row: int) -> str:
    return text.lines[row][len(text.line(row)) :]


def _insert(row: int, column: int, content: str) -> Edit:
    return Edit(Span.on_row(row, column, column), content)
