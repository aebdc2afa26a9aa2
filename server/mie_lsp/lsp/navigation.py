"""Handlers that lead from one place to another."""

from __future__ import annotations

from collections.abc import Awaitable
from functools import partial

from lsprotocol import types

from mie_lsp.analysis.symbols import Symbol
from mie_lsp.analysis.target import Target, target_at
from mie_lsp.base.text import Encoding, Position, Text
from mie_lsp.dialect_gen.from_c.sources import find_source
from mie_lsp.features.navigation.declarations import Place
from mie_lsp.features.navigation.definition import defining_span, dialect_entry, incoming_spans
from mie_lsp.features.navigation.packages import is_declaration, is_import
from mie_lsp.ir.definitions import Definition
from mie_lsp.lsp.indexing import Files, across_files, indexer_of, linked_at, settled
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import Mapper, View
from mie_lsp.syntax.toml_keys import span_of_key
from mie_lsp.workspace.files import UnreadableFile, read_source

_Kind = types.DocumentHighlightKind


def register(session: Session) -> None:
    indexer = indexer_of(session)

    @across_files(session, types.TEXT_DOCUMENT_DEFINITION)
    def go_to_definition(view: View, params: types.DefinitionParams) -> object:
        target = target_at(view.module, view.position(params.position))
        if target is None:
            return None
        if entry := dialect_entry(target, view.registry):
            return _in_dialect_file(entry, view.encoding)
        if spans := incoming_spans(target):
            return [view.location(span) for span in spans]
        span = defining_span(target.meaning)
        local = view.location(span) if span else None
        is_declared = isinstance(target.meaning, Symbol) and is_declaration(target.meaning.op)
        if (is_declared or is_import(target)) and (position := linked_at(view, target)):
            return _definitions(indexer.files(view), Place(view.uri, position), local)
        return local

    @session.on_document(types.TEXT_DOCUMENT_IMPLEMENTATION)
    def go_to_implementation(view: View, params: types.ImplementationParams) -> object:
        target = target_at(view.module, view.position(params.position))
        entry = dialect_entry(target, view.registry) if target else None
        if found := find_source(entry) if entry else None:
            start = types.Position(found.line - 1, 0)
            return types.Location(found.path.as_uri(), types.Range(start, start))
        return None

    @across_files(session, types.TEXT_DOCUMENT_REFERENCES)
    def find_references(view: View, params: types.ReferenceParams) -> object:
        target = target_at(view.module, view.position(params.position))
        if target is None:
            return []
        with_definition = params.context.include_declaration
        local = _local_references(view, target, with_definition)
        if position := linked_at(view, target):
            place = Place(view.uri, position)
            return _all_references(session, indexer.files(view), place, local, with_definition)
        return local

    @session.on_document(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def highlight(view: View, params: types.DocumentHighlightParams) -> list[Json]:
        target = target_at(view.module, view.position(params.position))
        return [
            {
                "range": view.json_range(each.span),
                "kind": _Kind.Write if each.is_definition else _Kind.Read,
            }
            for each in (view.memo.references.of(target) if target else ())
        ]


def _in_dialect_file(entry: Definition, encoding: Encoding) -> types.Location | None:
    try:
        source = read_source(entry.path)
    except UnreadableFile:
        return None
    mapper = Mapper(entry.path.absolute().as_uri(), Text(source), encoding)
    return mapper.location(span_of_key(source, entry.key))


async def _definitions(
    pending: Awaitable[Files], asked: Place, guess: types.Location | None
) -> types.Location | list[types.Location] | None:
    files = await pending
    symbols = files.symbols_at(*asked)
    places = [each for symbol in symbols for each in files.declarations.definitions_of(symbol)]
    found = [_location(files, place) for place in dict.fromkeys(places) if place != asked]
    return found if len(found) > 1 else next(iter(found), guess)


def _location(files: Files, place: Place) -> types.Location:
    links = files.summaries[place.uri].links
    symbol = links.exports.get(place.position) or links.functions[place.position]
    return files.mapper(place.uri).location(symbol.span)


def _local_references(view: View, target: Target | None, with_definition: bool) -> list[Json]:
    return [
        {"uri": view.uri, "range": view.json_range(each.span)}
        for each in (view.memo.references.of(target) if target else ())
        if with_definition or not each.is_definition
    ]


async def _all_references(
    session: Session,
    pending: Awaitable[Files],
    asked: Place,
    local: list[Json],
    with_definition: bool,
) -> list[Json]:
    def in_file(position: Position, view: View) -> list[Json]:
        return _local_references(view, target_at(view.module, position), with_definition)

    files = await pending
    linked = files.declarations.linked(files.symbols_at(*asked))
    found = list(local) if asked in linked or not linked else []
    for uri, position in linked:
        if (uri, position) != asked:
            found += await settled(session.ask(uri, partial(in_file, position))) or []
    exports = (files.packages.export_at(*place) for place in linked)
    for full_name in dict.fromkeys(export.full_name for export in exports if export):
        found += (
            {"uri": uri, "range": files.mapper(uri).json_range(use.span)}
            for uri, use in files.packages.uses(full_name)
        )
    return found
