"""The analysis of a pass log.

Each dump is checked as an edit of an earlier one, so a function that repeats is analysed once. Only
a digest is kept of it. A feature that looks inside a dump loads it: it then has an IR of its own.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, overload

from mie_lsp.asm.context import Context
from mie_lsp.base.pausing import pause
from mie_lsp.base.text import LINE_ENDS, Text, Unchanged
from mie_lsp.checks.finding import Finding, Reportables
from mie_lsp.incremental.body_analysis import BodyAnalysis
from mie_lsp.incremental.file_analysis import FileAnalysis
from mie_lsp.incremental.log.checker import DumpChecker
from mie_lsp.incremental.log.digest import Digest, ItemReader, digest_of, findings_by_code
from mie_lsp.incremental.log.findings import LogError, LogFindings, errors_in
from mie_lsp.incremental.log.following import follow, unchanged_between
from mie_lsp.incremental.log.model import LogModel
from mie_lsp.incremental.log.output import output_row
from mie_lsp.incremental.log.placing import model_of
from mie_lsp.incremental.log.program import OtherDumps, chunks_sharing
from mie_lsp.ir.log import MOST_LINES_WALKED, Dump, Log, LogChunk
from mie_lsp.ir.nodes import Chunk, Region, SymbolTable
from mie_lsp.syntax.banners import Banners, rows_holding
from mie_lsp.syntax.chatter import MASK, chatter_rows
from mie_lsp.syntax.lines import SEPARATOR, is_separator

_MOST_LINES_LOADED = 2 * MOST_LINES_WALKED
_LEAST_CHUNKS_LOADED = 3
_SHARE_KEPT = 0.9


class _Reading(NamedTuple):
    """All that a chunk's own text tells."""

    source: tuple[str, ...]
    lines: tuple[str, ...]
    chatter: list[int]
    digest: Digest


class _LoadingChunks(Sequence[Region]):
    """Loads each chunk that is taken from it."""

    def __init__(self, chunks: list[LogChunk]) -> None:
        self._chunks = chunks

    def __len__(self) -> int:
        return len(self._chunks)

    @overload
    def __getitem__(self, index: int) -> Region: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Region]: ...
    def __getitem__(self, index: int | slice) -> Region | Sequence[Region]:
        if isinstance(index, slice):
            return _LoadingChunks(self._chunks[index])
        return self._chunks[index].loaded()


