"""Compares two programs by running each function that changed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from mie_lsp.diff.compare import Change, compare
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.walk import ancestors, ops_in
from mie_lsp.semantics.functions import has_body
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.judging import Judge
from mie_lsp.validation.outcome import remembering_runner
from mie_lsp.validation.search import SEARCH_LIMITS, Search, search
from mie_lsp.validation.versions import FunctionPair, ProgramVersion, bodies_of, changed_functions


class RunComparison(NamedTuple):
    searches: Sequence[Search]
    others: Mapping[str, str]
    """The symbols with changes that cannot be run, and why."""

    @property
    def difference(self) -> Search | None:
        """The first that is certain."""
        return next((each for each in self.searches if each.is_different), None)

    @property
    def guesses(self) -> list[Search]:
        return [each for each in self.searches if each.witness and each.witness.doubt]

    @property
    def not_run(self) -> list[Search]:
        return [each for each in self.searches if each.obstacle and not each.judges]

    def as_json(self) -> dict[str, Any]:
        reasons = [(each.name, each.obstacle) for each in self.not_run]
        reasons += self.others.items()
        return {
            "runs": [each.as_json() for each in self.searches],
            "not_run": [{"symbol": name, "reason": reason} for name, reason in reasons],
        }


def compare_runs(
    before: Analysis,
    after: Analysis,
    limits: Limits = SEARCH_LIMITS,
    on_progress: Callable[[int, int], None] | None = None,
    changes: Sequence[Change] | None = None,
) -> RunComparison:
    """`on_progress` gets how many functions are done, of how many. `changes` spares a diff."""
    if changes is None:
        changes = compare(before.module, after.module).changes
    old, new = Program(before, has_effects=True), Program(after, has_effects=True)
    changed, others = changed_functions(changes)

    @cache
    def pair_of(earlier: Op, later: Op, body: int) -> FunctionPair:
        return FunctionPair(ProgramVersion(old, earlier, body), ProgramVersion(new, later, body))

    @cache
    def partners() -> list[tuple[Op, Op]]:
        earlier = {_path(op): op for ops in old.functions.values() for op in ops if has_body(op)}
        later = (op for ops in new.functions.values() for op in ops if has_body(op))
        same = [(earlier[_path(op)], op) for op in later if _path(op) in earlier]
        return list(dict.fromkeys([*changed, *same]))

    def callers_of(pair: FunctionPair) -> list[FunctionPair]:
        callee = pair.after.function
        return [pair_of(x, y, 0) for x, y in partners() if _calls(new, y, callee)]

    judge = Judge(partial(search, limits=limits), remembering_runner(limits), callers_of)
    searches = []
    for done, (earlier, later) in enumerate(changed):
        if on_progress:
            on_progress(done, len(changed))
        for body in bodies_of(earlier, later):
            searches += judge.judge(pair_of(earlier, later, body))
    return RunComparison(searches, others)


def _calls(program: Program, caller: Op, callee: Op) -> bool:
    calls = (op for op in ops_in(caller.regions) if op.callee == callee.symbol)
    return caller is not callee and any(program.find_callee(op) is callee for op in calls)


def _path(function: Op) -> tuple[str | None, ...]:
    return tuple(op.symbol for op in (function, *ancestors(function)))
