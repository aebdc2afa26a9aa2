"""Sets each part of a dump beside its last appearance. It reads the text, and loads no dump."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.text import BLANKS, LINE_ENDS
from mie_lsp.ir.log import Dump, Item, Log, LogChunk
from mie_lsp.syntax.chatter import MASK

TOP_LEVEL = "the top level"

Key = tuple[str, int]
"""A name, and how many parts above it in its dump have that name too."""


class Version(NamedTuple):
    """One part of one dump: an outermost symbol, or all the other ops of a chunk."""

    dump: int
    """Its index."""
    chunk: LogChunk
    item: Item | None

    @property
    def rows(self) -> range:
        chunk, item = self.chunk, self.item
        return chunk.rows_of(item) if item else range(chunk.offset, chunk.offset + chunk.height)

    @property
    def lines(self) -> Sequence[str]:
        """One for each of its rows."""
        if self.item:
            return self.chunk.lines[self.item.rows.start : self.item.rows.stop]
        lines = list(self.chunk.lines)
        for item in self.chunk.items:
            lines[item.rows.start : item.rows.stop] = [MASK] * len(item.rows)
        return lines


class Pair(NamedTuple):
    """Two versions whose texts differ. One is missing if the symbol was added or removed."""

    key: Key
    before: Version | None
    after: Version | None

    @property
    def name(self) -> str:
        return self.key[0]


class Step(NamedTuple):
    """What the text tells of one dump."""

    versions: dict[Key, Version]
    pairs: list[Pair]
    is_all_new: bool
    """Whether there is nothing to compare it with."""


def steps_of(log: Log) -> Iterator[Step]:
    """One for each dump."""
    latest: dict[Key, Version] = {}
    last_module: dict[Key, Version] = {}
    last_tops: dict[Key, Version] = {}
    bare: set[Key] = set()
    for index, dump in enumerate(log.dumps):
        versions = _versions(index, dump)
        is_module = any(chunk.has_module for chunk in dump.chunks)
        # Otherwise a new name may only be that of a function that was not dumped before.
        is_complete = not (last_module.keys() if is_module else bare).isdisjoint(versions)
        pairs = []
        for key, version in versions.items():
            before = latest.get(key)
            if _differ(before, version) if before else is_complete and version.item:
                pairs.append(Pair(key, before, version))
        if is_module:
            gone = (key for key, each in last_module.items() if key not in versions and each.item)
            pairs += (Pair(key, latest[key], None) for key in gone)
            tops = {
                (TOP_LEVEL, i): Version(index, each, None) for i, each in enumerate(dump.chunks)
            }
            # A module shows all its ops, so here the last of them has gone, or the first has come.
            for key in (key for key in tops if key in last_tops):
                if (key in versions) != (key in last_module):
                    pairs = [each for each in pairs if each.key != key]
                    pairs.append(Pair(key, last_tops[key], tops[key]))
            last_module, last_tops = versions, tops
        else:
            bare.update(versions)
        yield Step(versions, pairs, not pairs and latest.keys().isdisjoint(versions))
        latest.update(versions)


def _versions(index: int, dump: Dump) -> dict[Key, Version]:
    versions: dict[Key, Version] = {}
    seen: Counter[str] = Counter()
    for position, chunk in enumerate(dump.chunks):
        if chunk.has_other_ops:
            versions[TOP_LEVEL, position] = Version(index, chunk, None)
        for item in chunk.items:
            versions[item.name, seen[item.name]] = Version(index, chunk, item)
            seen[item.name] += 1
    return versions


def _differ(one: Version, other: Version) -> bool:
    """A function is indented in the dump of its module, and not in its own."""
    ours, theirs = one.lines, other.lines
    return ours != theirs and _without_layout(ours) != _without_layout(theirs)


def _without_layout(lines: Sequence[str]) -> list[str]:
    stripped = (line.strip(BLANKS + LINE_ENDS) for line in lines)
    return [line for line in stripped if line not in ("", ";")]
