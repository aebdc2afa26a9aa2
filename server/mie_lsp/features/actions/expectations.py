"""Marks a diagnostic as intended, with a `; expect:` comment."""

from __future__ import annotations

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.text import BLANKS, BOM, Edit, Span, Text
from mie_lsp.incremental.expectations import UNMET
from mie_lsp.ir.nodes import Module
from mie_lsp.syntax.expect_comments import KEYWORD, is_comment, marked_codes, passage
from mie_lsp.syntax.lines import code_of, end_of_code, is_continued

# A `limit` may be about the whole file, and then no line's mark meets it.
_UNMARKABLE = (UNMET, "limit")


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
    above = next((row for row in range(first, last) if not is_comment(text.lines[row])), last)
    return _insert_line(text, above, mark)


def _insert_line(text: Text, row: int, content: str) -> Edit:
    start = int(text.lines[row].startswith(BOM))
    return _insert(row, start, f"{text.indent(row)}{content}{text.line_ending(row)}")


def _insert(row: int, column: int, content: str) -> Edit:
    return Edit(Span.on_row(row, column, column), content)
