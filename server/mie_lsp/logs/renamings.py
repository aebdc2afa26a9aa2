"""Tells from the text alone that a pass only renamed a symbol's registers and blocks.

That spares a comparison. Where the text does not tell, the answer is no.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable
from typing import NamedTuple

from mie_lsp.base.text import BLANKS
from mie_lsp.incremental.log.versions import SymbolPath, SymbolVersion, VersionPair
from mie_lsp.ir.log import LogChunk
from mie_lsp.syntax.renaming import nameless


class _Extent(NamedTuple):
    """Lines that hold a symbol, and the definition of every name that it may use."""

    chunk: LogChunk
    rows: range

    def key(self) -> Hashable:
        """A function is indented in the dump of its module, and not in its own."""
        lines = self.chunk.lines[self.rows.start : self.rows.stop]
        return nameless("".join([line.lstrip(BLANKS) for line in lines])).key


class Renamings:
    def __init__(self) -> None:
        self._answers: dict[tuple[_Extent, _Extent], bool] = {}
        """The methods of a class share one."""
        self._latest: dict[SymbolPath, tuple[_Extent, Hashable]] = {}
        """The later key of one pair is mostly the earlier key of the next."""

    def is_only_renamed(self, pair: VersionPair) -> bool:
        before, after = pair
        if not (before and after):
            return False
        old, new = _extent(before), _extent(after)
        if before.item.rows.start - old.rows.start != after.item.rows.start - new.rows.start:
            return False
        if (old, new) not in self._answers:
            latest = self._latest.get(before.path)
            old_key = latest[1] if latest and latest[0] == old else old.key()
            new_key = new.key()
            self._latest[after.path] = new, new_key
            self._answers[old, new] = old_key == new_key
        return self._answers[old, new]


def _extent(version: SymbolVersion) -> _Extent:
    """The symbol itself, or the outermost module around it that defines names, such as a class."""
    rows = version.item.rows
    item = version.item if version.item.is_isolated else version.chunk.top
    while item.inner and not item.has_names:
        index = bisect_right(item.inner, rows.start, key=lambda each: each.rows.start) - 1
        if index < 0 or item.inner[index].rows.stop < rows.stop:
            break
        item = item.inner[index]
    return _Extent(version.chunk, item.rows)
