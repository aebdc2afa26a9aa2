"""Code actions."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from mie_lsp.features.actions.action import FIX_ALL, QUICK_FIX, REWRITE, Action
from mie_lsp.features.actions.offer import code_actions
from mie_lsp.features.markup import printable
from mie_lsp.lsp.diagnostics import to_json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.spelling import shortened

_LONGEST_TITLE = 120


def register(session: Session) -> None:
    options = types.CodeActionOptions(code_action_kinds=[QUICK_FIX, REWRITE, FIX_ALL])

    @session.on_document(types.TEXT_DOCUMENT_CODE_ACTION, options)
    def offer(view: View, params: types.CodeActionParams) -> list[dict[str, Any]]:
        context = params.context
        is_automatic = context.trigger_kind == types.CodeActionTriggerKind.Automatic
        span = view.span(params.range)
        actions = code_actions(view.document, span, context.only or (), is_automatic)
        return [_to_json(session, view, action) for action in actions]


def _to_json(session: Session, view: View, action: Action) -> dict[str, Any]:
    changes = {view.uri: view.json_edits(action.edits)}
    result: dict[str, Any] = {
        "title": printable(shortened(action.title, _LONGEST_TITLE)),
        "kind": action.kind,
        "edit": session.workspace_edit(changes, {view.uri: view.version}),
    }
    if action.diagnostic:
        result["diagnostics"] = [to_json(action.diagnostic, view)]
    if action.is_preferred and session.capability("text_document.code_action.is_preferred_support"):
        result["isPreferred"] = True
    return result
