"""Code actions."""

from __future__ import annotations

import asyncio

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from mie_lsp.base.spelling import shortened
from mie_lsp.base.terminal import printable
from mie_lsp.base.uris import key_of
from mie_lsp.features.actions.action import FIX_ALL, QUICK_FIX, REWRITE, Action
from mie_lsp.features.actions.offer import code_actions
from mie_lsp.lsp import draft_dialect, lit_tests
from mie_lsp.lsp.diagnostics import to_json
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View

_LONGEST_TITLE = 120
_APPLY_EDIT = "mie.applyEdit"


def register(session: Session) -> None:
    session.on_initialize.append(lambda: _register_for_client(session))


def _register_for_client(session: Session) -> None:
    if session.capability("text_document.code_action.code_action_literal_support"):
        options = types.CodeActionOptions(code_action_kinds=[QUICK_FIX, REWRITE, FIX_ALL])
        convert, commands = _to_literal, []
    else:
        options = None
        convert, commands = _to_command, [_APPLY_EDIT]
    _register_commands(session, [draft_dialect.COMMAND, lit_tests.UPDATE_CHECKS, *commands])

    @session.on_document(types.TEXT_DOCUMENT_CODE_ACTION, options)
    def offer(view: View, params: types.CodeActionParams) -> list[Json]:
        if convert is _to_command and not session.capability("workspace.apply_edit"):
            return []
        context = params.context
        is_automatic = context.trigger_kind == types.CodeActionTriggerKind.Automatic
        span = view.span(params.range)
        actions = code_actions(view.document, span, context.only or (), is_automatic)
        can_draft = draft_dialect.root_for(session, view) is not None
        # ALE says that it takes no edit from a command, but does.
        can_update = view.document.path is not None
        return [
            convert(session, view, action)
            for action in actions
            if (can_draft or not action.dialect_to_draft)
            if (can_update or not action.updates_checks)
        ]


def _register_commands(session: Session, names: list[str]) -> None:
    """A client that takes no edit in an action runs a command, and is then sent the edit."""

    async def apply(edit: Json) -> None:
        try:
            typed = session.protocol.fm.converter.structure(edit, types.WorkspaceEdit)
        except ExceptionGroup:
            raise JsonRpcInvalidParams("expected an edit as a code action gave it") from None
        await session.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(typed))

    def execute(params: types.ExecuteCommandParams) -> asyncio.Future[None]:
        match params.command, params.arguments:
            case command, [str(uri), version, dict(edit)] if command == _APPLY_EDIT:
                buffer = session.buffers.get(key_of(uri))
                if version != (buffer.latest_version if buffer else None):
                    message = "the text has changed since this action was offered"
                    raise JsonRpcException(message, types.LSPErrorCodes.ContentModified)
                return asyncio.ensure_future(apply(edit))
            case draft_dialect.COMMAND, [str(uri), str(dialect)]:
                return asyncio.ensure_future(draft_dialect.draft_dialect(session, uri, dialect))
            case lit_tests.UPDATE_CHECKS, [str(uri)]:
                return asyncio.ensure_future(lit_tests.update_document(session, uri))
        raise JsonRpcInvalidParams("expected a command as a code action gave it")

    # pygls's own handler cannot wait for a future that a command returns.
    session.protocol.fm.builtin_features[types.WORKSPACE_EXECUTE_COMMAND] = execute
    session.protocol.fm.commands.update(dict.fromkeys(names, execute))


def _to_command(session: Session, view: View, action: Action) -> Json:
    literal = _to_literal(session, view, action)
    if command := literal.get("command"):
        return dict(command)
    arguments = [view.uri, view.version, literal["edit"]]
    return {"title": literal["title"], "command": _APPLY_EDIT, "arguments": arguments}


def _to_literal(session: Session, view: View, action: Action) -> Json:
    title = printable(shortened(action.title, _LONGEST_TITLE))
    result: Json = {"title": title, "kind": action.kind}
    if action.dialect_to_draft:
        arguments = [view.uri, action.dialect_to_draft]
        result["command"] = {
            "title": title,
            "command": draft_dialect.COMMAND,
            "arguments": arguments,
        }
    elif action.updates_checks:
        command = lit_tests.UPDATE_CHECKS
        result["command"] = {"title": title, "command": command, "arguments": [view.uri]}
    else:
        changes = {view.uri: view.json_edits(action.edits)}
        result["edit"] = session.workspace_edit(changes, {view.uri: view.version})
    if action.diagnostic:
        result["diagnostics"] = [to_json(action.diagnostic, view, session.diagnostic_support)]
    if action.is_preferred and session.capability("text_document.code_action.is_preferred_support"):
        result["isPreferred"] = True
    return result
