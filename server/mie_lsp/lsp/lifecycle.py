"""Starting up, and keeping documents in step with the client."""

from __future__ import annotations

import asyncio
from typing import Any, TypeVar

from lsprotocol import types

from mie_lsp.base.uris import key_of
from mie_lsp.lsp.buffer import Point, TextChange
from mie_lsp.lsp.editor_process import exit_with
from mie_lsp.lsp.progress import show_slow_open
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session

_T = TypeVar("_T")


def register(session: Session) -> None:
    # The loop keeps only a weak reference to a task.
    watchers: set[asyncio.Future[None]] = set()

    @session.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        session.initialize_params = params
        if params.process_id and params.process_id > 0:
            exit_with(params.process_id, lambda: session.protocol.is_past_handshake)
        for callback in session.on_initialize:
            callback()

    def initialized(_: Json) -> None:
        for callback in session.on_initialized:
            callback()

    def did_open(params: Json) -> None:
        document = params["textDocument"]
        version = _typed(document["version"], int)
        uri = _typed(document["uri"], str)
        session.open(uri, version, _typed(document["text"], str))
        buffer = session.buffers.get(key_of(uri))
        if buffer and session.capability("window.work_done_progress"):
            path = buffer.document.path
            shown = show_slow_open(session, path.name if path else uri, buffer.opened)
            watchers.add(task := asyncio.ensure_future(shown))
            task.add_done_callback(watchers.discard)

    def did_change(params: Json) -> None:
        uri, version = params["textDocument"]["uri"], _typed(params["textDocument"]["version"], int)
        changes = [_text_change(change) for change in params["contentChanges"]]
        session.change(uri, version, changes)

    # These come with every keystroke, so they are read as plain JSON.
    session.protocol.json_handlers.update(
        {
            types.INITIALIZED: initialized,
            types.TEXT_DOCUMENT_DID_OPEN: did_open,
            types.TEXT_DOCUMENT_DID_CHANGE: did_change,
            types.TEXT_DOCUMENT_DID_CLOSE: lambda p: session.close(p["textDocument"]["uri"]),
        }
    )


def _text_change(change: Json) -> TextChange:
    range_ = change.get("range")
    points = (_point(range_["start"]), _point(range_["end"])) if range_ else None
    return TextChange(points, _typed(change["text"], str))


def _point(position: Json) -> Point:
    return max(0, _typed(position["line"], int)), max(0, _typed(position["character"], int))


def _typed(value: Any, type_: type[_T]) -> _T:
    if not isinstance(value, type_):
        raise TypeError(f"expected {type_.__name__}, found {type(value).__name__}")
    return value
