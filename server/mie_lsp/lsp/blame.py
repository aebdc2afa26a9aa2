"""Handlers that find the pass at fault in a log: the lens at its top, and the search."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from lsprotocol import types

from mie_lsp.base.spelling import shortened
from mie_lsp.base.terminal import printable
from mie_lsp.base.text import Span
from mie_lsp.features.blame import ReportLine, blame_view
from mie_lsp.logs.history import History
from mie_lsp.logs.search import find_fault
from mie_lsp.lsp.changes import require_log
from mie_lsp.lsp.custom_requests import request_failed, uri_in
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.slices import Job
from mie_lsp.lsp.view import View
from mie_lsp.views.markup import notice
from mie_lsp.workspace.document import Document

_TITLE = "Find the pass at fault"
_LONGEST_LINE = 1000

OnProgress = Callable[[int, int], None]


def register(session: Session) -> None:
    @session.lens_sources.append
    def code_lenses(view: View) -> list[Json]:
        log = view.document.analysis.log
        if not (session.has_option("blameView") and log and len(log.module.dumps) > 1):
            return []
        command = {"title": _TITLE, "command": "mie.blame", "arguments": [view.uri]}
        return [{"range": view.json_range(Span.on_row(0, 0, 0)), "command": command}]

    @session.feature("mie/blame")
    def blame(params: Any) -> object:
        uri = uri_in(params, "textDocument")
        copy, token = session.ask(uri, _copy_of), getattr(params, "workDoneToken", None)
        return copy and asyncio.ensure_future(_blame(session, copy, token))


def _copy_of(view: View) -> Document:
    """A document answers one request at a time, so the long search gets one of its own."""
    require_log(view)
    document = view.document
    # A search that lacks the project's dialects would run other ops than the user means.
    for error in document.project.config_errors:
        line, message = error.diagnostic.span.start.line, error.diagnostic.message
        raise request_failed(notice(f"{error.path.name}:{line}: {message}"))
    return Document(str(document.text), document.project, document.path)


async def _blame(session: Session, copy: asyncio.Future[Document], token: object) -> Json:
    with _progress(session, token) as on_progress:
        document = await copy
        try:
            await Job(partial(session.collector.analyse, document)).finish()
            return await Job(partial(_search, document, on_progress)).finish()
        finally:
            Job(partial(session.collector.discard, document)).start()


def _search(document: Document, on_progress: OnProgress) -> Json:
    history = History(document)
    lines, changes, focus = blame_view(history, find_fault(history, on_progress=on_progress))
    shown = changes and {**changes.as_json(), "focus": focus}
    return {"report": [_entry(line) for line in lines], "changes": shown}


def _entry(line: ReportLine) -> Json:
    kind, text, row, site = line
    run = site and {"function": site.selector, "arguments": list(site.arguments)}
    return {
        "kind": kind,
        "text": printable(shortened(text, _LONGEST_LINE)),
        "line": row,
        "run": run,
    }


@contextmanager
def _progress(session: Session, token: object) -> Iterator[OnProgress]:
    """Under the client's own token, if it gave one."""
    shown = -1

    def send(value: object) -> None:
        if isinstance(token, int | str):
            session.progress(types.ProgressParams(token, value))

    def report(done: int, total: int) -> None:
        nonlocal shown
        if (percentage := 100 * done // total) > shown:
            shown, message = percentage, f"dump {done + 1} of {total}"
            send(types.WorkDoneProgressReport(message=message, percentage=percentage))

    send(types.WorkDoneProgressBegin(_TITLE, message="reading the log", percentage=0))
    try:
        yield report
    finally:
        send(types.WorkDoneProgressEnd())
