"""The workspace as one: the files on disk, indexed in the background, and the open documents."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Collection, Container, Hashable
from contextlib import nullcontext
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mie_lsp.analysis.symbols import Symbol
from mie_lsp.analysis.target import Target
from mie_lsp.base.text import Encoding, Position
from mie_lsp.base.uris import is_output, key_of, path_of
from mie_lsp.features.navigation.declarations import Declarations, Place
from mie_lsp.features.navigation.packages import Packages, is_import, is_top_level
from mie_lsp.features.navigation.symbol_search import Summary, summary_of
from mie_lsp.lsp.progress import progress
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.slices import Job
from mie_lsp.lsp.view import Mapper, View
from mie_lsp.workspace.index import Index, identity_of, may_declare, may_name, scan

_Handler = TypeVar("_Handler", bound=Callable[[View, Any], Any])

_SECONDS_OF_A_SLICE = 0.001
_FILES_WORTH_PROGRESS = 20


class _File(NamedTuple):
    uri: str
    version: int | None
    summary: Summary
    project: Path | None


class _Open(NamedTuple):
    file: _File
    identity: Hashable
    lines: list[str]
    refusal: str | None


class Unindexed(NamedTuple):
    """A text that the summaries leave out."""

    uri: str
    cause: str
    path: Path | None = None
    """Where its bytes can be searched."""


class Files:
    """The summaries of all files at one moment, by URI. A file with several names has one."""

    def __init__(self, files: Collection[_File], gaps: list[Unindexed], encoding: Encoding) -> None:
        self._gaps = gaps
        self.summaries = {file.uri: file.summary for file in files}
        self.versions = {file.uri: file.version for file in files}
        self._projects = {file.uri: file.project for file in files}
        self._encoding = encoding

    @cached_property
    def packages(self) -> Packages:
        return Packages({uri: summary.links for uri, summary in self.summaries.items()})

    @cached_property
    def declarations(self) -> Declarations:
        return Declarations(self.packages.files, self._projects)

    def symbols_at(self, uri: str, position: Position) -> list[Place]:
        """Those that the import at a place may mean, or the one that is defined there."""
        if position not in self.summaries[uri].links.imports:
            return [Place(uri, position)]
        exports = self.packages.definitions_at(uri, position)
        return [Place(home, export.span.start) for home, export in exports]

    def gap_naming(self, symbol: str) -> Unindexed | None:
        """One that may hold this bare name. It may read files."""
        return next((gap for gap in self._gaps if not gap.path or may_name(gap.path, symbol)), None)

    def gap_declaring(self, symbol: str) -> Unindexed | None:
        """One that may declare a function of this bare name. It may read files."""
        paths = ((gap, gap.path or path_of(gap.uri)) for gap in self._gaps)
        return next((gap for gap, path in paths if path and may_declare(path, symbol)), None)

    def mapper(self, uri: str) -> Mapper:
        """Only from our positions to the client's."""
        return Mapper(uri, self.summaries[uri].columns, self._encoding)


class Indexer:
    """It watches nothing: each question first compares the files' sizes and times with the last."""

    def __init__(self, session: Session) -> None:
        self._session = session
        collector = session.collector
        self._index = Index(session.projects, summary_of, collector.analyse, collector.discard)
        self._lock = asyncio.Lock()
        self._first_pass: asyncio.Task[None] | None = None
        """The loop keeps only a weak reference to a task."""

    def start(self) -> None:
        self._first_pass = asyncio.ensure_future(self._refresh(self._session.buffers, 1))

    def files(self, view: View | None = None) -> asyncio.Future[Files]:
        """Open documents are taken as they are now, and win over the disk. The view's is first."""
        first = {key_of(view.uri): _open_of(view)} if view else {}
        asked = {
            key: buffer.ask(_open_of)
            for key, buffer in self._session.buffers.items()
            # A pane repeats the symbols of its input, and takes no edits.
            if key not in first and not is_output(key)
        }
        return asyncio.ensure_future(self._gather(first, asked))

    async def _gather(
        self, known: dict[str, _Open], asked: dict[str, asyncio.Future[Any]]
    ) -> Files:
        known.update(zip(asked, await asyncio.gather(*asked.values()), strict=True))
        await self._refresh(known, _FILES_WORTH_PROGRESS)
        opened: dict[Hashable, _Open] = {}
        gaps: list[Unindexed] = []
        for each in known.values():
            first = opened.setdefault(each.identity, each)
            if each.refusal:
                gaps.append(Unindexed(each.file.uri, each.refusal))
            elif first is not each and first.lines != each.lines:
                cause = f"{first.file.uri} is the same file, open with another text"
                gaps.append(Unindexed(each.file.uri, cause))

        def is_closed(path: Path) -> bool:
            return path.as_uri() not in known and self._index.identity(path) not in opened

        files = [each.file for each in opened.values()]
        for path, summary in sorted(self._index.digests.items()):
            if is_closed(path):
                root = self._session.projects.of(path).root
                files.append(_File(path.as_uri(), None, summary, root))
        gaps += (
            Unindexed(p.as_uri(), why, p) for p, why in self._index.unread.items() if is_closed(p)
        )
        return Files(files, gaps, self._session.encoding)

    async def _refresh(self, open_keys: Container[str], least_with_progress: int) -> None:
        async with self._lock:
            folders = self._session.folders()
            scanned = await asyncio.to_thread(scan, folders) if folders else {}
            self._session.projects.expire()
            stale = self._index.take_stock(scanned)
            closed = [path for path in stale if path.as_uri() not in open_keys]
            is_shown = len(closed) >= least_with_progress
            shown = progress(self._session, "Indexing Mie files", len(stale)) if is_shown else None
            async with shown or nullcontext(lambda _: None) as report:
                for done, path in enumerate(stale, 1):
                    await self._session.give_way()
                    if path.as_uri() not in open_keys:
                        job = Job(partial(self._index.read, path), _SECONDS_OF_A_SLICE)
                        await job.finish(self._session.give_way)
                    report(done)


def _open_of(view: View) -> _Open:
    file = _File(view.uri, view.version, view.memo.summary, view.document.project.root)
    path = view.document.path
    identity = identity_of(path) if path else view.uri
    return _Open(file, identity, view.text.lines.copy(), view.document.analysis.refusal)


@cache
def indexer_of(session: Session) -> Indexer:
    indexer = Indexer(session)
    session.on_initialized.append(indexer.start)
    return indexer


def across_files(session: Session, method: str) -> Callable[[_Handler], _Handler]:
    """Like `session.on_document`, for a handler that may return the awaitable of its answer."""

    def register(handler: _Handler) -> _Handler:
        @session.feature(method)
        def handle(params: Any) -> asyncio.Future[Any]:
            asked = session.ask(params.text_document.uri, lambda view: handler(view, params))
            return asyncio.ensure_future(settled(asked))

        return handler

    return register


def linked_at(view: View, target: Target | None) -> Position | None:
    """Where the index lists the target's symbol, if other files may have a part in it."""
    if target and is_import(target):
        return target.span.start
    symbol = target.meaning if target else None
    if not (isinstance(symbol, Symbol) and is_top_level(symbol)):
        return None
    position, links = symbol.op.syntax.span_of(symbol.token).start, view.memo.summary.links
    return position if position in links.exports or position in links.functions else None


async def settled(answer: Any) -> Any:
    while isinstance(answer, Awaitable):
        answer = await answer
    return answer
