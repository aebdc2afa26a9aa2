"""Finds the pass at fault in a log: by the errors that it adds, and by running what it changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from mie_lsp.logs.blaming import Blamer, ResultChange
from mie_lsp.logs.functions import FunctionSite, LogFunctions
from mie_lsp.logs.history import History
from mie_lsp.logs.report import Report
from mie_lsp.logs.runs import followed, outcomes_by_dump, symbol_in
from mie_lsp.logs.steps import SitePair, changed_sites, passes_of
from mie_lsp.logs.verdict import Verdict, blame_errors
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.outcome import Outcome, remembering_runner
from mie_lsp.validation.search import FULL_EFFORT, SEARCH_LIMITS, Search, compare_on, search
from mie_lsp.validation.versions import FunctionPair

_EFFORT_PER_LOG, _EFFORT_PER_LINE, _LEAST_EFFORT = 2_000_000, 22, 15_000
"""The changed functions share an effort that grows with the log, as the time to read it does."""


def find_fault(
    history: History,
    call: Sequence[str] = (),
    limits: Limits = SEARCH_LIMITS,
    on_progress: Callable[[int, int], None] | None = None,
) -> Report:
    """`call` is empty, or one function, or that with its arguments.

    Raises `BadCall` for a wrong one. `on_progress` gets how many dumps are done, of how many.
    """
    errors = list(blame_errors(history.model, history.located_errors))
    broken = Verdict.of(errors).culprit
    finder = _Finder(history, limits, on_progress)
    name = symbol_in(history.model, call[0]) if call else None
    outcomes: list[Outcome] = []
    if name and call[1:]:
        blamer, outcomes = finder.run_function(name, call[1:])
    else:
        end = broken.dump + 1 if broken else len(history.steps)
        blamer = finder.search_function(name, end) if name else finder.search_all(end)
        blamer.culprit = blamer.culprit and finder.earliest(blamer.culprit)
    change = blamer.culprit or next(iter(blamer.uncertain_changes), None)
    if name and not call[1:]:
        outcomes = finder.outcomes_to_show(name, change)
    blames, witness = change or ((), None)
    verdict = Verdict.of([*blames, *blamer.suspects(), *errors])
    guessed = (blamer.suspect_witnesses.get(each) for each in verdict.suspects)
    return Report(
        verdict,
        blames,
        witness,
        next(filter(None, guessed), None),
        blamer.not_run(),
        blamer.compared,
        blamer.runs,
        outcomes,
    )


class _Finder:
    def __init__(
        self, history: History, limits: Limits, on_progress: Callable[[int, int], None] | None
    ) -> None:
        self._history, self._model, self._limits = history, history.model, limits
        self._functions = LogFunctions(history.document.analysis)
        self._runner, self._on_progress = remembering_runner(limits), on_progress

    def search_all(self, end: int) -> Blamer:
        blamer = self._blamer()
        for dumps in self._passes(blamer, end):
            for dump in range(dumps.start, min(dumps.stop, end)):
                self._report_progress(dump)
                # A callee's witness is nearer to the fault than its caller's.
                pairs = self._model.steps[dump].pairs
                for pair in sorted(pairs, key=lambda each: len(each.latest.mentions())):
                    if blamer.culprit and blamer.culprit.blames[0].dump <= dump:
                        return blamer
                    sites, others = changed_sites(self._history, self._functions, pair, dumps)
                    for each in sites:
                        blamer.examine(each)
                    for name, reason in others.items():
                        blamer.skip(name, dump, reason)
            if blamer.culprit:
                break
        return blamer

    def search_function(self, name: str, end: int) -> Blamer:
        blamer = self._blamer(name)
        for _ in self._follow(blamer, name, end):
            if blamer.culprit:
                break
        return blamer

    def run_function(self, name: str, texts: Sequence[str]) -> tuple[Blamer, list[Outcome]]:
        """The table is filled along the way, so that each version runs once."""
        blamer, outcomes = self._blamer(name, texts, counts_faults=True), list[Outcome]()
        table = outcomes_by_dump(self._functions, name, texts, self._runner)
        for dumps in self._follow(blamer, name, len(self._model.steps)):
            outcomes += islice(table, len(dumps))
        return blamer, outcomes

    def earliest(self, culprit: ResultChange) -> ResultChange:
        """The witness may show a fault in an earlier dump, which the search there missed."""
        name, before = culprit.witness.name, culprit.witness.before
        if len(self._model.paths.get(name, ())) != 1:
            return culprit
        self._on_progress = None
        blamer = self._blamer(name, before.arguments, is_asked_for=False)
        for _ in self._follow(blamer, name, before.dump + 1):
            if blamer.culprit:
                return blamer.culprit
        return culprit

    def outcomes_to_show(self, name: str, change: ResultChange | None) -> list[Outcome]:
        """On the witness, or on no arguments if the function takes none."""
        first = next(filter(None, followed(self._model, name)), None)
        if change and change.witness.name == name:
            texts = change.witness.before.arguments
        elif first and first.item.parameters:
            return []
        else:
            texts = ()
        return list(outcomes_by_dump(self._functions, name, texts, self._runner, is_strict=False))

    def _blamer(
        self,
        name: str | None = None,
        texts: Sequence[str] | None = None,
        counts_faults: bool = False,
        is_asked_for: bool = True,
    ) -> Blamer:
        effort = self._effort(name)

        def search_or_run(pair: FunctionPair) -> Search:
            if texts is None or pair.after.name != name:
                return search(pair, self._limits, effort)
            return compare_on(pair, texts, self._runner, counts_faults)

        entry = name if is_asked_for else None
        return Blamer(self._history, self._functions, search_or_run, self._runner, entry)

    def _effort(self, name: str | None) -> int:
        """For each change of a function, or of the one with that name."""
        pairs = (pair for step in self._model.steps for pair in step.pairs)
        changes = sum(
            name in (None, x.latest.name) and bool(self._history.notes_of(x)) for x in pairs
        )
        total = _EFFORT_PER_LOG + _EFFORT_PER_LINE * len(self._model.log.text.lines)
        return min(FULL_EFFORT, max(_LEAST_EFFORT, total // max(changes, 1)))

    def _follow(self, blamer: Blamer, name: str, end: int) -> Iterator[range]:
        """Examines one function where a pass changes what it may enter. Gives each pass."""
        versions = followed(self._model, name)
        last: FunctionSite | None = None
        absences: list[int] = []
        for dumps in self._passes(blamer, end):
            self._report_progress(dumps.start)
            *_, version = islice(versions, len(dumps))
            if version is None:
                absences = absences or [dumps.start] if last else []
            else:
                site = FunctionSite(version, dumps[-1])
                if last and not blamer.culprit and (absences or self._is_touched(last, dumps)):
                    blamer.examine(SitePair(last, site), absences)
                last, absences = site, []
            yield dumps

    def _is_touched(self, site: FunctionSite, dumps: range) -> bool:
        names = {site.holder.name, *self._functions.callee_names(site)}
        return any(
            (pair.latest.name in names or pair.latest.item.has_names)
            and self._history.notes_of(pair)
            for dump in dumps
            for pair in self._model.steps[dump].pairs
        )

    def _passes(self, blamer: Blamer, end: int) -> Iterator[range]:
        for dumps in passes_of(self._model):
            if dumps.start >= end:
                return
            blamer.start_pass(dumps)
            yield dumps

    def _report_progress(self, dump: int) -> None:
        if self._on_progress:
            self._on_progress(dump, len(self._model.steps))
