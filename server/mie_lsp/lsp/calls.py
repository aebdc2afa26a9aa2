"""Handlers for the call hierarchy. A function's declarations in other files count as itself."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

from lsprotocol import types

from mie_lsp.base.text import Position, Span
from mie_lsp.features.navigation import calls
from mie_lsp.features.navigation.declarations import Place
from mie_lsp.features.navigation.outline import entry_of, own_name
from mie_lsp.features.navigation.packages import is_declaration
from mie_lsp.ir.nodes import Op
from mie_lsp.lsp import value_tree
from mie_lsp.lsp.indexing import Files, across_files, indexer_of, settled
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.symbols import symbol_json
from mie_lsp.lsp.view import View


def register(session: Session) -> None:
    indexer = indexer_of(session)

    @across_files(session, types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    def prepare(view: View, params: types.CallHierarchyPrepareParams) -> object:
        position = view.position(params.position)
        # A lambda's result is a value like any other. Its op's name stands for the function.
        if values := value_tree.prepare(view, position):
            return values
        function = calls.callable_at(view.module, position)
        if function is None:
            return None
        if place := _declared_at(view, function):
            return _definitions(session, indexer.files(view), place, _item(view, function))
        return [_item(view, function)]

    def incoming(view: View, function: Op) -> object:
        local = _callers(view, function)
        place = _place_of(view, function)
        if place and place.position in view.memo.summary.links.functions:
            return _with_other_files(session, indexer.files(view), place, local)
        return local

    def outgoing(view: View, function: Op) -> object:
        callees = [
            (_declared_at(view, callee), _call("to", view, callee, spans))
            for callee, spans in calls.outgoing(function, view.memo.references).items()
        ]
        if any(place for place, _ in callees):
            return _to_definitions(session, indexer.files(view), callees)
        return [call for _, call in callees]

    _on_item(session, types.CALL_HIERARCHY_INCOMING_CALLS, incoming, value_tree.sources_of)
    _on_item(session, types.CALL_HIERARCHY_OUTGOING_CALLS, outgoing, value_tree.uses_of)


def _on_item(
    session: Session,
    method: str,
    of_function: Callable[[View, Op], object],
    of_register: Callable[[View, Position], object],
) -> None:
    def answer(item: types.CallHierarchyItem, view: View) -> object:
        position = view.position(item.selection_range.start)
        if item.kind == types.SymbolKind.Variable:
            return of_register(view, position)
        if item.kind in (types.SymbolKind.File, types.SymbolKind.Operator):
            return []
        function = calls.callable_at(view.module, position)
        return of_function(view, function) if function else []

    @session.feature(method)
    def handle(params: Any) -> asyncio.Future[Any]:
        asked = session.ask(params.item.uri, partial(answer, params.item))
        return asyncio.ensure_future(settled(asked))


async def _definitions(
    session: Session, pending: Awaitable[Files], declared: Place, item: Json
) -> list[Json]:
    """The items that stand for a declaration: its definitions', or else its own."""
    places = (await pending).declarations.definitions_of(declared)
    others = (place for place in places if place != declared)
    return await _ask_each(session, others, lambda view, op: [_item(view, op)]) or [item]


async def _to_definitions(
    session: Session, pending: Awaitable[Files], callees: list[tuple[Place | None, Json]]
) -> list[Json]:
    found = []
    for place, call in callees:
        items = await _definitions(session, pending, place, call["to"]) if place else [call["to"]]
        found += [{**call, "to": item} for item in items]
    return found


async def _with_other_files(
    session: Session, pending: Awaitable[Files], place: Place, local: list[Json]
) -> list[Json]:
    others = (each for each in (await pending).declarations.linked([place]) if each != place)
    return local + await _ask_each(session, others, _callers)


async def _ask_each(
    session: Session, places: Iterable[Place], question: Callable[[View, Op], list[Json]]
) -> list[Json]:
    def answer(position: Position, view: View) -> list[Json]:
        function = calls.callable_at(view.module, position)
        return question(view, function) if function else []

    found: list[Json] = []
    for uri, position in places:
        found += await settled(session.ask(uri, partial(answer, position))) or []
    return found


def _callers(view: View, function: Op) -> list[Json]:
    found = calls.incoming(function, view.memo.references)
    return [_call("from", view, caller, spans) for caller, spans in found.items()]


def _call(end: str, view: View, other: Op | None, spans: list[Span]) -> Json:
    return {end: _item(view, other), "fromRanges": [view.json_range(span) for span in spans]}


def _place_of(view: View, function: Op) -> Place | None:
    name = own_name(function)
    return Place(view.uri, name[1].start) if name else None


def _declared_at(view: View, function: Op | None) -> Place | None:
    return _place_of(view, function) if function and is_declaration(function) else None


def _item(view: View, function: Op | None) -> Json:
    if entry := entry_of(view.module, function) if function else None:
        return {"uri": view.uri, **symbol_json(view, entry)}
    start = Position(0, 0)
    return {
        "uri": view.uri,
        "name": view.document.path.name if view.document.path else view.uri,
        "kind": types.SymbolKind.File,
        "range": view.json_range(Span(start, view.text.end)),
        "selectionRange": view.json_range(Span(start, start)),
    }
