"""Handlers for lit's tests: the requests of an editor's test view, and "Update CHECK lines".

mie/findTests {file: {uri}}    [{uri, line}] for a file or a folder; it runs nothing
mie/runTest {file: {uri}}      {status, output, failures: [{line, message}]}
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mie_lsp.base.text import Edit, Position, Span, Text, split_lines
from mie_lsp.base.uris import key_of, path_of
from mie_lsp.compiler.lit_tests.suite import config_of
from mie_lsp.compiler.lit_tests.testing import find_tests, run_test
from mie_lsp.compiler.lit_tests.updating import update_checks
from mie_lsp.compiler.running import CompilerFailure
from mie_lsp.lsp.commands import on_a_thread
from mie_lsp.lsp.custom_requests import request_failed
from mie_lsp.lsp.progress import progress
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import Mapper
from mie_lsp.views.markup import notice
from mie_lsp.workspace.files import UnreadableFile, read_source
from mie_lsp.workspace.project import Project

UPDATE_CHECKS = "mie.updateChecks"


def register(session: Session) -> None:
    @session.feature("mie/findTests")
    def find(params: Any) -> asyncio.Future[list[Json]]:
        tests = find_tests(_named_path(params))
        listed = ({"uri": path.as_uri(), "line": row} for path, row in tests)
        return asyncio.ensure_future(asyncio.to_thread(lambda: list(listed)))

    @session.feature("mie/runTest")
    def run(params: Any) -> asyncio.Future[Json]:
        return asyncio.ensure_future(_run(session, _named_path(params)))


def _named_path(params: Any) -> Path:
    # pygls does not check the params of a method that is not the specification's.
    uri = getattr(getattr(params, "file", None), "uri", None)
    if not (isinstance(uri, str) and (path := path_of(uri))):
        raise JsonRpcInvalidParams("expected the URI of a local file in `file.uri`")
    return path


def _refusal(session: Session, test: Path, project: Project) -> str | None:
    """The test's `lit.cfg` is code too, and may lie further out."""
    trust = session.trust
    return trust.refusal(test, project) or trust.refusal(config_of(test) or test, project)


async def _run(session: Session, test: Path) -> Json:
    session.projects.expire()
    project = session.projects.of(test)
    if refusal := _refusal(session, test, project):
        raise request_failed(f"tests are off: {refusal}")
    status, failures, output = await on_a_thread(partial(run_test, test, project))
    listed = [{"line": row, "message": message} for row, message in failures]
    return {"status": status, "output": output, "failures": listed}


async def update_document(session: Session, uri: str) -> None:
    asked = session.ask(uri, lambda view: (str(view.text), view.version, view.document.project))
    if not (asked and (path := path_of(uri))):
        raise JsonRpcInvalidParams("expected a command as a code action gave it")
    source, version, project = await asked
    try:
        if refusal := _refusal(session, path, project):
            raise CompilerFailure(refusal)
        async with progress(session, "Updating CHECK lines"):
            edits, remarks = await on_a_thread(partial(_update, source, path, project))
        buffer = session.buffers.get(key_of(uri))
        if version != (buffer.latest_version if buffer else None):
            raise CompilerFailure("the text has changed meanwhile; try again")
    except CompilerFailure as error:
        _show(session, types.MessageType.Error, f"cannot update the CHECK lines: {error}")
        return
    if edits:
        changes = {uri: Mapper(uri, Text(source), session.encoding).json_edits(edits)}
        edit = session.workspace_edit(changes, {uri: version})
        typed = session.protocol.fm.converter.structure(edit, types.WorkspaceEdit)
        # ALE would never answer.
        session.workspace_apply_edit(types.ApplyWorkspaceEditParams(typed))
    for remark in remarks if edits else ["the CHECK lines are up to date", *remarks]:
        _show(session, types.MessageType.Info, remark)


def _update(
    source: str, path: Path, project: Project, cancel: Event
) -> tuple[list[Edit], list[str]]:
    is_saved = False
    with suppress(UnreadableFile):
        is_saved = path.is_file() and read_source(path) == source
    text, remarks = update_checks(source, path, is_saved, project, cancel)
    return list(_line_edits(Text(source), split_lines(text))), remarks


def _line_edits(old: Text, new: list[str]) -> Iterator[Edit]:
    """Small ones, so that the cursor, marks and folds stay where they are."""
    for tag, start, stop, first, last in SequenceMatcher(None, old.lines, new).get_opcodes():
        if tag != "equal":
            span = Span(*(min(Position(row, 0), old.end) for row in (start, stop)))
            yield Edit(span, "".join(new[first:last]))


def _show(session: Session, kind: types.MessageType, text: str) -> None:
    session.window_show_message(types.ShowMessageParams(kind, notice(f"mie-lsp: {text}")))
