"""Looks for an input on which two versions of a function disagree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mie_lsp.base.spelling import counted
from mie_lsp.semantics.arguments import BadCall
from mie_lsp.semantics.stops import LIMIT, Limits
from mie_lsp.semantics.values import size_of
from mie_lsp.validation.differences import RunDifference, difference
from mie_lsp.validation.exploring import Explorer
from mie_lsp.validation.inputs import Arguments, InputSpace
from mie_lsp.validation.outcome import FunctionRun, Outcome, Runner
from mie_lsp.validation.shrinking import shrunk
from mie_lsp.validation.versions import FunctionPair

SEARCH_LIMITS = Limits(steps=20_000_000)
"""All the runs of one function share the steps."""

_RUNS, _FEWEST_RUNS = 200, 8
FULL_EFFORT = 400_000
"""What the runs of one function may cost. A unit takes about a microsecond, but is counted and not
timed, so that every machine comes to the same verdict."""
_STEPS_PER_EFFORT = 4_000_000
"""A function whose runs are long gets its effort once for each so many steps of the limit."""
_SHORT_RUN = 2_000
_HEADROOM = 8
"""A run may take this many times the steps of another, before it is taken to have no end."""
_FEWEST_STEPS_FOR_NO_END = 100_000
_NO_END = RunDifference("the later version does not end", "may never end, where it did before")


class Witness(NamedTuple):
    """An input on which the versions differ."""

    arguments: Sequence[str]
    before: Outcome
    after: Outcome
    what: str
    doubt: str | None
    """None if the difference is certain."""
    later_arguments: Sequence[str]
    """The two versions may take different registers from outside."""
    needs_effects: bool

    def as_json(self) -> dict[str, Any]:
        outcomes = {"before": self.before.as_json(), "after": self.after.as_json()}
        return {"arguments": self.arguments, **outcomes}


@dataclass
class Search:
    pair: FunctionPair
    runs: int = 0
    """Those that the earlier version finished, and that were conclusive in the later."""
    inconclusive: int = 0
    """The others."""
    witness: Witness | None = None
    """A certain one, if there is any."""
    hindrance: str | None = None
    """Why the first of the inconclusive runs was so, or why there was no run at all."""
    judges: Sequence[str] = ()
    """The callers that were searched in its place."""
    has_new_contract: bool = False
    """Whether the later version is meant for other calls than the earlier."""

    @property
    def name(self) -> str:
        return self.pair.after.name

    @property
    def obstacle(self) -> str | None:
        """Why no run proved anything."""
        return None if self.runs or self.is_different else self.hindrance

    @property
    def is_different(self) -> bool:
        return self.witness is not None and self.witness.doubt is None

    @property
    def doubt(self) -> str | None:
        """Why the versions may differ, though that is not certain."""
        if self.witness:
            return self.witness.doubt
        return None if self.judges or not self.obstacle else f"could not be run: {self.obstacle}"

    def summary(self) -> str:
        if self.witness:
            return f"suspect: {self.witness.doubt}" if self.witness.doubt else "the results differ"
        if self.judges:
            return f"{self.obstacle}, so it is judged through {', '.join(self.judges)}"
        return self.doubt or f"no difference found in {counted(self.runs, 'run')}"

    def as_json(self) -> dict[str, Any]:
        witness = self.witness
        guess = {**witness.as_json(), "reason": witness.doubt} if witness else None
        return {
            "symbol": self.name,
            "runs": self.runs,
            "inconclusive": self.inconclusive,
            "difference": witness.as_json() if witness and self.is_different else None,
            "suspect": None if self.is_different else guess,
        }


def search(pair: FunctionPair, limits: Limits, effort: int = FULL_EFFORT) -> Search:
    """An input on which the earlier version faults proves nothing: that code may be dead."""
    return _Searcher(pair, limits, effort).search()


def compare_on(
    pair: FunctionPair, texts: Sequence[str], runner: Runner, counts_faults: bool
) -> Search:
    """For one input. With `counts_faults`, a fault that goes away is a difference too."""
    space = InputSpace(pair)
    arguments: Arguments = tuple(texts)
    if len(texts) < space.parameters or len(texts) > len(space.shapes):
        return Search(pair, inconclusive=1, hindrance="it takes other arguments")
    if len(texts) < len(space.shapes):
        arguments += next(Explorer(pair, space).inputs())[len(texts) :]
    try:
        before, after = (runner(each, space.texts(arguments, each)) for each in pair)
    except BadCall as error:
        return Search(pair, inconclusive=1, hindrance=str(error))
    for run in (before, after):
        if run.stop and not (run.is_conclusive and (counts_faults or run is after)):
            return Search(pair, inconclusive=1, hindrance=run.stop.message)
    found = difference(before, after)
    return Search(pair, 1, witness=found and _witness(before, after, found))


class _Trial(NamedTuple):
    arguments: Arguments
    runs: Sequence[FunctionRun] = ()
    difference: RunDifference | None = None
    obstacle: str | None = None

    @property
    def is_certain(self) -> bool:
        return self.difference is not None and self.difference.doubt is None


class _Searcher:
    def __init__(self, pair: FunctionPair, limits: Limits, effort: int) -> None:
        self._pair, self._limits, self._space = pair, limits, InputSpace(pair)
        self._effort, self._cost, self._steps = effort, 0, 0
        self._utmost = max(effort, effort * limits.steps // _STEPS_PER_EFFORT)
        """The cost up to which it goes on for the first few runs."""
        self._allowed = _SHORT_RUN
        """The steps that a run of the earlier version may take."""
        self._has_seen_no_end = False
        memory = (shape for shape in self._space.shapes if shape.is_memory)
        self._elements = sum(size_of(tuple(n or 1 for n in each.sizes)) for each in memory)

    def search(self) -> Search:
        result, found = Search(self._pair), None
        for trial in self._trials(result):
            if trial.obstacle:
                result.inconclusive += 1
                result.hindrance = result.hindrance or trial.obstacle
            else:
                result.runs += 1
            if trial.is_certain or (trial.difference and not found):
                found = trial
            if trial.is_certain:
                break
        if found:
            found = self._shrunk(found)
            assert found.difference
            result.witness = _witness(found.runs[0], found.runs[1], found.difference)
        return result

    def _trials(self, result: Search) -> Iterator[_Trial]:
        explorer = Explorer(self._pair, self._space)
        for count, arguments in enumerate(explorer.inputs()):
            effort = self._effort if result.runs >= _FEWEST_RUNS else self._utmost
            if result.runs >= _RUNS or self._cost >= effort or self._steps >= self._limits.steps:
                return
            trial = self._try(arguments, self._allowed)
            if count < _FEWEST_RUNS:
                trial = self._prolonged(trial, self._effort if result.runs else self._utmost)
            explorer.learn(arguments, trial.runs)
            yield trial

    def _prolonged(self, trial: _Trial, effort: int) -> _Trial:
        """The first inputs are small, so a long run on one is the function's usual length."""
        steps = self._allowed
        while trial.runs and trial.runs[0].is_cut_off and not trial.difference:
            cost = _HEADROOM * sum(_cost_of(each, 0) for each in trial.runs)
            if self._cost + cost > effort or steps >= self._limits.steps:
                break
            steps *= _HEADROOM
            trial = self._try(trial.arguments, steps)
        return trial

    def _try(self, arguments: Arguments, allowed: int) -> _Trial:
        try:
            before = self._run(0, arguments, allowed)
            if before.stop and (before.has_fault or not before.calls):
                return _Trial(arguments, [before], obstacle=_obstacle(before))
            steps = before.machine.steps
            after = self._run(1, arguments, allowed if before.stop else self._allow_for(steps))
        except BadCall as error:
            return _Trial(arguments, obstacle=str(error))
        found = difference(before, after)
        if after.stop and after.stop.code == LIMIT and after.machine.steps > steps * _HEADROOM:
            self._has_seen_no_end = True
            found = found or (None if before.stop else _NO_END)
        obstacle = _obstacle(before) or (None if after.is_conclusive else _obstacle(after))
        return _Trial(arguments, [before, after], found, obstacle)

    def _allow_for(self, steps: int) -> int:
        """The earlier version has ended after that many. Gives what the later one may take."""
        if steps > self._allowed:
            self._allowed = 2 * steps
        allowed = max(_SHORT_RUN, steps * _HEADROOM)
        if self._has_seen_no_end:
            return allowed
        return max(_FEWEST_STEPS_FOR_NO_END, allowed * _HEADROOM)

    def _run(self, side: int, arguments: Arguments, steps: int) -> FunctionRun:
        version = self._pair[side]
        limits = self._limits._replace(steps=min(steps, self._limits.steps))
        run = FunctionRun(version, self._space.texts(arguments, version), limits)
        self._steps += run.machine.steps + self._elements
        self._cost += _cost_of(run, self._elements)
        return run

    def _shrunk(self, trial: _Trial) -> _Trial:
        """It keeps to one kind of difference, so that a wrong value does not become a fault."""
        best, budget = trial, self._cost + max(self._effort, self._cost)

        def still_shows(arguments: Arguments) -> bool:
            nonlocal best
            other = self._try(arguments, self._allowed) if self._cost < budget else None
            if other is None or _kind(other) != _kind(trial):
                return False
            best = other
            return True

        shrunk(trial.arguments, self._space.shapes, still_shows)
        return best


def _obstacle(run: FunctionRun) -> str | None:
    if run.stop and run.has_fault:
        return f"the earlier version stops: {run.stop.message}"
    return run.stop.message if run.stop else None


def _cost_of(run: FunctionRun, elements: int) -> int:
    """Following guesses makes a step many times slower."""
    steps = run.machine.steps
    running = steps * 4 if run.machine.guesses.is_active else steps // 3
    return 80 + running + elements // 4 + 3 * sum(map(len, run.texts)) + 25 * len(run.effects)


def _kind(trial: _Trial) -> tuple[str | None, bool] | None:
    return trial.difference and (trial.difference.doubt, trial.runs[1].stop is None)


def _witness(before: FunctionRun, after: FunctionRun, found: RunDifference) -> Witness:
    outcomes = before.outcome(), after.outcome()
    needs_effects = before.needs_effects or after.needs_effects
    return Witness(before.texts, *outcomes, *found, after.texts, needs_effects)
