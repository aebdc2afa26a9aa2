"""The one answer to "what is `@f` after this dump?". It reads items and text, and loads no dump.

Each path has a timeline of versions, so the program after a dump is a view and never a copy. What a
dump shows but cannot be placed puts the paths that it may stand for in *doubt*, until they show
again. `placing` fills the model.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from mie_lsp.incremental.log.versions import DumpStep, SymbolPath, SymbolVersion
from mie_lsp.ir.log import Log, LogChunk

_dump_of = attrgetter("dump")


class Removal(NamedTuple):
    dump: int


class Lookup(NamedTuple):
    """Where a name is looked up from."""

    scope: SymbolPath
    is_in_module: bool
    """Whether its dump was a whole module, which shows all that there is."""


class LogModel:
    """For one state of a log. Dumps are known by their indices."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.steps: list[DumpStep] = []
        self.timelines: dict[SymbolPath, list[SymbolVersion | Removal]] = {}
        self.paths: dict[str, list[SymbolPath]] = {}
        """For each name, all that it ever has."""
        self.doubted: dict[SymbolPath, list[int]] = defaultdict(list)
        """The dumps that may have changed what is at or below a path, without showing it."""
        self.first_whole: dict[SymbolPath, int] = {}
        """For each module, the first dump that shows all of it."""
        self.in_chunk: dict[LogChunk, list[SymbolVersion]] = defaultdict(list)
        """In the order of the text."""
        self.lookups: dict[LogChunk, Lookup] = {}
        """For the names that a chunk lacks. One that could be any of several has none."""
        self.pieces: set[LogChunk] = set()
        """The chunks that show a piece of a function."""
        self.unplaced_names: set[str] = set()
        """Of symbols that the log shows outside any version, as in the final output."""

    def version(self, path: SymbolPath, dump: int) -> SymbolVersion | None:
        """What is at the path after the dump."""
        timeline = self.timelines.get(path, ())
        index = bisect_right(timeline, dump, key=_dump_of)
        found = timeline[index - 1] if index else None
        return found if isinstance(found, SymbolVersion) else None

    def versions(self, dump: int) -> Iterator[SymbolVersion]:
        """The whole program after the dump."""
        return filter(None, (self.version(path, dump) for path in self.timelines))

    def named(self, name: str, dump: int) -> list[SymbolVersion]:
        """The symbols of that name after the dump, in any module."""
        return [found for path in self.paths.get(name, ()) if (found := self.version(path, dump))]

    def next_version(self, path: SymbolPath, dump: int) -> SymbolVersion | None:
        timeline = self.timelines.get(path, ())
        index = bisect_right(timeline, dump, key=_dump_of)
        found = timeline[index] if index < len(timeline) else None
        return found if isinstance(found, SymbolVersion) else None

    def version_at(self, chunk: LogChunk, row: int) -> SymbolVersion | None:
        """The innermost that holds a row of the log. A garbled symbol's rows have none."""
        versions = self.in_chunk.get(chunk, ())
        above = bisect_right(versions, row, key=lambda each: each.rows.start)
        around = (versions[index] for index in reversed(range(above)))
        found = next((each for each in around if row in each.rows), None)
        inner = found.item.inner or () if found else ()
        return None if any(row in chunk.rows_of(item) for item in inner) else found

    def resolve(self, lookup: Lookup, name: str, dump: int) -> SymbolVersion | None:
        """What a name means after the dump.

        A pass dumps functions one by one, so a bare caller may come before its callee's first dump,
        and before any dump that tells which module either is in.
        """
        scope = lookup.scope
        visible = [(*scope[:depth], name) for depth in range(len(scope), 0, -1)]
        found = [self.version(path, dump) for path in visible]
        if not any(found) and not lookup.is_in_module:
            in_part = [path for path in self.paths.get(name, ()) if path[0] == scope[0]]
            paths = in_part if len(in_part) == 1 else visible
            found = [self.version(path, dump) or self.next_version(path, dump) for path in paths]
        return next(filter(None, found), None)

    def outside(self, chunk: LogChunk, name: str) -> SymbolVersion | None:
        """What a name means that the chunk lacks."""
        dump, lookup = self.log.dump_at(chunk.offset - 1), self.lookups.get(chunk)
        found = self.resolve(lookup, name, dump) if lookup and dump is not None else None
        return found if found and found.chunk is not chunk else None

    def doubts(self, version: SymbolVersion, dump: int) -> list[int]:
        """The dumps after the version's, up to this one, that may have changed it unseen."""
        found: list[int] = []
        for depth in range(len(version.path) + 1):
            if dumps := self.doubted.get(version.path[:depth]):
                found += dumps[bisect_right(dumps, version.dump) : bisect_right(dumps, dump)]
        return sorted(set(found))

    def last_doubt(self, version: SymbolVersion, dump: int) -> int | None:
        """The last of `doubts`, without listing them."""
        last = version.dump
        for depth in range(len(version.path) + 1):
            dumps = self.doubted.get(version.path[:depth], ())
            if index := bisect_right(dumps, dump):
                last = max(last, dumps[index - 1])
        return last if last > version.dump else None

    def doubts_before(self, version: SymbolVersion) -> list[int]:
        """The other dumps that may have made the change that this version shows."""
        earlier = self._earlier_sight(version)
        return self.doubts(earlier, version.dump - 1) if earlier else []

    def is_whole(self, scope: SymbolPath, dump: int) -> bool:
        """Whether the log has shown all that the scope holds, by this dump."""
        return self.first_whole.get(scope, dump + 1) <= dump

    def pass_that_made(self, version: SymbolVersion) -> str | None:
        """None if the banners do not name it. The dumps of other functions do not count."""
        title = self.steps[version.dump].title
        if title.moment == "after":
            return title.pass_name
        earlier = self._earlier_sight(version)
        before = self.steps[earlier.dump].title if earlier else None
        return before.pass_name if before and before.moment == title.moment else None

    def pass_of(self, dump: int) -> str | None:
        """The one pass that made all the changes of a dump, if the banners name it."""
        step = self.steps[dump]
        if step.title.moment == "after":
            return step.title.pass_name
        changed = [pair.after for pair in step.pairs if pair.after] or step.versions.values()
        passes = set(map(self.pass_that_made, changed))
        return passes.pop() if len(passes) == 1 else None

    def _earlier_sight(self, version: SymbolVersion) -> SymbolVersion | None:
        """Its last appearance. For a symbol that was added, that of the module which lacked it."""
        if version.before or not version.is_added:
            return version.before
        return self.version(version.path[:-1], version.dump - 1)

    def end_of_pass(self, dump: int) -> int:
        """The last dump of a pass that dumps function after function, and so is not done before."""
        seen, last = set(self.steps[dump].versions), dump
        while last + 1 < len(self.steps):
            step, following = self.steps[last], self.steps[last + 1]
            is_same_pass = step.title.pass_name and following.title[:2] == step.title[:2]
            if not (is_same_pass and seen.isdisjoint(following.versions)):
                break
            seen.update(following.versions)
            last += 1
        return last
