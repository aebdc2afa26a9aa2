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
from mie_lsp.features.navigation.packages import Export, is_import
from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.rename import RenameRefused, rename, rename_imports, renamed_span
from mie_lsp.lsp.indexing import Files, across_files, indexer_of, settled
from mie_lsp.lsp.navigation import exported_at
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
        return rename_at(view, view.position(params.position), params.new_name)

    def rename_at(view: View, position: Position, name: str) -> object:
        target = target_at(view.module, position)
        if target and is_import(target):
            return rename_at_home(indexer.files(view), view.uri, target.span.start, name)
        with _telling_why():
            edits = rename(view.module, References(view.document.analysis), target, name)
        changes = {view.uri: view.json_edits(edits)}
        if target and (defined := exported_at(view, target)):
            return with_importers(indexer.files(view), view.uri, defined, name, changes)
        return session.workspace_edit(changes, {view.uri: view.version})

    async def rename_at_home(
        pending: Awaitable[Files], uri: str, position: Position, name: str
    ) -> object:
        home, export = _definition(await pending, uri, position)
        # A client with no prepare step offers the whole name, package and all, for editing.
        name = name.replace(f"{export.package}.", "", 1) if _is_in(export.package, name) else name
        return await settled(session.ask(home, lambda at: rename_at(at, export.span.start, name)))

    async def with_importers(
        pending: Awaitable[Files], uri: str, position: Position, name: str, local: _Changes
    ) -> Json:
        files = await pending
        changes: _Changes = defaultdict(list, local)
        with _telling_why():
            export = files.summaries[uri].links.exports[position]
            for importer, edit in rename_imports(files.packages, export, name):
                changes[importer] += files.mapper(importer).json_edits([edit])
        if any(changes.values()) and (
            gap := await asyncio.to_thread(files.gap_naming, export.name)
        ):
            raise _failure(f"{gap.uri} may use `@{export.name}`, but was not read: {gap.cause}")
        return session.workspace_edit(changes, files.versions)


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
