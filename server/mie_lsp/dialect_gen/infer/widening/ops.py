"""Widens the entry of one op, step by step, until its uses fit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice

from mie_lsp.dialect_gen.dialect_file import Data, EntryKey
from mie_lsp.dialect_gen.infer.uses import Use, UseReader, mark_results
from mie_lsp.dialect_gen.infer.widening import forms, parts
from mie_lsp.dialect_gen.infer.widening.trial import EntryTrial, Stage, TrialOutcome
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.nodes import Op

_MOST_STEPS = 1000
_MOST_FAILURES = 50
_MOST_KEPT = 50


def widen_op(
    key: EntryKey, entry: Data, registry: Registry, failing: Iterable[Op], valid: Iterable[Op]
) -> Data:
    """`entry` is in full. The `valid` uses stay so."""
    trial, kept = EntryTrial(key, entry, registry), list(islice(valid, _MOST_KEPT))
    steps = failures = 0
    for op in failing:
        mended, outcome = trial, trial.outcome(op)
        while outcome.stage is not Stage.VALID and steps < _MOST_STEPS:
            steps += 1
            widenings = _widenings(mended, op, outcome, list(trial.entry.get("operands", ())))
            trials = map(trial.of, widenings)
            better = next((each for each in trials if _helps(each, op, outcome, kept)), None)
            if better is None:
                break
            mended, outcome = better, better.outcome(op)
        # Once the form fits, what is left may be the fault of another entry.
        if outcome.stage > Stage.COUNTS:
            trial = mended
        if outcome.stage is Stage.VALID:
            kept = [*kept[-_MOST_KEPT:], op]
        elif (failures := failures + 1) == _MOST_FAILURES:
            break
    return trial.entry


def _helps(trial: EntryTrial, op: Op, before: TrialOutcome, kept: Sequence[Op]) -> bool:
    return (
        not trial.registry.errors
        and trial.outcome(op).is_better_than(before)
        and all(trial.outcome(each).stage is Stage.VALID for each in kept)
    )


def _widenings(
    trial: EntryTrial, op: Op, outcome: TrialOutcome, operands: list[str]
) -> Iterator[Data]:
    """`operands` are those that the entry had before this op."""
    entry, read = trial.entry, trial.read(op)
    if outcome.stage is Stage.ATTRIBUTES:
        yield from parts.for_the_attributes(entry, read)
    elif outcome.stage is Stage.TYPES:
        yield from parts.for_the_types(entry, read)
        yield from forms.with_unowned_type(entry, read)
    elif outcome.stage is Stage.COUNTS:
        yield from _with_repairs(entry, _use(op, read, trial.registry), operands)
    elif outcome.error and outcome.error.code == "bad-form":
        # Only its author can give a case the number that it has in the compiler.
        if any(_helps(trial.of(each), op, outcome, ()) for each in parts.with_any_case(entry)):
            return
        yield from parts.for_the_token(entry, read, outcome.error)
        use = _use(op, read, trial.registry)
        for each in forms.with_use(entry, use, trial.registry):
            yield from _with_repairs(each, use, operands)


def _use(op: Op, read: Op, registry: Registry) -> Use:
    """Only the op in its place tells parameters from operands, and only `read` has the entry."""
    reader = UseReader(registry)
    use = reader.use(read)
    parameters = {each.name for region in op.regions for each in region.header_parameters}
    if parameters and not use.is_generic:
        use = reader.use(op)
        use.op = read
    mark_results([use])
    return use


def _with_repairs(entry: Data, use: Use, operands: list[str]) -> Iterator[Data]:
    """The entry with each set of the changes that a new count of parts may call for."""
    repairs: list[Callable[[Data], Data]] = [
        lambda each: parts.with_counts(each, _counts(use)),
        partial(forms.with_all_operand_types, operands),
        lambda each: each | {"unsplit-generic": True},
        parts.with_open_results,
    ]
    useful = [repair for repair in repairs if repair(entry) != entry]
    for size in range(len(useful) + 1):
        for chosen in combinations(useful, size):
            repaired = entry
            for repair in chosen:
                repaired = repair(repaired)
            yield repaired


def _counts(use: Use) -> dict[str, int]:
    op = use.op
    counts = {} if use.results is None else {"results": len(use.results)}
    if use.is_generic:
        successors, regions = len(op.syntax.successors), len(op.syntax.regions)
        counts |= {"operands": len(op.operands), "successors": successors, "regions": regions}
    return counts
