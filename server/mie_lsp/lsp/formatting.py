"""Handlers that format a document, or some of its lines."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.rewrite.formatting import DEFAULT_INDENT, format_edits, limit_passed
from mie_lsp.workspace.settings import WIDEST_INDENT

_Edits = list[dict[str, Any]] | None


def register(session: Session) -> None:
    @session.on_document(types.TEXT_DOCUMENT_FORMATTING)
    def format_document(view: View, params: types.DocumentFormattingParams) -> _Edits:
        return _edits(view, params.options, range(len(view.text.lines)))

    @session.on_document(types.TEXT_DOCUMENT_RANGE_FORMATTING)
    def format_range(view: View, params: types.DocumentRangeFormattingParams) -> _Edits:
        return _edits(view, params.options, view.span(params.range).rows)


def _edits(view: View, options: types.FormattingOptions, rows: range) -> _Edits:
    analysis = view.document.analysis
    if limit_passed(analysis):
        return None
    spaces = " " * min(options.tab_size, WIDEST_INDENT) if options.insert_spaces else None
    indent = view.document.project.indent or spaces or DEFAULT_INDENT
    return view.json_edits(format_edits(analysis, indent, rows))
