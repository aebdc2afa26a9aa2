"""Symbols across the dumps of a log. A dump may hold only some of the functions."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mie_lsp.incremental.log.digest import items_in
from mie_lsp.ir.log import Item, Log, LogChunk
from mie_lsp.ir.nodes import Op


class Appearance(NamedTuple):
    chunk: LogChunk
    item: Item


class LogSymbols:
    """For one state of a log. It reads the items of chunks, and so loads none."""

    def __init__(self, log: Log, chunks: Sequence[LogChunk]) -> None:
        self._chunks = chunks
        self._dump_rows = {chunk: dump.rows for dump in log.dumps for chunk in dump.chunks}
        self._by_name: dict[str, list[Appearance]] | None = None

    @property
    def by_name(self) -> Mapping[str, Sequence[Appearance]]:
        """Each list is in the order of the text."""
        if self._by_name is None:
            self._by_name = {}
            for chunk in self._chunks:
                for item in chunk.items:
                    self._by_name.setdefault(item.name, []).append(Appearance(chunk, item))
        return self._by_name

    def outside(self, chunk: LogChunk, name: str) -> Appearance | None:
        """What a name means that the chunk lacks: its last appearance in an earlier dump.

        A pass dumps functions one by one, so a caller may come before its callee's first dump.
        """
        rows = self._dump_rows.get(chunk)
        if rows is None or not (found := self.by_name.get(name)):
            return None
        if earlier := bisect_left(found, rows.start, key=_row):
            return found[earlier - 1]
        later = bisect_left(found, rows.stop, key=_row)
        return found[later] if later < len(found) and not chunk.has_module else None

    def chunks_sharing(self, chunk: LogChunk, name: str) -> list[LogChunk]:
        """The chunk that defines what the name means in this one, and all that take it there."""
        found = self.by_name.get(name, ())
        homes = {each.chunk for each in found}
        outer = None if chunk in homes else self.outside(chunk, name)
        home = outer.chunk if outer else chunk
        takers = (
            each
            for each in self._chunks
            if each not in homes and (taken := self.outside(each, name)) and taken.chunk is home
        )
        return [home, *(each for each in takers if name[1:] in "".join(each.lines))]


class OtherDumps(Mapping[str, Op]):
    """The symbols that a chunk takes from other dumps. Only asking for an op loads its dump."""

    def __init__(self, symbols: LogSymbols, chunk: LogChunk) -> None:
        self._symbols, self._chunk = symbols, chunk
        self._own = {item.name for item in chunk.items}

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._find(name) is not None

    def __getitem__(self, name: str) -> Op:
        if (found := self._find(name)) is None:
            raise KeyError(name)
        return next(op for item, op in items_in(found.chunk) if item == found.item)

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self._symbols.by_name)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _find(self, name: str) -> Appearance | None:
        found = None if name in self._own else self._symbols.outside(self._chunk, name)
        return found if found and found.item.is_certain else None


def _row(appearance: Appearance) -> int:
    return appearance.chunk.offset
