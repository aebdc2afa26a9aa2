"""Handlers that lead from one place to another."""

from __future__ import annotations

from lsprotocol import types

from mie_lsp.features.definition import definition
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View


def register(session: Session) -> None:
    @session.on_document(types.TEXT_DOCUMENT_DEFINITION)
    def go_to_definition(view: View, params: types.DefinitionParams) -> types.Location | None:
        span = definition(view.module, view.position(params.position))
        return view.location(span) if span else None
