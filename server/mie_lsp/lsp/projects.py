"""Notices that `mie.toml` or a dialect file has changed, with or without the client's help."""

from __future__ import annotations

import asyncio

from lsprotocol import types

from mie_lsp.lsp.session import Session
from mie_lsp.lsp.uris import is_toml

_SECONDS_BETWEEN_LOOKS = 0.5
_WATCH_TOML = types.Registration(
    "mie-toml-files",
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    {"watchers": [{"globPattern": "**/*.toml"}]},
)


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        session.tracker.check_all(thoroughly=is_toml(params.text_document.uri))

    @session.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_watched_files(_: types.DidChangeWatchedFilesParams) -> None:
        session.tracker.check_all(thoroughly=True)

    # Even a client that watches files does so only inside its workspace.
    def poll() -> None:
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, poll)
        session.tracker.check_all()

    def watch() -> None:
        if session.capability("workspace.did_change_watched_files.dynamic_registration"):
            session.client_register_capability(types.RegistrationParams([_WATCH_TOML]))

    session.on_initialized += [watch, poll]
