"""Handlers that tell more about the text."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from functools import partial
from typing import Any

from lsprotocol import types

from mie_lsp.analysis.target import target_at
from mie_lsp.base.text import Position
from mie_lsp.features.hover import hover
from mie_lsp.features.inlay_hints import inlay_hints
from mie_lsp.features.navigation.packages import is_import
from mie_lsp.features.semantic_tokens import MODIFIERS, TYPES, SemanticToken, semantic_tokens
from mie_lsp.ir.log import is_long_log
from mie_lsp.lsp.indexing import Files, across_files, indexer_of
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.uris import key_of
from mie_lsp.lsp.view import View
from mie_lsp.tools.markup import Paragraph, Section, printable

_LEGEND = types.SemanticTokensLegend(list(TYPES), list(MODIFIERS))
_TYPE_NUMBERS = {name: number for number, name in enumerate(TYPES)}
_ROWS_AT_A_TIME = 1000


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
            for at, text in inlay_hints(view.module, view.span(params.range))
        ]


def _register_hover(session: Session) -> None:
    indexer = indexer_of(session)

    def show(sections: Sequence[Section], range_: types.Range) -> types.Hover:
        return types.Hover(session.markup(sections, "text_document.hover.content_format"), range_)

    @across_files(session, types.TEXT_DOCUMENT_HOVER)
    def show_hover(view: View, params: types.HoverParams) -> object:
        position = view.position(params.position)
        found = hover(view.module, view.registry, position, view.memo.constants)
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
    @session.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    def all_tokens(params: types.SemanticTokensParams) -> asyncio.Future[Any] | None:
        # A big file is done in shares, so that other files get answers and the client can cancel.
        # They are all queued now, ahead of any later edit.
        uri, encoder = params.text_document.uri, _Encoder()
        buffer = session.buffers.get(key_of(uri))
        shares = 1 + (len(buffer.document.text.lines) // _ROWS_AT_A_TIME if buffer else 0)
        asked = [session.ask(uri, partial(encoder.add_share, n, shares)) for n in range(shares)]
        if not all(asked):
            return None
        return asyncio.ensure_future(encoder.after(asyncio.gather(*filter(None, asked))))

    @session.on_document(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND)
    def tokens_in_range(view: View, params: types.SemanticTokensRangeParams) -> Json:
        (start, end), encoder = view.span(params.range), _Encoder()
        tokens = semantic_tokens(view.module, start.row, end.row)
        encoder.add(view, (t for t in tokens if start < (t.row, t.end) and (t.row, t.start) < end))
        return {"data": encoder.data}


class _Encoder:
    """Five numbers for each token. Its place is relative to the token before it."""

    def __init__(self) -> None:
        self.data: list[int] = []
        self.is_refused = False
        """All of a long log would be millions of tokens, so it has them only by range."""
        self._last = (0, 0)

    def add(self, view: View, tokens: Iterable[SemanticToken]) -> None:
        (last_row, last_start), text = self._last, view.text
        for row, start, end, type_, modifiers in tokens:
            if not text.lines[row].isascii():
                start = text.to_units(Position(row, start), view.encoding)
                end = text.to_units(Position(row, end), view.encoding)
            column = start - last_start if row == last_row else start
            self.data += (row - last_row, column, end - start, _TYPE_NUMBERS[type_], modifiers)
            last_row, last_start = row, start
        self._last = last_row, last_start

    def add_share(self, index: int, shares: int, view: View) -> None:
        if is_long_log(view.module):
            self.is_refused = True
            return
        first, end = (len(view.text.lines) * each // shares for each in (index, index + 1))
        self.add(view, semantic_tokens(view.module, first, end - 1) if first < end else ())

    async def after(self, shares: Awaitable[Any]) -> Json | None:
        await shares
        return None if self.is_refused else {"data": self.data}
