"""Rename, with prepare."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mie_lsp.analysis.target import target_at
from mie_lsp.base.text import Position
from mie_lsp.features.navigation.declarations import Place
from mie_lsp.features.navigation.packages import Export, is_import
from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.rename import (
    RenameRefused,
    linked_names,
    rename,
    rename_imports,
    renamed_span,
)
from mie_lsp.lsp.indexing import Files, across_files, indexer_of, linked_at, settled
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.views.markup import notice

_Changes = dict[str, list[Json]]
"""Text edits, by URI."""


def register(session: Session) -> None:
    indexer = indexer_of(session)

    @across_files(session, types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(view: View, params: types.PrepareRenameParams) -> object:
        target = target_at(view.module, view.position(params.position))
        if target and is_import(target):
            return _prepare_import(indexer.files(view), view.uri, target.span.start)
        with _telling_why():
            span = renamed_span(target)
        if span is None:
            return None
        return types.PrepareRenamePlaceholder(view.range(span), view.text.slice(span))

    @across_files(session, types.TEXT_DOCUMENT_RENAME)
    def on_rename(view: View, params: types.RenameParams) -> object:
        target = target_at(view.module, view.position(params.position))
        if position := linked_at(view, target):
            place = Place(view.uri, position)
            return _rename_everywhere(session, indexer.files(view), place, params.new_name)
        with _telling_why():
            edits = rename(view.module, References(view.document.analysis), target, params.new_name)
        return session.workspace_edit({view.uri: view.json_edits(edits)}, {view.uri: view.version})


async def _rename_everywhere(
    session: Session, pending: Awaitable[Files], place: Place, name: str
) -> Json:
    files = await pending
    asked_uri, links = place.uri, files.summaries[place.uri].links
    if place.position not in links.exports and place.position not in links.functions:
        home, export = _definition(files, *place)
        place = Place(home, export.span.start)
        # A client with no prepare step offers the whole name, package and all, for editing.
        name = name.replace(f"{export.package}.", "", 1) if _is_in(export.package, name) else name
    changes: _Changes = defaultdict(list)
    with _telling_why():
        names = linked_names(files.declarations, place, name)
        for each, new in names.items():
            changes[each.uri] += await _edits_in_file(session, files, each, new, asked_uri)
            if exported := files.packages.export_at(*each):
                for importer, edit in rename_imports(files.packages, exported, new):
                    changes[importer] += files.mapper(importer).json_edits([edit])
    if any(changes.values()):
        await asyncio.to_thread(_check_gaps, files, next(iter(names)))
    return session.workspace_edit(changes, files.versions)


async def _edits_in_file(
    session: Session, files: Files, place: Place, name: str, asked_uri: str
) -> list[Json]:
    """Raises `RenameRefused`, which names the file if the user is in another."""

    def in_file(view: View) -> list[Json] | RenameRefused:
        if view.version != files.versions[place.uri]:
            return RenameRefused("the text has changed meanwhile; please rename again")
        target = target_at(view.module, place.position)
        try:
            edits = rename(view.module, References(view.document.analysis), target, name)
        except RenameRefused as refusal:
            return refusal
        return view.json_edits(edits)

    answer = await settled(session.ask(place.uri, in_file))
    if isinstance(answer, list):
        return answer
    reason = answer or "it can no longer be read"
    raise RenameRefused(reason if place.uri == asked_uri else f"in {place.uri}, {reason}")


def _check_gaps(files: Files, definition: Place) -> None:
    """A file that the index could not read would be left behind."""
    if export := files.packages.export_at(*definition):
        name, gap = export.name, files.gap_naming(export.name)
    elif function := files.declarations.functions.get(definition):
        name, gap = function.name, files.gap_declaring(function.name)
    else:
        return
    if gap:
        raise _failure(f"{gap.uri} may use `@{name}`, but was not read: {gap.cause}")


async def _prepare_import(
    pending: Awaitable[Files], uri: str, position: Position
) -> types.PrepareRenamePlaceholder:
    files = await pending
    _, export = _definition(files, uri, position)
    use = files.summaries[uri].links.imports[position]
    return types.PrepareRenamePlaceholder(files.mapper(uri).range(use.span), f"@{export.name}")


def _definition(files: Files, uri: str, position: Position) -> tuple[str, Export]:
    if exports := files.packages.definitions_at(uri, position):
        return exports[0]
    use = files.summaries[uri].links.imports.get(position)
    if use is None:
        raise _failure("a long log is not searched for the names of packages")
    raise _failure(f"`@{use.name}` is not defined in this workspace, so it cannot be renamed here")


def _is_in(package: str, name: str) -> bool:
    return name.removeprefix("@").startswith(f"{package}.")


@contextmanager
def _telling_why() -> Iterator[None]:
    try:
        yield
    except RenameRefused as refusal:
        raise _failure(str(refusal)) from None


def _failure(message: str) -> JsonRpcException:
    return JsonRpcException(notice(message), types.LSPErrorCodes.RequestFailed)