class LogAnalysis:
    def __init__(self, context: Context, banners: Banners) -> None:
        self.module = Log(context, banners)
        self._context = context
        self._chunks = self.module.log_chunks = [LogChunk(self.module, self)]
        self.module.chunks = _LoadingChunks(self._chunks)
        self._boundaries: list[int] = []
        """The rows between the chunks: banners, and `; -----`."""
        self._readings: dict[LogChunk, _Reading] = {}
        self._loaded: dict[LogChunk, FileAnalysis] = {}
        self._lines_loaded = 0
        """Since they were last counted. It may be too high."""
        self._checkers: dict[int, DumpChecker] = {}
        """By the size of what they last checked: dumps of one function must not evict a module."""
        self._items = ItemReader()
        self._isolated: LogChunk | None = None
        self._tables: dict[LogChunk, SymbolTable] = {}
        self._model: LogModel | None = None
        self._output_row: int | None = None

    def model(self) -> LogModel:
        """It is made when it is first needed after an edit."""
        self._model = self._model or model_of(self.module, self.output_row())
        return self._model

    def output_row(self) -> int:
        """Where the compiler's final output starts, or else the end of the log."""
        self._output_row = self._output_row or output_row(self.module)
        return self._output_row

    def update(self, text: Text, unchanged: Unchanged) -> None:
        start, tail = unchanged_between(self.module.text.lines, text.lines, unchanged)
        end, new = len(self.module.text.lines) - tail, text.lines[start : len(text.lines) - tail]
        self.module.text.replace_lines(start, end, new)
        known = list(self._readings.values())
        touched = self._split(start, end, len(new))
        readings = {each.source: each for each in known} if len(touched) > 1 else {}
        counts: Counter[str] = Counter()
        for chunk in self._chunks:
            if chunk in touched:
                self._take_text(chunk, readings, counts)
            counts.update(self._readings[chunk].digest.counts)
        self._model, self._output_row, self._tables = None, None, {}

    def _split(self, start: int, end: int, height: int) -> set[LogChunk]:
        """After `height` rows have replaced those from `start` to `end`. Gives the chunks there."""
        lines, rows, banners = self.module.text.lines, self._boundaries, self.module.banners
        first, last = bisect_left(rows, start), bisect_left(rows, end)
        candidates = rows_holding(SEPARATOR, lines, start, start + height)
        separators = (row for row in candidates if is_separator(lines[row]))
        new = sorted({*separators, *banners.rows(lines, start, start + height)})
        rows[first:] = [*new, *(row + height - (end - start) for row in rows[last:])]

        touched = self._chunks[first : last + 1]
        for chunk in touched[len(new) + 1 :]:
            self._readings.pop(chunk, None)
            self._loaded.pop(chunk, None)
        del touched[len(new) + 1 :]
        touched += [LogChunk(self.module, self) for _ in range(len(new) + 1 - len(touched))]
        self._chunks[first : last + 1] = touched

        dumps: list[Dump] = []
        preamble: list[LogChunk] = []
        for chunk, above, below in zip(self._chunks, [-1, *rows], [*rows, len(lines)], strict=True):
            chunk.offset, chunk.height = above + 1, below - above - 1
            if above >= 0 and (title := banners.title_of(lines[above])):
                dumps.append(Dump(title, above, []))
            (dumps[-1].chunks if dumps else preamble).append(chunk)
        self.module.preamble, self.module.dumps = preamble, dumps
        return set(touched)

    def _take_text(
        self, chunk: LogChunk, readings: dict[tuple[str, ...], _Reading], counts: Counter[str]
    ) -> None:
        source = tuple(self.module.text.lines[chunk.offset : chunk.offset + chunk.height])
        if reading := readings.get(source):
            self._unload(chunk)
        else:
            reading = readings[source] = self._read(chunk, source, counts)
        self._readings[chunk] = reading
        _, chunk.lines, chunk.chatter, digest = reading
        chunk.top, chunk.is_function = digest.top, digest.is_function
        chunk.errors = digest.errors
        pause()

    def _read(self, chunk: LogChunk, source: tuple[str, ...], counts: Counter[str]) -> _Reading:
        lines = list(source)
        chatter = chatter_rows(lines)
        for row in chatter:
            lines[row] = MASK
        with self._isolating(chunk):
            if analysis := self._loaded.get(chunk):
                follow(analysis, lines)
                digest = digest_of(analysis, self._items, counts)
            else:
                digest = self._checker(len(lines)).digest(lines, self._items, counts)
        return _Reading(source, tuple(lines) if chatter else source, chatter, digest)

    def _checker(self, height: int) -> DumpChecker:
        size = height.bit_length() // 2
        if size not in self._checkers:
            self._checkers[size] = DumpChecker(self._context)
        return self._checkers[size]

    @contextmanager
    def _isolating(self, chunk: LogChunk) -> Iterator[None]:
        """A chunk is analysed as a text of its own: from row 0, and with no other dump's names."""
        place, self._isolated = (chunk.offset, chunk.height), chunk
        analysis = self._loaded.get(chunk)
        chunk.offset, chunk.height = 0, len(analysis.module.text.lines) if analysis else 0
        try:
            yield
        finally:
            (chunk.offset, chunk.height), self._isolated = place, None

    def load(self, chunk: LogChunk) -> None:
        if chunk not in self._loaded:
            self._lines_loaded += chunk.height
            with self._isolating(chunk):
                chunk.height = 1  # That of an empty text.
                self._loaded[chunk] = FileAnalysis(self._context, chunk)
                try:
                    follow(self._loaded[chunk], chunk.lines)
                except BaseException:
                    # The request that wanted it was cancelled, and the next must not find a half.
                    self._unload(chunk)
                    raise

    def excerpt(self, lines: Sequence[str], row: int | None = None) -> Region:
        """The IR of some lines on their own. With a row, they stand there in the log."""
        return self.analysed_excerpt(lines, row).module.chunks[0]

    def analysed_excerpt(self, lines: Sequence[str], row: int | None = None) -> FileAnalysis:
        analysis = FileAnalysis(self._context)
        is_ended = not lines or lines[-1][-1:] in tuple(LINE_ENDS)
        follow(analysis, [*lines, ""] if is_ended else lines)
        [chunk] = analysis.module.chunks
        assert isinstance(chunk, Chunk)
        if row is not None:
            chunk.offset, chunk.owner = row, self.module
        return analysis

    def _unload(self, chunk: LogChunk) -> None:
        if self._loaded.pop(chunk, None):
            chunk.unload()

    def unload_oldest(self) -> bool:
        """Gives whether any chunk was unloaded."""
        if self._lines_loaded <= _MOST_LINES_LOADED:
            return False
        count = len(self._loaded)
        self._lines_loaded = sum(chunk.height for chunk in self._loaded)
        # Making room for more than one spares a log of small dumps this count after each.
        for chunk in list(self._loaded)[:-_LEAST_CHUNKS_LOADED]:
            if self._lines_loaded > _MOST_LINES_LOADED * _SHARE_KEPT:
                self._lines_loaded -= chunk.height
                self._unload(chunk)
        return len(self._loaded) < count

    def discard(self) -> None:
        for analysis in (*self._loaded.values(), *(x.analysis for x in self._checkers.values())):
            analysis.discard()
        self._loaded, self._checkers, self._items = {}, {}, ItemReader()

    def other_dumps(self, chunk: LogChunk) -> SymbolTable | None:
        if chunk is self._isolated:
            return None
        if chunk not in self._tables:
            table = self._tables[chunk] = SymbolTable()
            table.defined = OtherDumps(self.model, chunk)
        return self._tables[chunk]

    def finding_groups(self) -> Iterator[list[Reportables]]:
        digests = [(chunk, self._readings[chunk].digest) for chunk in self._chunks]
        return LogFindings(self.model, self.output_row, self._findings_of).groups(digests)

    def errors(self, codes: Container[str]) -> Iterator[LogError]:
        """The findings of these codes. For those that are errors by default, it loads no dump."""
        for group in self.finding_groups():
            for code, run in (each for by_code in group for each in by_code.items()):
                if code in codes:
                    yield from errors_in(code, run)

    def unregistered_groups(self) -> Iterator[list[Reportables]]:
        """They are among `finding_groups`, since the IR to check later is not kept."""
        return iter(())

    def findings(self, code: str, only: Region | None = None) -> Iterator[Finding]:
        """It loads the chunks that have any."""
        for chunk in [only] if isinstance(only, LogChunk) else self._chunks:
            if self._readings[chunk].digest.counts[code]:
                yield from self._findings_of(chunk, code)

    def _findings_of(self, chunk: LogChunk, code: str) -> list[Finding]:
        self.load(chunk)
        return sorted(findings_by_code(self._loaded[chunk])[code], key=Finding.order)

    def parts(self, chunk: Region) -> list[BodyAnalysis]:
        assert isinstance(chunk, LogChunk)
        self.load(chunk)
        return self._loaded[chunk].parts(chunk)

    def chunks_sharing(self, chunk: Region, symbol: str) -> Sequence[Region]:
        assert isinstance(chunk, LogChunk)
        return _LoadingChunks(chunks_sharing(self.model(), chunk, symbol))
