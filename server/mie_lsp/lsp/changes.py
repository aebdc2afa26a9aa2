"""Handlers that show what changed: in the dumps of a log, and between two files."""

from __future__ import annotations

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from mie_lsp.base.terminal import printable
from mie_lsp.base.text import Span
from mie_lsp.base.uris import path_of
from mie_lsp.diff.compare import compare
from mie_lsp.features.log_lenses import log_lenses, title_at
from mie_lsp.logs.browsing import changed_dump, side_by_side, texts_side_by_side
from mie_lsp.logs.history import History
from mie_lsp.lsp.custom_requests import request_failed, uri_in
from mie_lsp.lsp.lenses import shows_changes
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.views.markup import notice
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile, read_source

_SHOW_CHANGES = "mie.showChanges"


def register(session: Session) -> None:
    session.lens_sources.append(lambda view: _lenses(view) if shows_changes(session) else [])

    @session.feature(types.CODE_LENS_RESOLVE)
    def resolve(lens: types.CodeLens) -> object:
        match lens.data:
            case [str(uri), version]:
                return session.ask(uri, lambda view: _resolved(view, lens, version))
        return lens

    @session.feature("mie/changes")
    def changes(params: Any) -> object:
        uri, row = uri_in(params, "textDocument"), _row(params)
        return session.ask(uri, lambda view: _changes_at(session, view, row))

    @session.feature("mie/changedDump")
    def jump(params: Any) -> object:
        uri, row = uri_in(params, "textDocument"), _row(params)
        is_forward = getattr(params, "direction", None) != "previous"
        return session.ask(uri, lambda v: changed_dump(_history(v), row, is_forward).as_json())

    @session.feature("mie/compare")
    def compare_with_file(params: Any) -> object:
        uri, other = uri_in(params, "textDocument"), uri_in(params, "file")
        return session.ask(uri, lambda view: _compare(view, _document_at(session, other)))


def _changes_at(session: Session, view: View, row: int) -> Json:
    """In a log, those of a dump. In any other output of a pipeline, those to its input."""
    buffer = session.buffers.get(session.pane_inputs.get(view.uri, ""))
    if buffer is None or view.document.analysis.log:
        return side_by_side(_history(view), row).as_json()
    source = Document(str(buffer.document.text), view.document.project)
    return _side_by_side(source, view.document, "input", "output")


def _lenses(view: View) -> list[Json]:
    if view.document.analysis.log is None:
        return []
    return [_lens(view, row, title) for row, title in log_lenses(_history(view))]


def _lens(view: View, row: int, title: str | None) -> Json:
    range_ = view.json_range(Span.on_row(row, 0, len(view.text.line(row))))
    if title is None:
        return {"range": range_, "data": [view.uri, view.version]}
    command = {"title": printable(title), "command": _SHOW_CHANGES, "arguments": [view.uri, row]}
    return {"range": range_, "command": command}


def _resolved(view: View, lens: types.CodeLens, version: object) -> Json:
    row, is_current = lens.range.start.line, version == view.version and view.document.analysis.log
    if title := title_at(_history(view), row) if is_current else None:
        return _lens(view, row, title)
    message = "the text has changed since this lens was offered"
    raise JsonRpcException(message, types.LSPErrorCodes.ContentModified)


def require_log(view: View) -> None:
    if view.document.analysis.log is None:
        raise _failure(view.document.analysis.refusal or "this is no pass log: it has no banner")


def _history(view: View) -> History:
    require_log(view)
    return view.memo.history


def _document_at(session: Session, uri: str) -> Document:
    """The file as it is on the disk, even if it is open."""
    path = path_of(uri)
    if path is None or not path.is_file():
        raise _failure(f"{path or uri} is not a file on the disk")
    try:
        source = read_source(path)
    except UnreadableFile as error:
        raise _failure(f"{path.name}: {error}") from None
    return Document(source, session.projects.of(path), path)


def _compare(view: View, earlier: Document) -> Json:
    path = earlier.path
    assert path
    name = view.document.path.name if view.document.path else "untitled"
    title = f"{name}, as saved" if path == view.document.path else path.name
    return _side_by_side(earlier, view.document, title, name)


def _side_by_side(earlier: Document, later: Document, title: str, name: str) -> Json:
    """It uses up the earlier one."""
    for document, shown in ((earlier, title), (later, name)):
        if refusal := document.analyse().refusal:
            raise _failure(f"{shown}: {refusal}")
    comparison = compare(earlier.analysis.module, later.analysis.module)
    result = texts_side_by_side(comparison, title, name).as_json()
    comparison.old.dismantle()
    comparison.new.dismantle()
    earlier.discard()
    return result


def _row(params: Any) -> int:
    row = getattr(params, "line", None)
    if type(row) is not int:
        raise JsonRpcInvalidParams("expected a whole number as `line`")
    return row


def _failure(message: str) -> JsonRpcException:
    return request_failed(notice(message))
