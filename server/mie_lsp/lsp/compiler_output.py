"""Keeps an editor's pane filled with what a pipeline prints for a text that is being edited.

    mie/pipelines    request       {textDocument}  ->  [{name, command}]
    mie/showOutput   notification  {textDocument, pipeline, uri}, where `uri` is the pane's
    mie/hideOutput   notification  {uri}
    mie/output       to the client {uri, text}, whenever the pane's text changes

All that there is to say stands in comments at the top of the text, so a client only shows it.
"""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mie_lsp.base.terminal import printable
from mie_lsp.base.uris import key_of
from mie_lsp.compiler.remarks import remarks_on
from mie_lsp.compiler.running import CompilerFailure, CompilerOutput, compile_text
from mie_lsp.lsp.commands import LatestTasks, on_a_thread
from mie_lsp.lsp.custom_requests import request_failed, uri_in
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import DocumentEvent, Session
from mie_lsp.lsp.slices import Job
from mie_lsp.lsp.view import View
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project

SECONDS_OF_A_PAUSE = 0.3
MOST_CHARACTERS = 10_000_000
_SECONDS_OF_A_SLOW_RUN = 0.5
_NO_PIPELINES = 'mie.toml names no pipeline; add `[compiler.pipelines]` and `O1 = "COMMAND {}"`'


def register(session: Session) -> None:
    panes: dict[str, _OutputPane] = {}
    tasks = LatestTasks()

    @session.feature("mie/pipelines")
    def pipelines(params: Any) -> object:
        uri = uri_in(params, "textDocument")
        return session.ask(uri, partial(_pipelines, session))

    def show(params: Json) -> None:
        uri, source = str(params["uri"]), key_of(params["textDocument"]["uri"])
        panes[uri] = _OutputPane(session, uri, source, str(params["pipeline"]))
        session.pane_inputs[uri] = source
        tasks.start(uri, panes[uri].refresh())

    def hide(params: Json) -> None:
        tasks.cancel(params["uri"])
        panes.pop(params["uri"], None)
        session.pane_inputs.pop(params["uri"], None)

    @session.document_listeners.append
    def follow(key: str, event: DocumentEvent) -> None:
        for uri, pane in panes.items():
            if pane.source == key:
                tasks.start(uri, pane.refresh(SECONDS_OF_A_PAUSE if event == "change" else 0))

    session.protocol.json_handlers.update({"mie/showOutput": show, "mie/hideOutput": hide})


def _pipelines(session: Session, view: View) -> list[Json]:
    path, project = view.document.path, view.document.project
    pipelines = project.compiler.pipelines
    if problem := session.trust.refusal(path, project) if pipelines else _NO_PIPELINES:
        raise request_failed(problem)
    return [{"name": name, "command": " ".join(words)} for name, words in pipelines.items()]


class _OutputPane:
    def __init__(self, session: Session, uri: str, source: str, pipeline: str) -> None:
        self._session, self._uri, self.source, self._pipeline = session, uri, source, pipeline
        self._output = CompilerOutput("", "")
        """Of the last run that gave any. It stays while a half-typed text does not compile."""
        self._height = 2
        """Of the last remarks."""

    async def refresh(self, delay: float = 0) -> None:
        await asyncio.sleep(delay)
        buffer = self._session.buffers.get(self.source)
        if buffer is None:
            self._show(["its input is not open"])
            return
        path, project = buffer.document.path, self._session.tracker.assigned(self.source)
        source = await buffer.ask(lambda view: str(view.text))
        try:
            self._output = await self._run(source, path, project)
        except CompilerFailure as failure:
            what, *printed = str(failure).split("\n")
            stale = ["the output below is of an earlier run"] if self._output.text else []
            self._show([what, *(f"| {line}" for line in printed), *stale])
            return
        self._show_steadily("comparing...")
        job = Job(partial(self._remarks, source, project))
        remarks = await job.finish(self._session.give_way)
        self._height = max(2, len(remarks))
        self._show_steadily(*remarks)

    async def _run(self, source: str, path: Path | None, project: Project) -> CompilerOutput:
        words = project.compiler.pipelines.get(self._pipeline)
        if words is None:
            raise CompilerFailure("mie.toml names no such pipeline")
        if refusal := self._session.trust.refusal(path, project):
            raise CompilerFailure(refusal)
        loop = asyncio.get_running_loop()
        notice = loop.call_later(_SECONDS_OF_A_SLOW_RUN, self._show_steadily, "running...")
        try:
            # The compiler's messages get this name, and a pane is narrow.
            name = Path(path.name if path else "untitled.mie")
            output = await on_a_thread(partial(compile_text, words, source, name, project))
        finally:
            notice.cancel()
        if len(output.text) > MOST_CHARACTERS:
            raise CompilerFailure(f"a pane holds at most {MOST_CHARACTERS:,} characters")
        if not output.text.strip() and output.messages:
            raise CompilerFailure(f"`{words[0]}` printed only to standard error\n{output.messages}")
        return output

    def _remarks(self, source: str, project: Project) -> list[str]:
        """On copies, so that no request about the open documents waits for the runs."""
        collector = self._session.collector
        documents = Document(source, project), Document(self._output.text, project)
        with collector.paused():
            coming = remarks_on(*documents)
            changes = next(coming)
            self._show_steadily(changes, "comparing results...")
            remarks = [changes, *coming]
            for each in documents:
                each.discard()
        return remarks

    def _show_steadily(self, *states: str) -> None:
        """In as many lines as the last remarks, so that the output does not jump."""
        self._show([*states, *[""] * (self._height - len(states))])

    def _show(self, remarks: Sequence[str]) -> None:
        header = _comments([f"{self._pipeline}: {remarks[0]}", *remarks[1:]])
        text = self._output.text.replace("\r\n", "\n").rstrip("\n")
        parts = [header, text]
        if messages := self._output.messages.splitlines():
            parts.append(_comments(["on standard error:", *(f"| {line}" for line in messages)]))
        whole = "\n\n".join(filter(None, parts)) + "\n"
        self._session.protocol.notify("mie/output", {"uri": self._uri, "text": whole})


def _comments(lines: Sequence[str]) -> str:
    return "\n".join(printable(f"; {line}".replace("\n", " ")).rstrip() for line in lines)
