"""One document and its queue of edits and requests.

Each request is answered on the text as it was when the request was sent. Edits with no request
between them are analysed together, and an analysis that an edit overtakes is dropped. The text
stays as it is while a job works on it, however often that pauses.
"""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from mie_lsp.base.pausing import paced
from mie_lsp.base.text import Edit, Encoding, Span
from mie_lsp.incremental.compiler_diagnostics import CompilerDiagnostics
from mie_lsp.lsp.collector import Collector
from mie_lsp.lsp.memo import Memo
from mie_lsp.lsp.slices import Job
from mie_lsp.lsp.view import View
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project

_log = logging.getLogger(__name__)

Point = tuple[int, int]
"""A line and a character, as the client counts."""


class TextChange(NamedTuple):
    range: tuple[Point, Point] | None
    """None replaces the whole text."""
    text: str


@dataclass
class _Changes:
    version: int
    changes: Sequence[TextChange]


@dataclass
class _FromCompiler:
    diagnostics: CompilerDiagnostics | None


@dataclass
class _Request:
    uri: str
    answer: Callable[[View], Any]
    future: asyncio.Future[Any]


class EditorBuffer:
    def __init__(
        self,
        uri: str,
        version: int | None,
        document: Document,
        collector: Collector,
        encoding: Encoding,
        on_analysed: Callable[[View], None] | None = None,
    ) -> None:
        self.uri, self.version, self.document, self.encoding = uri, version, document, encoding
        self.latest_version = version
        """The client's. It is ahead of `version` while edits wait in the queue."""
        self.opened = asyncio.Event()
        """Set when the text has been analysed for the first time, or never will be."""
        self._collector, self._on_analysed = collector, on_analysed
        self._memo = Memo(document)
        self._queue: deque[_Changes | _FromCompiler | _Request | Project] = deque()
        self._task: asyncio.Task[None] | None = None
        self._is_announced = self._is_closed = False
        self._wake()

    def change(self, version: int, changes: Sequence[TextChange]) -> None:
        self.latest_version = version
        self._queue.append(_Changes(version, changes))
        self._wake()

    def move_to(self, project: Project) -> None:
        """Check the document again, with these dialects and settings."""
        self._queue.append(project)
        self._wake()

    def take_from_compiler(self, diagnostics: CompilerDiagnostics | None) -> None:
        self._queue.append(_FromCompiler(diagnostics))
        self._wake()

    def ask(self, answer: Callable[[View], Any], uri: str | None = None) -> asyncio.Future[Any]:
        future = asyncio.get_running_loop().create_future()
        self._queue.append(_Request(uri or self.uri, answer, future))
        self._wake()
        return future

    def close(self) -> asyncio.Task[None]:
        """Announce nothing more. The task answers the waiting requests, and then frees the IR."""
        self._on_analysed, self._is_closed = None, True
        self._wake()
        assert self._task
        return self._task

    @property
    def is_analysed(self) -> bool:
        return self.document.is_analysed and not self._is_overtaken()

    def _wake(self) -> None:
        if self._task is None or self._task.done():
            self._task = asyncio.ensure_future(self._work())

    async def _work(self) -> None:
        await self._drain()
        if self._is_closed:
            self.opened.set()
            await Job(partial(self._collector.discard, self.document)).finish()

    async def _drain(self) -> None:
        while True:
            if self._is_overtaken():
                await Job(self._apply_edits).finish()
            if not self._is_wanted():
                return
            if not self.document.is_analysed:
                await self._analyse()
                continue
            self.opened.set()
            has_later_edits = any(not isinstance(item, _Request) for item in self._queue)
            if self._on_analysed and not self._is_announced and not has_later_edits:
                self._is_announced = True
                await self._announce(self._on_analysed)
                continue
            if not self._queue:
                return
            await self._answer(self._queue.popleft())
            if self._queue:
                # Let a cancellation of the next request arrive.
                await asyncio.sleep(0)

    def _is_wanted(self) -> bool:
        return self._on_analysed is not None or any(map(_is_waiting, self._queue))

    def _apply_edits(self) -> None:
        """Take all that comes before the first request that is still waited for."""
        while self._is_overtaken():
            item = self._queue.popleft()
            if isinstance(item, Project):
                self.document.move_to(item)
                self._memo = Memo(self.document)
            elif isinstance(item, _FromCompiler):
                self.document.take_from_compiler(item.diagnostics)
            elif isinstance(item, _Changes):
                self.version = item.version
                for change in paced(item.changes):
                    self._apply(change)
            if not isinstance(item, _Request):
                self._is_announced = False

    def _apply(self, change: TextChange) -> None:
        document = self.document
        if change.range is None:
            document.replace(change.text)
        else:
            start, end = (document.text.from_units(*at, self.encoding) for at in change.range)
            document.edit(Edit(Span(start, end), change.text))

    def _is_overtaken(self) -> bool:
        return bool(self._queue) and not _is_waiting(self._queue[0])

    async def _analyse(self) -> None:
        work = partial(self._collector.analyse, self.document, self._is_overtaken)
        await Job(work).run_while(self._is_wanted)

    async def _announce(self, on_analysed: Callable[[View], None]) -> None:
        try:
            await self._job(on_analysed, self.uri).run_while(lambda: self._on_analysed is not None)
        except Exception:
            # The requests in the queue still wait for their answers.
            _log.exception("internal error in the diagnostics")

    async def _answer(self, request: object) -> None:
        assert isinstance(request, _Request)
        job, future = self._job(request.answer, request.uri), request.future
        try:
            if await job.run_while(lambda: not future.done()):
                future.set_result(job.result)
        except Exception as error:
            if not future.done():
                future.set_exception(error)

    def _job(self, work: Callable[[View], Any], uri: str) -> Job[Any]:
        def run() -> Any:
            with self._collector.paused():
                return work(self._view(uri))

        return Job(run)

    def _view(self, uri: str) -> View:
        document = self.document
        document.analysis.release_memory()
        if self._memo.revision != document.analysis.revision:
            self._memo = Memo(document)
        return View(uri, document.text, self.encoding, document, self.version, self._memo)


def _is_waiting(item: object) -> bool:
    return isinstance(item, _Request) and not item.future.done()
