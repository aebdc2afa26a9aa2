"""Handlers that tell more about the text."""

from __future__ import annotations

from collections.abc import Awaitable, Iterable, Sequence

from lsprotocol import types

from mie_lsp.analysis.target import target_at
from mie_lsp.base.pausing import paced
from mie_lsp.base.terminal import printable
from mie_lsp.base.text import Position
from mie_lsp.features.hover import hover
from mie_lsp.features.inlay_hints import inlay_hints
from mie_lsp.features.navigation.packages import is_import
from mie_lsp.features.semantic_tokens import MODIFIERS, TYPES, SemanticToken, semantic_tokens
from mie_lsp.ir.log import is_long_log
from mie_lsp.lsp.indexing import Files, across_files, indexer_of
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.views.markup import Paragraph, Section

_LEGEND = types.SemanticTokensLegend(list(TYPES), list(MODIFIERS))
_TYPE_NUMBERS = {name: number for number, name in enumerate(TYPES)}


def register(session: Session) -> None:
    _register_hover(session)
    _register_tokens(session)

    @session.on_document(types.TEXT_DOCUMENT_INLAY_HINT)
    def show_hints(view: View, params: types.InlayHintParams) -> list[Json]:
        return [
            {
                "position": {"line": at.row, "character": view.text.to_units(at, view.encoding)},
                "label": printable(text),
                "kind": types.InlayHintKind.Type,
            }
            for at, text in paced(inlay_hints(view.module, view.span(params.range)))
        ]


def _register_hover(session: Session) -> None:
    indexer = indexer_of(session)

    def show(sections: Sequence[Section], range_: types.Range) -> types.Hover:
        return types.Hover(session.markup(sections, "text_document.hover.content_format"), range_)

    @across_files(session, types.TEXT_DOCUMENT_HOVER)
    def show_hover(view: View, params: types.HoverParams) -> object:
        position = view.position(params.position)
        memo = view.memo
        found = hover(view.module, view.registry, position, memo.constants, memo.graph_of)
        local = show(found.sections, view.range(found.span)) if found else None
        if (target := target_at(view.module, position)) and is_import(target):
            return from_package(indexer.files(view), view.uri, target.span.start, local)
        return local

    async def from_package(
        pending: Awaitable[Files], uri: str, position: Position, guess: types.Hover | None
    ) -> types.Hover | None:
        files = await pending
        for _, export in files.packages.definitions_at(uri, position):
            sections = [*export.description, Paragraph(f"`{export.package}`", "Package")]
            span = files.summaries[uri].links.imports[position].span
            return show(sections, files.mapper(uri).range(span))
        return guess


def _register_tokens(session: Session) -> None:
    @session.on_document(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    def all_tokens(view: View, _: types.SemanticTokensParams) -> Json | None:
        # All of a long log would be millions of tokens, so it has them only by range.
        if is_long_log(view.module):
            return None
        return _encoded(view, semantic_tokens(view.module, 0, len(view.text.lines) - 1))

    @session.on_document(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND)
    def tokens_in_range(view: View, params: types.SemanticTokensRangeParams) -> Json:
        start, end = view.span(params.range)
        tokens = semantic_tokens(view.module, start.row, end.row)
        inside = (t for t in tokens if start < (t.row, t.end) and (t.row, t.start) < end)
        return _encoded(view, inside)


def _encoded(view: View, tokens: Iterable[SemanticToken]) -> Json:
    """Five numbers for each token. Its place is relative to the token before it."""
    data: list[int] = []
    last_row, last_start, text = 0, 0, view.text
    for row, start, end, type_, modifiers in paced(tokens):
        if not text.lines[row].isascii():
            start = text.to_units(Position(row, start), view.encoding)
            end = text.to_units(Position(row, end), view.encoding)
        column = start - last_start if row == last_row else start
        data += (row - last_row, column, end - start, _TYPE_NUMBERS[type_], modifiers)
        last_row, last_start = row, start
    return {"data": data}
