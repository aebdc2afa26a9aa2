"""Code lenses. A method has one handler, so each feature adds to `Session.lens_sources`."""

from __future__ import annotations

from lsprotocol import types

from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View


def register(session: Session) -> None:
    @session.on_document(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lenses(view: View, _: types.CodeLensParams) -> list[Json]:
        return [lens for source in session.lens_sources for lens in source(view)]


def shows_changes(session: Session) -> bool:
    """Whether the client implements `mie.showChanges`."""
    return session.has_option("changesView")
