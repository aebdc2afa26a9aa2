"""Handlers that lead from one place to another."""

from __future__ import annotations

from collections.abc import Awaitable

from lsprotocol import types

from mie_lsp.analysis.symbols import Symbol
from mie_lsp.analysis.target import Target, target_at
from mie_lsp.base.text import Encoding, Position, Text
from mie_lsp.dialect_gen.from_c.sources import find_source
from mie_lsp.features.navigation.definition import defining_span, dialect_entry
from mie_lsp.features.navigation.packages import is_import, is_top_level
from mie_lsp.ir.definitions import Definition
from mie_lsp.lsp.indexing import Files, across_files, indexer_of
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
        span = defining_span(target.meaning)
        local = view.location(span) if span else None
        if is_import(target):
            return _in_package(indexer.files(view), view.uri, target.span.start, local)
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
        if is_import(target):
            files = indexer.files(view)
            return _of_import(session, files, view.uri, target.span.start, local, with_definition)
        if position := exported_at(view, target):
            return _with_importers(indexer.files(view), view.uri, position, local)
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


def exported_at(view: View, target: Target) -> Position | None:
    """Where the target's symbol is defined, if other files can name it."""
    symbol = target.meaning
    if not (isinstance(symbol, Symbol) and is_top_level(symbol)):
        return None
    position = symbol.op.syntax.span_of(symbol.token).start
    return position if position in view.memo.summary.links.exports else None


def _in_dialect_file(entry: Definition, encoding: Encoding) -> types.Location | None:
    try:
        source = read_source(entry.path)
    except UnreadableFile:
        return None
    mapper = Mapper(entry.path.absolute().as_uri(), Text(source), encoding)
    return mapper.location(span_of_key(source, entry.key))


async def _in_package(
    pending: Awaitable[Files], uri: str, position: Position, guess: types.Location | None
) -> types.Location | list[types.Location] | None:
    files = await pending
    exports = files.packages.definitions_at(uri, position)
    found = [files.mapper(home).location(export.span) for home, export in exports]
    return found if len(found) > 1 else next(iter(found), guess)


def _local_references(view: View, target: Target | None, with_definition: bool) -> list[Json]:
    return [
        {"uri": view.uri, "range": view.json_range(each.span)}
        for each in (view.memo.references.of(target) if target else ())
        if with_definition or not each.is_definition
    ]


async def _with_importers(
    pending: Awaitable[Files], uri: str, position: Position, local: list[Json]
) -> list[Json]:
    files = await pending
    export = files.summaries[uri].links.exports[position]
    return local + _importers(files, export.full_name)


async def _of_import(
    session: Session,
    pending: Awaitable[Files],
    uri: str,
    position: Position,
    local: list[Json],
    with_definition: bool,
) -> list[Json]:
    files = await pending
    exports = files.packages.definitions_at(uri, position)
    found: list[Json] = []
    for home, export in exports:

        def at_home(view: View, at: Position = export.span.start) -> list[Json]:
            return _local_references(view, target_at(view.module, at), with_definition)

        if asked := session.ask(home, at_home):
            found += await asked
    return found + _importers(files, exports[0][1].full_name) if exports else local


def _importers(files: Files, full_name: str) -> list[Json]:
    return [
        {"uri": uri, "range": files.mapper(uri).json_range(use.span)}
        for uri, use in files.packages.uses(full_name)
    ]
