"""Says in a few words what a dump or a function changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from mie_lsp.base.spelling import counted, shortened
from mie_lsp.incremental.log.versions import TOP_LEVEL
from mie_lsp.logs.history import History, Note
from mie_lsp.logs.report import Report
from mie_lsp.logs.verdict import Blame

NO_CHANGE = "no change"

_KINDS = ("changed", "added", "removed", "moved")
_MOST_NAMES = 3


def describe_dump(history: History, dump: int) -> str:
    step = history.steps[dump]
    skipped = [f"not compared: {reason}" for reason in step.skipped]
    if not step.versions:
        return "; ".join(skipped) or (NO_CHANGE if step.title.is_omitted else "no IR")
    if step.is_all_new:
        names = [each.name for each in step.versions.values() if each.item.name]
        return "; ".join([f"first dump of {_names(names or [TOP_LEVEL])}", *skipped])
    notes = history.notes(dump)
    return "; ".join([describe(notes), *skipped] if notes or not skipped else skipped)


def describe_blame(history: History, blame: Blame) -> str:
    """The dump, and the pass too unless the dump's title names it."""
    title = history.title(blame.dump)
    if blame.pass_name is None:
        return f"{title}, by a pass that the log does not name"
    is_named = history.steps[blame.dump].title.moment == "after"
    return title if is_named else f"{title}, by the pass before it, {blame.pass_name}"


def describe_gaps(history: History, report: Report) -> Iterator[str]:
    """What could not be run, and why."""
    skipped: dict[str, list[int]] = {}
    for dump, step in enumerate(history.steps):
        for reason in step.skipped:
            skipped.setdefault(reason, []).append(dump)
    for reason, dumps in skipped.items():
        yield f"not run: {_dumps(dumps)}: {reason}"
    for name, at, reason in report.not_run:
        yield f"not run: {name} in {_dumps(at)}: {reason}"
    if history.steps[-1].title.moment == "before" and not report.change:
        yield "the last dump is a `Before` dump, so the last pass is not judged"


def describe_no_change(report: Report) -> str:
    runs = f"{counted(report.runs, 'run')} of {counted(report.compared, 'changed function')}"
    if report.outcomes:
        runs = counted(sum(each.is_conclusive for each in report.outcomes), "conclusive run")
    return f"no {'certain ' if report.verdict.suspects else ''}change of the result found in {runs}"


def describe_errors(history: History, dump: int) -> str:
    """Empty if it has none."""
    errors = history.errors
    if dump == history.first_with_errors:
        return "first dump with errors"
    return counted(errors[dump], "error") if errors[dump] else ""


def describe(notes: Sequence[Note]) -> str:
    """As in `2 ops changed, 1 block removed in @gcd; @old removed`."""
    amounts: Counter[tuple[str, str]] = Counter()
    for note in notes:
        if note.noun:
            amounts[note.kind, note.noun] += note.amount
    ordered = sorted(amounts, key=lambda each: (_KINDS.index(each[0]), each[1] != "op"))
    inside = ", ".join(f"{counted(amounts[kind, noun], noun)} {kind}" for kind, noun in ordered)
    parts = [f"{inside} in {_names([n.symbol for n in notes if n.noun])}"] if inside else []
    for kind in _KINDS:
        if whole := [note.symbol for note in notes if not note.noun and note.kind == kind]:
            parts.append(f"{_names(whole)} {kind}")
    return "; ".join(parts) or NO_CHANGE


def _dumps(dumps: Sequence[int]) -> str:
    *others, last = (str(each + 1) for each in dumps)
    if len(others) > _MOST_NAMES:
        return f"{len(dumps)} dumps from {others[0]} to {last}"
    return f"dumps {', '.join(others)} and {last}" if others else f"dump {last}"


def _names(names: Sequence[str]) -> str:
    *others, last = (shortened(name) for name in dict.fromkeys(names))
    if len(others) >= _MOST_NAMES:
        return counted(len(others) + 1, "symbol")
    return f"{', '.join(others)} and {last}" if others else last
