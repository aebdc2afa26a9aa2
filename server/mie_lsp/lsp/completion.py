"""Handlers that help to write an op: completion and signature help."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from mie_lsp.base.terminal import printable
from mie_lsp.base.text import Span
from mie_lsp.features.completion.complete import Completion, complete
from mie_lsp.features.completion.items import Kind
from mie_lsp.features.completion.matching import filter_text
from mie_lsp.features.completion.signature_help import Signature, signature_help
from mie_lsp.features.completion.snippets import Blank, Template
from mie_lsp.features.completion.typed import Word
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View

_ITEM = "text_document.completion.completion_item"
_SIGNATURE = "text_document.signature_help.signature_information"
_KINDS: dict[Kind, types.CompletionItemKind] = {
    "op": types.CompletionItemKind.Keyword,
    "register": types.CompletionItemKind.Variable,
    "block": types.CompletionItemKind.Reference,
    "symbol": types.CompletionItemKind.Module,
    "type": types.CompletionItemKind.Class,
    "value": types.CompletionItemKind.Value,
    "keyword": types.CompletionItemKind.Keyword,
    "attribute": types.CompletionItemKind.Property,
}
"""All are of the protocol's first version, which every client knows. None is `Function`, to
which some clients add brackets."""


def register(session: Session) -> None:
    completion_options = types.CompletionOptions(trigger_characters=list("%$^@!#~+*."))
    signature_options = types.SignatureHelpOptions(list(" (,"), list(":)[]{}<>="))

    @session.on_document(types.TEXT_DOCUMENT_COMPLETION, completion_options)
    def offer(view: View, params: types.CompletionParams) -> dict[str, Any]:
        found = complete(view.module, view.registry, view.position(params.position))
        if found is None or (_is_follow_up(params) and not found.word.typed):
            return {"isIncomplete": False, "items": []}
        items = list(_items(session, view, found))
        if not items and found.word.typed[-1:].isalnum() and session.is_client("Neovim"):
            items = [_hidden_item(view, found.word)]
        # An incomplete list is asked for again at each key, which lets a finished word close it.
        return {"isIncomplete": True, "items": items}

    @session.on_document(types.TEXT_DOCUMENT_SIGNATURE_HELP, signature_options)
    def show_form(view: View, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        found = signature_help(view.module, view.registry, view.position(params.position))
        if found is None:
            return None
        signature = _signature(session, found)
        return types.SignatureHelp([signature], 0, signature.active_parameter)


def _is_follow_up(params: types.CompletionParams) -> bool:
    """Neovim asks again even for the space or comma that ends a word."""
    again = types.CompletionTriggerKind.TriggerForIncompleteCompletions
    return params.context is not None and params.context.trigger_kind == again


def _hidden_item(view: View, word: Word) -> dict[str, Any]:
    """An item that matches nothing, and would change nothing. Given no items at all, nvim-cmp keeps
    its last list open, and blink.cmp opens one with the buffer's words."""
    row, start = word.span.start
    cursor = start + len(word.typed)
    # If the range took in a sigil or a dot, nvim-cmp would match by that text instead.
    last = view.json_range(Span.on_row(row, cursor - 1, cursor))
    edit = {"range": last, "newText": word.typed[-1]}
    return {"label": word.typed, "filterText": " ", "textEdit": edit}


def _items(session: Session, view: View, completion: Completion) -> Iterator[dict[str, Any]]:
    """As plain JSON, which is several times cheaper to send."""
    has_snippets = session.capability(f"{_ITEM}.snippet_support")
    for rank, item in enumerate(completion.items):
        template = _for_client(session, item.template) if has_snippets and item.template else None
        result: dict[str, Any] = {
            "label": printable(item.label),
            "kind": _KINDS[item.kind].value,
            "sortText": f"{rank:04}",
            "filterText": filter_text(completion.word.typed, item),
            "textEdit": {
                "range": view.json_range(completion.span_of(item)),
                "newText": template.snippet() if template else item.text or item.label,
            },
        }
        if template:
            result["insertTextFormat"] = types.InsertTextFormat.Snippet.value
        if item.is_certain and not completion.word.typed:
            result["preselect"] = True
        if item.detail:
            result["detail"] = printable(item.detail)
        if item.docs:
            docs = session.markup(item.docs, f"{_ITEM}.documentation_format")
            result["documentation"] = {"kind": docs.kind.value, "value": docs.value}
        yield result


def _for_client(session: Session, template: Template) -> Template:
    if session.is_client("helix"):
        return _without_last_blank(_with_simple_blanks(template))
    return _with_simple_blanks(template) if session.is_client("Neovim") else template


def _with_simple_blanks(template: Template) -> Template:
    """Neovim and Helix leave a choice empty when Tab passes it. And linked blanks make
    `(T, T) -> T` look finished with the cursor in the first, where Enter would break the line
    at each of them."""
    blanks = [Blank(blank.text, is_final=blank.is_final) for blank in template.blanks]
    return Template(template.texts, blanks)


def _without_last_blank(template: Template) -> Template:
    """Tab crashes Helix once a placeholder at the very end of a snippet has been typed over, so the
    cursor just ends there."""
    texts, blanks = template
    if not blanks or texts[-1]:
        return template
    *others, last = blanks
    if any(blank.is_final for blank in others):
        return Template([*texts[:-2], texts[-2] + last.text], others)
    return Template(texts, [*others, Blank("", is_final=True)])


def _signature(session: Session, signature: Signature) -> types.SignatureInformation:
    formats = f"{_SIGNATURE}.documentation_format"
    has_offsets = session.capability(f"{_SIGNATURE}.parameter_information.label_offset_support")
    # A form is all ASCII, so its offsets are the same in every encoding.
    parameters = [
        types.ParameterInformation(
            (start, end) if has_offsets else signature.label[start:end],
            session.markup(docs, formats) if docs else None,
        )
        for start, end, docs in signature.parameters
    ]
    docs = session.markup(signature.docs, formats) if signature.docs else None
    # lsprotocol sends None as null, which overrides the outer index and means "mark nothing".
    return types.SignatureInformation(signature.label, docs, parameters, signature.active or 0)
