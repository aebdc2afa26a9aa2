"""Marks a diagnostic as intended, with a `; expect:` comment."""

from __future__ import annotations

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.text import BLANKS, Edit, Position
from mie_lsp.incremental.expectations import UNMET
from mie_lsp.ir.nodes import Module
from mie_lsp.rewrite.rewriter import Rewriter
from mie_lsp.syntax.expect_comments import KEYWORD, is_comment, marked_codes, passage
from mie_lsp.syntax.lines import code_of, has_comment, is_continued

# A `limit` may be about the whole file, and then no line's mark meets it.
_UNMARKABLE = (UNMET, "limit")


def mark_edit(module: Module, diagnostic: Diagnostic) -> Edit | None:
    """Add to the line's mark, or else put one at its end, or else above it."""
    if diagnostic.code in _UNMARKABLE:
        return None
    rewriter, text = Rewriter(module), module.text
    first, last = passage(text.lines, diagnostic.span.start.row)
    marked = [row for row in range(first, last + 1) if marked_codes(text.lines[row])]
    mark, line = f"; {KEYWORD} {diagnostic.code}", text.line(last)
    if marked:
        column, code = marked_codes(text.lines[marked[-1]])[-1]
        rewriter.insert(Position(marked[-1], column + len(code)), f", {diagnostic.code}")
    elif code_of(line) and not has_comment(line) and not is_continued(line):
        rewriter.insert(Position(last, len(line)), mark if line[-1] in BLANKS else f" {mark}")
    else:
        row = next((row for row in range(first, last) if not is_comment(text.lines[row])), last)
        rewriter.insert_above(row, text.indent(row) + mark)
    return rewriter.edits()[0]
