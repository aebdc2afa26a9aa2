"""The functions of a log, ready to run as they stand after a dump.

Loading a dump costs as much as checking all of it. So a function that takes nothing from outside is
read by itself, and so is each callee. One that no pass has touched is not read again.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.analysis.symbols import find_certain
from mie_lsp.checks.finding import Finding
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.incremental.log.digest import findings_by_code
from mie_lsp.incremental.log.model import LogModel, Lookup
from mie_lsp.incremental.log.program import ProgramAfter
from mie_lsp.incremental.log.versions import SymbolPath, SymbolVersion
from mie_lsp.ir.log import LogChunk
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.ir.walk import chunk_of, locate, ops_in
from mie_lsp.semantics.program import Program
from mie_lsp.validation.versions import ProgramVersion

_EXCERPTS_KEPT = 512
_VERSIONS_KEPT = 4
"""Of each function."""


class FunctionSite(NamedTuple):
    """A function in the program after a dump."""

    holder: SymbolVersion
    """The function itself, or the symbol or module around one that has no name."""
    dump: int
    offset: int = 0
    """Of its row, from the holder's first."""
    body: int = 0


class _Text(NamedTuple):
    """Of a function. It compares by what is written, whichever dump has it."""

    path: SymbolPath
    lines: tuple[str, ...]


class _Excerpt(NamedTuple):
    op: Op
    findings: dict[str, list[Finding]]


class _ExcerptProgram(ProgramAfter):
    """It stands for the analysis too, which knows nothing of the excerpts' errors."""

    def __init__(self, functions: LogFunctions, dump: int) -> None:
        super().__init__(functions.model, dump)
        self._functions, self.module = functions, functions.analysis.module
        self._read: dict[SymbolVersion, Op] = {}
        self._homes: dict[Region, tuple[SymbolVersion, _Excerpt]] = {}

    def op_of(self, version: SymbolVersion) -> Op:
        if not _stands_alone(version):
            return version.op()
        if version not in self._read:
            excerpt = self._functions.excerpt(version)
            self._read[version] = excerpt.op
            self._homes[chunk_of(excerpt.op.region)] = version, excerpt
        return self._read[version]

    def functions_named(self, name: str) -> list[Op]:
        model = self.model
        later = (model.next_version(path, self.dump) for path in model.paths.get(name, ()))
        unseen = [each for each in later if each and not each.is_added]
        return list(map(self.op_of, model.named(name, self.dump) or unseen))

    def callee_of(self, call: Op, name: str) -> Op | None:
        chunk = chunk_of(call.region)
        if isinstance(chunk, LogChunk):
            return super().callee_of(call, name)
        caller, _ = self._homes[chunk]
        lookup = self.model.lookups.get(caller.chunk)
        if (local := find_certain(call.region, name)) or lookup is None:
            return local
        lookup = lookup._replace(scope=caller.scope)
        self.asked.add((lookup, name))
        found = self.model.resolve(lookup, name, self.dump)
        return self.op_of(found) if found and found.item.is_certain else None

    def findings(self, code: str, chunk: Region | None = None) -> Iterator[Finding]:
        if chunk in self._homes:
            return iter(self._homes[chunk][1].findings.get(code, ()))
        return self._functions.analysis.findings(code, chunk)

    def symbol_ops(self, chunk: Region | None = None) -> Iterator[Op]:
        return self._functions.analysis.symbol_ops(chunk)

    def program_at(self, row: int) -> ProgramAfter | None:
        return self._functions.analysis.program_at(row)


class _Prepared(NamedTuple):
    version: ProgramVersion
    symbols: _ExcerptProgram
    callees: Sequence[tuple[Lookup, str]]
    entered: list[SymbolVersion | None]
    """The holder, and what each of the callees was."""
    first_row: int
    """Of the holder, as the version's ops count."""


class LogFunctions:
    def __init__(self, analysis: Analysis) -> None:
        assert analysis.log
        self.analysis, self._log = analysis, analysis.log
        self.model: LogModel = self._log.model()
        self._prepared: dict[tuple[SymbolPath, int, int], deque[_Prepared]] = {}
        self._excerpts: dict[_Text, _Excerpt] = {}

    def version_at(self, site: FunctionSite) -> ProgramVersion:
        """It is the same object for as long as nothing that it may enter has changed."""
        return self._prepare(site).version

    def entered(self, site: FunctionSite) -> list[SymbolVersion]:
        """The holder, and the callees at any depth."""
        return list(filter(None, self._resolve(site, self._prepare(site).callees)))

    def callee_names(self, site: FunctionSite) -> set[str]:
        return {name for _, name in self._prepare(site).callees}

    def row_of(self, site: FunctionSite) -> int:
        prepared = self._prepare(site)
        return site.holder.rows.start + prepared.version.row - prepared.first_row

    def release_memory(self) -> None:
        """No version may be used after it."""
        revision = self.analysis.revision
        self.analysis.release_memory()
        if revision != self.analysis.revision:
            self._prepared.clear()

    def excerpt(self, version: SymbolVersion) -> _Excerpt:
        text = _Text(version.path, tuple(line.strip() for line in version.lines))
        found = self._excerpts.pop(text, None)
        if found is None:
            analysis = self._log.analysed_excerpt(version.lines, version.rows.start)
            found = _Excerpt(analysis.module.chunks[0].blocks[0].ops[0], findings_by_code(analysis))
        self._excerpts[text] = found
        if len(self._excerpts) > _EXCERPTS_KEPT:
            del self._excerpts[next(iter(self._excerpts))]
        return found

    def _prepare(self, site: FunctionSite) -> _Prepared:
        key = site.holder.path, site.offset, site.body
        kept = self._prepared.setdefault(key, deque(maxlen=_VERSIONS_KEPT))
        for each in kept:
            now = self._resolve(site, each.callees)
            if all(map(_is_same, now, each.entered)) and (
                now[0] is each.entered[0] or not site.offset
            ):
                each.symbols.dump = site.dump
                return each
        symbols = _ExcerptProgram(self, site.dump)
        function, first_row = self._function(site, symbols)
        version = ProgramVersion(Program(symbols, symbols, has_effects=True), function, site.body)
        # That asks for every callee.
        version.program.reachable_from(function)
        callees = list(symbols.asked)
        kept.appendleft(
            _Prepared(version, symbols, callees, self._resolve(site, callees), first_row)
        )
        return kept[0]

    def _function(self, site: FunctionSite, symbols: _ExcerptProgram) -> tuple[Op, int]:
        if _stands_alone(site.holder):
            outer = symbols.op_of(site.holder)
            ops = (outer, *ops_in(outer.regions)) if site.offset else (outer,)
            return next(op for op in ops if op.row == outer.row + site.offset), outer.row
        first_row = site.holder.rows.start
        _, _, function = locate(self.model.log, first_row + site.offset)
        assert function
        return function, first_row

    def _resolve(
        self, site: FunctionSite, callees: Sequence[tuple[Lookup, str]]
    ) -> list[SymbolVersion | None]:
        return [site.holder, *(self.model.resolve(*each, site.dump) for each in callees)]


def _stands_alone(version: SymbolVersion) -> bool:
    return version.item.is_isolated and version.item.inner is None


def _is_same(one: SymbolVersion | None, other: SymbolVersion | None) -> bool:
    if one is other or not (one and other):
        return one is other
    return _stands_alone(one) and one.path == other.path and one.has_text_of(other)
