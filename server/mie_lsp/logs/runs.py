"""Runs one function as it stands after each dump of a log."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.spelling import did_you_mean, nearest
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.incremental.log.model import LogModel, Lookup
from mie_lsp.incremental.log.program import ProgramAfter
from mie_lsp.incremental.log.versions import SymbolVersion
from mie_lsp.semantics.arguments import BadCall
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.outcome import Outcome, inconclusive, outcome_of


class DumpRun(NamedTuple):
    outcome: Outcome
    versions: Sequence[SymbolVersion] = ()
    """The function and the callees that the run may enter."""
    is_new: bool = False
    """Whether the dump changed any of them, or may have."""


def runs_by_dump(
    analysis: Analysis, name: str, texts: Sequence[str], limits: Limits
) -> Iterator[DumpRun]:
    """Raises `BadCall` if no dump has the function, or its first version refuses the arguments."""
    assert analysis.log
    model, name = analysis.log.model(), "@" + name.removeprefix("@")
    if name not in model.paths and name not in model.unplaced_names:
        names = [each for each in model.paths if each.startswith("@")]
        raise BadCall(f"no dump has `{name}`{did_you_mean(nearest(name, names))}")
    outcome: Outcome | None = None
    callees: list[tuple[Lookup, str]] = []
    used: list[SymbolVersion | None] = []
    for dump, function in enumerate(_followed(model, name)):
        if function is None:
            reasons = model.steps[dump].skipped or [f"`{name}` is not there"]
            yield DumpRun(inconclusive(reasons[0]), is_new=bool(used))
            used = []
            continue
        now = [function, *(model.resolve(*each, dump) for each in callees)]
        # Most dumps leave alone all that the run enters, and so need not even be loaded.
        is_new = len(now) != len(used) or not all(map(_is_same, now, used))
        if outcome is None or is_new:
            program = ProgramAfter(model, dump)
            try:
                outcome = outcome_of(Program(analysis, program), function.op(), texts, limits)
            except BadCall as error:
                if outcome is None:
                    raise
                outcome = inconclusive(error)
            callees = list(program.asked)
            now = [function, *(model.resolve(*each, dump) for each in callees)]
            analysis.release_memory()
        used, versions = now, list(filter(None, now))
        doubts = [doubt for each in versions if (doubt := model.last_doubt(each, dump)) is not None]
        if doubts:
            reason = _reason_for_doubt(model, max(doubts), dump)
            yield DumpRun(inconclusive(reason), versions, is_new or dump in doubts)
        else:
            yield DumpRun(outcome, versions, is_new)


def _followed(model: LogModel, name: str) -> Iterator[SymbolVersion | None]:
    """For each dump, the first function of that name, in whichever module it is by then.

    Once it is gone, a namesake that was there beside it does not take its place.
    """
    last: SymbolVersion | None = None
    namesakes: list[SymbolVersion] = []
    for dump in range(len(model.steps)):
        named = model.named(name, dump)
        if last is None:
            found = named[0] if named else None
        elif len(named) == len(namesakes) == 1:
            found = named[0]
        else:
            found = model.version(last.path, dump)
        if found:
            last, namesakes = found, named
        yield found


def _is_same(one: SymbolVersion | None, other: SymbolVersion | None) -> bool:
    return one is other or bool(one and other and one.has_text_of(other))


def _reason_for_doubt(model: LogModel, doubt: int, dump: int) -> str:
    if doubt < dump:
        return f"dump {doubt + 1} may have changed it"
    return next(iter(model.steps[dump].skipped), "no IR")
