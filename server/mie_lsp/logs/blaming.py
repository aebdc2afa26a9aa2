"""Compares each changed function with its version before the pass, and keeps what that shows.

A certain difference names a culprit. A guess, or a function that cannot be run, makes a suspect and
opens a *stretch*: later versions are then compared with the one before it too. If they agree, the
stretch is cleared. If they differ, one of its dumps is at fault, and all are suspects.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from mie_lsp.diff.compare import compare
from mie_lsp.incremental.log.versions import SymbolPath, SymbolVersion
from mie_lsp.logs.functions import FunctionSite, LogFunctions
from mie_lsp.logs.history import History
from mie_lsp.logs.report import LogWitness, NotRun, RunSite
from mie_lsp.logs.steps import SitePair, callers_of
from mie_lsp.logs.verdict import Blame, blame_stretch
from mie_lsp.validation.judging import Judge
from mie_lsp.validation.outcome import Outcome, Runner
from mie_lsp.validation.search import Search, Witness, compare_on
from mie_lsp.validation.versions import FunctionPair

_LATEST_STARTS = 2
"""A stretch is tried from its first suspect, and from this many of its last."""


class _Step(NamedTuple):
    sites: SitePair
    dump: int
    suspect: Blame | None


class ResultChange(NamedTuple):
    blames: Sequence[Blame]
    """A culprit, or suspects."""
    witness: LogWitness


class Blamer:
    def __init__(
        self,
        history: History,
        functions: LogFunctions,
        search: Callable[[FunctionPair], Search],
        runner: Runner,
        entry: str | None = None,
    ) -> None:
        """`entry` is the function that the user asked for."""
        self._history, self._functions, self._model = history, functions, history.model
        self._runner = runner
        self._new_judge = partial(Judge, search, runner, self._callers_of, entry)
        self._judge = self._new_judge()
        self._sites: dict[FunctionPair, SitePair] = {}
        self._dumps = range(0)
        self._stretches: dict[tuple[SymbolPath, str, int], list[_Step]] = {}
        self._suspects: list[Blame] = []
        self._obstacles: dict[tuple[str, str], dict[int, None]] = defaultdict(dict)
        self.culprit: ResultChange | None = None
        self.uncertain_changes: list[ResultChange] = []
        self.suspect_witnesses: dict[Blame, LogWitness] = {}
        self.compared = self.runs = 0

    def start_pass(self, dumps: range) -> None:
        self._dumps, self._sites, self._judge = dumps, {}, self._new_judge()
        self._functions.release_memory()

    def suspects(self) -> list[Blame]:
        """Those in whose stretch the result changes come first."""
        changing = [each for change in self.uncertain_changes for each in change.blames]
        pending = (step.suspect for steps in self._stretches.values() for step in steps)
        return [*changing, *self._suspects, *filter(None, pending)]

    def not_run(self) -> list[NotRun]:
        return [NotRun(name, list(at), why) for (name, why), at in self._obstacles.items()]

    def skip(self, name: str, dump: int, reason: str) -> None:
        self._obstacles[name, reason][dump] = None
        doubt = f"{f'`{name}`' if name[0] == '@' else name} could not be run: {reason}"
        self._suspects.append(Blame(dump, self._model.pass_of(dump), doubt))

    def examine(self, sites: SitePair, unseen: Sequence[int] = ()) -> None:
        """`unseen` are dumps between the two that may have changed the function."""
        pair = self._pair(sites)
        if pair.before is pair.after:
            return
        for found in self._judge.judge(pair):
            self.compared += 1 if found.runs else 0
            self.runs += found.runs
            self._take(found, self._sites[found.pair], unseen)

    def _take(self, found: Search, sites: SitePair, unseen: Sequence[int]) -> None:
        blame = self._blame(found, sites)
        if found.obstacle:
            reason = found.summary() if found.judges else found.obstacle
            self._obstacles[found.name, reason][blame.dump] = None
        steps = self._take_stretch(found, sites)
        if found.is_different:
            self._suspects += filter(None, (each.suspect for each in steps))
            self._record(found, sites, blame, unseen)
            return
        suspect = None
        if found.doubt and found.witness:
            suspect = blame._replace(doubt=found.doubt, function=found.name)
            self.suspect_witnesses[suspect] = self._witness(found.name, found.witness, sites)
        elif found.doubt:
            suspect = blame._replace(doubt=f"`{found.name}` {found.doubt}")
        steps.append(_Step(sites, blame.dump, suspect))
        if found.has_new_contract:
            self._suspects += filter(None, (each.suspect for each in steps))
            return
        if suspect:
            self._try_stretch(steps)
        if any(each.suspect for each in steps):
            self._stretches[_key(found, sites)] = steps

    def _take_stretch(self, found: Search, sites: SitePair) -> list[_Step]:
        """The open one of this function. Of several with no name, it may be another's."""
        steps = self._stretches.pop((sites.before.holder.path, *_key(found, sites)[1:]), [])
        if steps and not found.pair.before.function.symbol:
            last = self._functions.version_at(steps[-1].sites.after)
            if compare(last.function, found.pair.before.function).changes:
                self._suspects += filter(None, (each.suspect for each in steps))
                return []
        return steps

    def _try_stretch(self, steps: list[_Step]) -> None:
        """It drops the steps that this settles."""
        starts = [index for index, each in enumerate(steps[:-1]) if each.suspect]
        after = steps[-1].sites.after
        for start in sorted({*starts[:1], *starts[-_LATEST_STARTS:]}, reverse=True):
            sites = SitePair(steps[start].sites.before, after)
            pair = self._pair(sites)
            if pair.before is not pair.after:
                found = self._new_judge().judge(pair)[0]
                if found.is_different:
                    dumps = [each.dump for each in steps[start:]]
                    self._record(found, sites, Blame(dumps[-1], None), dumps)
                    del steps[start:]
                    return
                if found.doubt or not found.runs:
                    continue
            del steps[start:]
            return

    def _record(self, found: Search, sites: SitePair, blame: Blame, others: Sequence[int]) -> None:
        """The behaviour certainly changes. The dump is certain only if there is no other."""
        assert found.witness
        model, earlier = self._model, self._functions.entered(sites.before)
        doubts = (dump for each in earlier for dump in model.doubts(each, sites.after.dump))
        stretch = sorted({*others, *doubts, blame.dump})
        witness = self._witness(found.name, found.witness, sites)
        if len(stretch) > 1:
            blames = blame_stretch(model, stretch, f"the result of `{found.name}` changes")
            self.uncertain_changes.append(ResultChange(blames, witness))
        elif unseen := self._first_seen_late(earlier, sites.after):
            doubt = f"the result changes, but the log does not show `{unseen}` before the pass"
            self.uncertain_changes.append(ResultChange([blame._replace(doubt=doubt)], witness))
        elif self.culprit is None or blame.dump < self.culprit.blames[0].dump:
            self.culprit = ResultChange([blame], witness)

    def _first_seen_late(self, earlier: Sequence[SymbolVersion], after: FunctionSite) -> str | None:
        """A callee that the earlier run took from after the pass, which may have changed it."""
        later = self._functions.entered(after)
        late = (each for each in earlier if each.dump >= self._dumps.start)
        return next((x.name for x in late if x.dump in self._dumps or x not in later), None)

    def _blame(self, found: Search, sites: SitePair) -> Blame:
        """Of the dumps of one pass, the first that shows the difference."""
        history, model = self._history, self._model
        changed = [
            each
            for each in self._functions.entered(sites.after)
            if each.dump in self._dumps and history.is_changed(each)
        ]
        dumps = sorted({each.dump for each in changed}) or [self._dumps.start]
        dump = sites.after.holder.dump if sites.after.holder.dump in dumps else dumps[0]
        if found.witness and len(dumps) > 1:
            dump = next((x for x in dumps if self._shows(found.witness, sites, x)), dumps[-1])
        passes = {model.pass_that_made(each) for each in changed if each.dump == dump}
        return Blame(dump, passes.pop() if len(passes) == 1 else model.pass_of(dump))

    def _shows(self, witness: Witness, sites: SitePair, dump: int) -> bool:
        site = sites.after if sites.after.holder.dump <= dump else sites.before
        pair = self._pair(SitePair(sites.before, site._replace(dump=dump)))
        found = compare_on(pair, witness.arguments, self._runner, counts_faults=True).witness
        return found is not None and (found.doubt is None or witness.doubt is not None)

    def _witness(self, name: str, witness: Witness, sites: SitePair) -> LogWitness:
        before = self._run_site(sites.before, witness.arguments, witness.before, witness)
        after = self._run_site(sites.after, witness.later_arguments, witness.after, witness)
        paths = {each.path for site in sites for each in self._functions.entered(site)}
        return LogWitness(name, witness.what, before, after, paths)

    def _run_site(
        self, site: FunctionSite, arguments: Sequence[str], outcome: Outcome, witness: Witness
    ) -> RunSite:
        """`run` takes its program from the dump that holds the row."""
        functions, name = self._functions, site.holder.name
        symbol = functions.version_at(site).function.symbol
        dump, row = site.holder.dump, functions.row_of(site)
        at_home = functions.version_at(site._replace(dump=dump))
        is_alone = symbol == name and len(self._model.named(name, site.dump)) == 1
        if is_alone and at_home is not functions.version_at(site):
            dump, row = site.dump, self._model.log.dumps[site.dump].row
        return RunSite(dump, row, symbol or "@", arguments, outcome, witness.needs_effects)

    def _pair(self, sites: SitePair) -> FunctionPair:
        pair = FunctionPair(*map(self._functions.version_at, sites))
        self._sites[pair] = sites
        return pair

    def _callers_of(self, pair: FunctionPair) -> list[FunctionPair]:
        return list(map(self._pair, callers_of(self._functions, self._sites[pair])))


def _key(found: Search, sites: SitePair) -> tuple[SymbolPath, str, int]:
    return sites.after.holder.path, found.name, sites.after.body
