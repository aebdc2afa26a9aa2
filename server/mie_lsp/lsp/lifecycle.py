"""Starting up, and keeping documents in step with the client."""

from __future__ import annotations

from typing import Any, TypeVar

from lsprotocol import types

from mie_lsp.lsp.buffer import Point, TextChange
from mie_lsp.lsp.editor_process import exit_with
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session

_T = TypeVar("_T")


def register(session: Session) -> None:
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
        session.open(_typed(document["uri"], str), version, _typed(document["text"], str))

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
