"""Handlers for a document's structure, and for the symbols of the workspace."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Iterator
from functools import partial

from lsprotocol import types

from mie_lsp.base.terminal import printable
from mie_lsp.base.text import Position, Span
from mie_lsp.features.navigation.extents import folds, selection_steps
from mie_lsp.features.navigation.log_outline import log_outline
from mie_lsp.features.navigation.outline import Entry, Kind, outline
from mie_lsp.features.navigation.symbol_search import search, shown_name
from mie_lsp.ir.log import Log
from mie_lsp.lsp.indexing import Files, indexer_of
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.slices import Job
from mie_lsp.lsp.view import Mapper, View

# Every client knows these kinds, whatever it declares.
_KINDS: dict[Kind, types.SymbolKind] = {
    "module": types.SymbolKind.Module,
    "class": types.SymbolKind.Class,
    "function": types.SymbolKind.Function,
    "method": types.SymbolKind.Method,
    "property": types.SymbolKind.Property,
    "field": types.SymbolKind.Field,
    "variable": types.SymbolKind.Variable,
    "graph": types.SymbolKind.Namespace,
    "block": types.SymbolKind.Namespace,
    "dump": types.SymbolKind.Package,
}


def register(session: Session) -> None:
    _register_symbols(session)
    _register_extents(session)


def _register_symbols(session: Session) -> None:
    indexer = indexer_of(session)

    @session.on_document(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def document_symbols(view: View, _: types.DocumentSymbolParams) -> list[Json]:
        if session.capability("text_document.document_symbol.hierarchical_document_symbol_support"):
            return _nested(view)
        return [
            _flat(view, entry, entry.span, entry.parent.name if entry.parent else None)
            for entry in _outline(view)
        ]

    @session.feature(types.WORKSPACE_SYMBOL)
    def workspace_symbols(params: types.WorkspaceSymbolParams) -> asyncio.Future[list[Json]]:
        return asyncio.ensure_future(_search(indexer.files(), params.query))


def _register_extents(session: Session) -> None:
    @session.on_document(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def folding_ranges(view: View, _: types.FoldingRangeParams) -> list[Json]:
        found = folds(view.module)
        if limit := session.capability("text_document.folding_range.range_limit"):
            found = sorted(sorted(found, key=lambda fold: fold.first_row - fold.last_row)[:limit])
        return [
            {"startLine": first, "endLine": last} | ({"kind": "comment"} if is_comment else {})
            for first, last, is_comment in found
        ]

    @session.on_document(types.TEXT_DOCUMENT_SELECTION_RANGE)
    def selection_ranges(view: View, params: types.SelectionRangeParams) -> list[Json]:
        return [_selection(view, view.position(position)) for position in params.positions]


def _outline(view: View) -> Iterator[Entry]:
    return log_outline(view.module) if isinstance(view.module, Log) else outline(view.module)


def _nested(view: View) -> list[Json]:
    children: dict[Entry | None, list[Json]] = {None: []}
    for entry in _outline(view):
        children[entry] = []
        children[entry.parent].append({**symbol_json(view, entry), "children": children[entry]})
    return children[None]


def symbol_json(mapper: Mapper, entry: Entry) -> Json:
    return {
        "name": printable(entry.name),
        "kind": _KINDS[entry.kind],
        "detail": printable(entry.detail),
        "range": mapper.json_range(entry.span),
        "selectionRange": mapper.json_range(entry.name_span),
    }


def _flat(mapper: Mapper, entry: Entry, span: Span, container: str | None) -> Json:
    location = {"uri": mapper.uri, "range": mapper.json_range(span)}
    symbol = {"name": printable(entry.name), "kind": _KINDS[entry.kind], "location": location}
    return {**symbol, "containerName": printable(container)} if container else symbol


async def _search(pending: Awaitable[Files], query: str) -> list[Json]:
    return await Job(partial(_matches, await pending, query)).finish()


def _matches(files: Files, query: str) -> list[Json]:
    return [
        _flat(files.mapper(match.uri), match.entry, match.entry.name_span, match.container)
        | {"name": printable(shown_name(match, query))}
        for match in search(files.summaries, query)
    ]


def _selection(view: View, position: Position) -> Json:
    selection: Json = {}
    for span in reversed(selection_steps(view.module, position) or [Span(position, position)]):
        selection = {"range": view.json_range(span)} | ({"parent": selection} if selection else {})
    return selection
