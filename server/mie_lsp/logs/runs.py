"""Runs one function as it stands after each dump of a log."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.spelling import did_you_mean, nearest
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.incremental.log.digest import items_in
from mie_lsp.incremental.log.symbols import Appearance, LogSymbols
from mie_lsp.ir.log import Dump
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.walk import chunk_of
from mie_lsp.semantics.arguments import BadCall
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.outcome import Outcome, inconclusive, outcome_of


class Culprit(NamedTuple):
    dump: int
    witness: int
    """The last dump before it whose run was conclusive."""


def outcomes_by_dump(
    analysis: Analysis, name: str, texts: Sequence[str], limits: Limits
) -> Iterator[Outcome]:
    """Raises `BadCall` if no dump has the function, or its first version refuses the arguments."""
    assert analysis.log
    symbols, name = analysis.log.symbols, "@" + name.removeprefix("@")
    if name not in symbols.by_name:
        raise BadCall(f"no dump has `{name}`{did_you_mean(nearest(name, symbols.by_name))}")
    outcome: Outcome | None = None
    used: dict[str, Sequence[str] | None] = {}
    for dump in analysis.log.module.dumps:
        program = _ProgramAfter(analysis, symbols, dump)
        found = program.version_of(name)
        is_whole = any(chunk.has_module for chunk in dump.chunks)
        first_row = dump.row if is_whole else 0
        if found is None or not first_row <= found.chunk.offset < dump.rows.stop:
            yield inconclusive(f"`{name}` is not there")
            continue
        # Most dumps leave alone all that the run enters, and so need not even be loaded.
        if outcome is None or any(program.text_of(each) != text for each, text in used.items()):
            try:
                outcome = outcome_of(program, _op_of(found), texts, limits)
            except BadCall as error:
                if outcome is None:
                    raise
                outcome = inconclusive(error)
            used = {each: program.text_of(each) for each in (name, *program.callees)}
            analysis.release_memory()
        yield outcome


def first_change(outcomes: Sequence[Outcome]) -> Culprit | None:
    witness = None
    for dump, outcome in enumerate(outcomes):
        if witness is not None and outcome.differs_from(outcomes[witness]):
            return Culprit(dump, witness)
        witness = dump if outcome.is_conclusive else witness
    return None


class _ProgramAfter(Program):
    """A dump may hold only a callee, so a function of an earlier dump calls the latest version."""

    def __init__(self, analysis: Analysis, symbols: LogSymbols, dump: Dump) -> None:
        super().__init__(analysis)
        self._symbols, self._dump = symbols, dump
        self.callees: set[str] = set()

    def version_of(self, name: str) -> Appearance | None:
        own = self._in_dump(name)
        return own[0] if own else self._symbols.outside(self._dump.chunks[0], name)

    def text_of(self, name: str) -> Sequence[str] | None:
        """Of every function of that name: each module of a dump may have one."""
        found = self.version_of(name)
        if found is None:
            return None
        items = (item for item in found.chunk.items if item.name == name)
        return [
            line for item in items for line in found.chunk.lines[item.rows.start : item.rows.stop]
        ]

    def find_callee(self, call: Op) -> Op | None:
        if call.callee is None:
            return None
        self.callees.add(call.callee)
        found = self.version_of(call.callee)
        if found is None or found.chunk is chunk_of(call.region):
            return super().find_callee(call)
        return _op_of(found)

    def _in_dump(self, name: str) -> list[Appearance]:
        chunks = self._dump.chunks
        return [each for each in self._symbols.by_name.get(name, ()) if each.chunk in chunks]


def _op_of(found: Appearance) -> Op:
    return next(op for item, op in items_in(found.chunk) if item == found.item)
