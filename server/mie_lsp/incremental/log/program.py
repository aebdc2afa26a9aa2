"""The model's answers as ops. Only asking for an op loads its dump."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from mie_lsp.analysis.symbols import find_certain, table_naming, tables_around
from mie_lsp.incremental.log.model import LogModel, Lookup
from mie_lsp.ir.log import LogChunk
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.walk import chunk_of, locate


class ProgramAfter:
    """For running the program after one dump."""

    def __init__(self, model: LogModel, dump: int) -> None:
        self.model, self.dump = model, dump
        self.asked: set[tuple[Lookup, str]] = set()
        """The callees that were looked up. A run is the same for as long as they mean the same."""

    def names(self) -> list[str]:
        return [each.name for each in self.model.versions(self.dump) if each.item.signature]

    def functions_named(self, name: str) -> list[Op]:
        """The dump's own, else the program's, else the first that a later dump shows."""
        model, log = self.model, self.model.log
        rows = [
            chunk.rows_of(item).start
            for chunk in log.dumps[self.dump].chunks
            for item in chunk.top.symbols()
            if item.name == name
        ]
        later = (model.next_version(path, self.dump) for path in model.paths.get(name, ()))
        versions = model.named(name, self.dump) or list(filter(None, later))
        rows = rows or sorted(each.rows.start for each in versions)
        return [op for row in rows if (op := locate(log, row)[2])]

    def callee_of(self, call: Op, name: str) -> Op | None:
        model, chunk = self.model, chunk_of(call.region)
        assert isinstance(chunk, LogChunk)
        caller = model.version_at(chunk, call.row)
        if caller is None or chunk not in model.lookups:
            return find_certain(call.region, name)
        lookup = model.lookups[chunk]._replace(scope=caller.scope)
        self.asked.add((lookup, name))
        own = (table for table in tables_around(call.region) if table is not chunk.other_dumps())
        if table := table_naming(own, name):
            local = table.defined.get(name)
            home = model.version_at(chunk, local.row) if local else None
            # Only an item can have been replaced without its caller.
            if not (local and home and home.item.name and home.rows.start == local.row):
                return local
        found = model.resolve(lookup, name, self.dump)
        return found.op() if found and found.item.is_certain else None


class OtherDumps(Mapping[str, Op]):
    """The symbols that a chunk takes from other dumps."""

    def __init__(self, get_model: Callable[[], LogModel], chunk: LogChunk) -> None:
        self._get_model, self._chunk = get_model, chunk

    def __contains__(self, name: object) -> bool:
        found = self._get_model().outside(self._chunk, name) if isinstance(name, str) else None
        return found is not None and found.item.is_certain

    def __getitem__(self, name: str) -> Op:
        found = self._get_model().outside(self._chunk, name)
        if found is None or not found.item.is_certain:
            raise KeyError(name)
        return found.op()

    def __iter__(self) -> Iterator[str]:
        names = self._get_model().paths
        return (name for name in names if name[0] == "@" and "#" not in name and name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def chunks_sharing(model: LogModel, chunk: LogChunk, name: str) -> list[LogChunk]:
    """The chunk that defines what the name means in this one, and all that take it from there."""

    def home_of(each: LogChunk) -> LogChunk:
        found = None if any(x.name == name for x in each.items) else model.outside(each, name)
        return found.chunk if found else each

    home = home_of(chunk)
    takers = (each for each in model.log.log_chunks if each is not home and home_of(each) is home)
    return [home, *(each for each in takers if name[1:] in "".join(each.lines))]
