"""The IR of a pass log. A dump's ops are made when its chunk is taken from `Log.chunks`."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from mie_lsp.base.text import Span
from mie_lsp.ir.log_item import DumpItem
from mie_lsp.ir.nodes import Chunk, Module, OpParser, Region, SymbolTable
from mie_lsp.syntax.banners import STANDARD_BANNERS, Banners

MOST_LINES_WALKED = 50_000
"""In a longer log, a feature about the whole text does not look inside every dump."""


class Loader(Protocol):
    def load(self, chunk: LogChunk) -> None: ...

    def other_dumps(self, chunk: LogChunk) -> SymbolTable | None: ...


class LogChunk(Chunk):
    """The lines after a banner, or a `; -----`, or the start of a log, up to the next of these.

    It has no blocks until it is loaded.
    """

    __slots__ = ("chatter", "errors", "is_function", "lines", "loader", "top")

    def __init__(self, owner: Log, loader: Loader) -> None:
        super().__init__(owner, 0, 0)
        self.loader = loader
        self.lines: Sequence[str] = ()
        """With an empty comment in the place of each line of chatter."""
        self.chatter: Sequence[int] = ()
        """Rows, counted from the chunk's first."""
        self.errors: Mapping[str, Sequence[tuple[int, str]]] = {}
        """For each code that is an error by default: such rows, with the text at fault."""
        self.top = DumpItem(range(0))
        """The chunk itself, as a module."""
        self.is_function = False
        """Whether it starts with a function, which may have no name."""

    @property
    def items(self) -> list[DumpItem]:
        return list(self.top.outermost_symbols())

    def loaded(self) -> LogChunk:
        self.loader.load(self)
        return self

    def unload(self) -> None:
        Region.__init__(self, None, self.offset, self.height)

    def rows_of(self, item: DumpItem) -> range:
        return range(self.offset + item.rows.start, self.offset + item.rows.stop)

    def name_span_of(self, item: DumpItem) -> Span:
        return item.name_span.moved(self.offset + item.rows.start)

    def other_dumps(self) -> SymbolTable | None:
        """The table that a reference searches after the chunk's own."""
        return self.loader.other_dumps(self)


class Dump(NamedTuple):
    title: str
    row: int
    """Of its banner."""
    chunks: list[LogChunk]
    """Several if `; -----` splits it."""

    @property
    def rows(self) -> range:
        """With its banner."""
        return range(self.row, self.chunks[-1].offset + self.chunks[-1].height)


class Log(Module):
    def __init__(self, parser: OpParser, banners: Banners) -> None:
        super().__init__(parser)
        self.banners = banners
        self.dumps: list[Dump] = []
        self.preamble: list[LogChunk] = []
        """What comes before the first banner. It is in no dump."""
        self.log_chunks: list[LogChunk] = []
        """All of them. Unlike `chunks`, it loads none."""

    def chunk_index(self, row: int) -> int:
        return max(0, bisect_right(self.log_chunks, row, key=lambda chunk: chunk.offset) - 1)

    def dump_at(self, row: int) -> int | None:
        """Its index."""
        index = bisect_right(self.dumps, row, key=lambda dump: dump.row) - 1
        return index if index >= 0 else None


def banners_of(module: Module) -> Banners:
    """For reading a changed copy of the text."""
    return module.banners if isinstance(module, Log) else STANDARD_BANNERS


def is_long_log(module: Module) -> bool:
    return isinstance(module, Log) and len(module.text.lines) > MOST_LINES_WALKED


def walked_chunks(module: Module) -> Sequence[Region]:
    """Those that a feature may walk when an editor asks about the whole text, unprompted."""
    return () if is_long_log(module) else module.chunks


def foreign_rows(module: Module, rows: range) -> set[int]:
    """Those of banners and chatter, in the chunks that touch `rows`."""
    if not isinstance(module, Log):
        return set()
    found = {dump.row for dump in module.dumps if dump.row in rows}
    for chunk in module.log_chunks:
        if chunk.offset < rows.stop and rows.start < chunk.offset + chunk.height:
            found.update(chunk.offset + row for row in chunk.chatter)
    return found
