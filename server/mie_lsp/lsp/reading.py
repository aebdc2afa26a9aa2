"""Handlers that tell more about the text."""

from __future__ import annotations

from lsprotocol import types

from mie_lsp.features.hover import hover
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View


def register(session: Session) -> None:
    @session.on_document(types.TEXT_DOCUMENT_HOVER)
    def show_hover(view: View, params: types.HoverParams) -> types.Hover | None:
        found = hover(view.module, view.registry, view.position(params.position))
        if found is None:
            return None
        contents = session.markup(found.sections, "text_document.hover.content_format")
        return types.Hover(contents, view.range(found.span))
