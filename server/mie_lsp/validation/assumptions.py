"""Says on which guess about an op with no meaning a difference between two runs rests.

A run makes up the results of such an op. There are two cases in which that is no guess:

- Both runs ask the same ops the same things. They get the same answers, and so what differs
  afterwards is the pass's doing.
- The pass leaves all such ops as they are, but one of them gets a plainly different number.

Both fail where the pass knows more of the op than we do, so each rule here looks for signs of that.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import zip_longest

from mie_lsp.asm.meaning import meaning_of
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import BIT
from mie_lsp.semantics.arguments import SAME
from mie_lsp.semantics.values import Buffer, Cell, Value, spell
from mie_lsp.semantics.world import Effect
from mie_lsp.validation.outcome import FunctionRun
from mie_lsp.validation.traces import (
    asked_alike,
    asked_twice,
    describe_change,
    given_values,
    unknown_effects,
)
from mie_lsp.validation.versions import ProgramVersion, origin_of


def doubt_about(
    guess: str,
    before: FunctionRun,
    after: FunctionRun,
    calls: int | None = None,
    is_way_there: bool = False,
) -> str | None:
    """For what rests on the guess, and differs after that many calls, or at the end.

    Where the runs part ways, only what both have asked until then counts. None if it is certain.
    """
    old, new = unknown_effects(before, calls), unknown_effects(after, calls)
    if is_way_there and _are_left_alone(before.version, after.version, [*old, *new]):
        old, new = old[: len(new)], new[: len(old)]
    names = {each.name for each in (*old, *new)}
    if doubt := describe_change(old, new):
        count = asked_alike(old, new)
        if not _gets_wrong_number(before, after, count) or count == min(len(old), len(new)):
            return doubt
        old, new = old[:count], new[:count]
    if _is_filled_alike(guess, before, after):
        names.add(guess)
    if guess not in names or before.machine.has_poison or after.machine.has_poison:
        return f"differs only in what `{guess}` leaves open"
    if guide := _unknown_way(before, after, old, new):
        return f"differs on a guess about where `{guide.name}` goes"
    if twin := asked_twice(old):
        return f"differs unless `{twin.name}` always gives the same for the same operands"
    if _may_know_memory(before.version, after.version, old):
        return f"differs unless the pass knows what `{guess}` does to memory"
    if _may_know_more(before.version, after.version, old):
        return f"differs unless the pass knows what `{guess}` can give"
    return None


def doubt_about_input(before: FunctionRun, after: FunctionRun) -> str | None:
    """Why the input may be one that the function never gets."""
    old, new = before.version, after.version
    if old.context != new.context or _takes_unknown(old, new) or _takes_unknown(new, old):
        return "differs unless the values from outside the function make up for it"
    if old.forbids_aliases and any(each.startswith(SAME) for each in before.texts):
        return "differs unless its attributes rule out memory that is passed twice"
    for effect in before.effects:
        is_check = effect.kind != "call" and not effect.results and not effect.site.guesses_path
        if is_check and any(each.type is BIT and each.value == 0 for each in effect.operands):
            return f"differs unless `{effect.name}` rules out this input"
    return None


def doubt_about_fault(guess: str | None, failed: FunctionRun, other: FunctionRun) -> str | None:
    """An op with no meaning may fault just where the ops that replace it do."""
    if guess:
        return f"stops only on a guess about `{guess}`"
    counts = failed.version.op_counts, other.version.op_counts
    for effect in other.effects:
        name = effect.site.op.name
        if effect.kind != "call" and counts[0][name] < counts[1][name]:
            return f"differs unless `{effect.name}` faults too"
    return None


def replaced_by_call(before: FunctionRun, after: FunctionRun) -> str | None:
    """Where one run makes more calls of some function, an op that it lacks may stand for them."""
    for one, other in ((before, after), (after, before)):
        calls = _names(other.calls) - _names(one.calls)
        if calls and (ops := _names(unknown_effects(one)) - _names(unknown_effects(other))):
            counts = one.version.op_counts, other.version.op_counts
            # Inlining adds ops, and so may hide that one has gone.
            has_callees = len(one.version.reachable) > 1
            for name in ops:
                if has_callees or not counts[0][name] or counts[0][name] > counts[1][name]:
                    return f"differs unless `{name}` does what `{next(iter(calls))}` does"
    return None


def changed_effects(before: FunctionRun, after: FunctionRun) -> str | None:
    """For runs that show no other difference, so that pure ops do not matter."""
    if before.stop or after.stop:
        return None
    old, new = ([x for x in run.effects if x.kind == "unknown"] for run in (before, after))
    return describe_change(old, new)


def _is_filled_alike(callee: str, before: FunctionRun, after: FunctionRun) -> bool:
    """Whether both runs leave the same memory for that function to fill, and both read it."""
    old, new = ([x for x in run.calls if x.name == callee] for run in (before, after))
    if not old or describe_change(old, new):
        return False
    return not _may_know_memory(before.version, after.version, old)


def _takes_unknown(version: ProgramVersion, other: ProgramVersion) -> bool:
    """Whether it takes a register from outside that has no counterpart in the other program."""
    outer = version.inputs[len(version.parameter_types) :]
    return any(each.constant is None and each.key not in other.outer_origins for each in outer)


def _gets_wrong_number(before: FunctionRun, after: FunctionRun, index: int) -> bool:
    """Whether the op at that index is given another number, with no sign of a reason for it."""
    old, new = unknown_effects(before), unknown_effects(after)
    if index >= min(len(old), len(new)) or old[index].label != new[index].label:
        return False
    pairs = zip(old[index].operands, new[index].operands, strict=True)
    unequal = [(x, y) for x, y in pairs if spell(x.value, x.type) != spell(y.value, y.type)]
    if len(unequal) != 1 or not _are_plainly_unequal(unequal[0][0].value, unequal[0][1].value):
        return False
    if given_values(old) == given_values(new):
        return False  # As when a chain of such ops is put in another order.
    if _has_operands_swapped(old[index].site.op, new[index].site.op):
        return False  # As when a condition is negated. The two may be equal on this input.
    earlier, later = before.version, after.version
    if before.texts and later.computations < earlier.computations:
        return False  # The op may do the masking or the clamping that has gone.
    names = {each.site.op.name for each in (*old, *new)}
    if _dependents(earlier, names) != _dependents(later, names):
        return False  # Arithmetic may have moved through the op.
    return _are_left_alone(earlier, later, [*old, *new])


def _has_operands_swapped(old: Op, new: Op) -> bool:
    origins = ([origin_of(each) for each in op.operands] for op in (old, new))
    changed = [(x, y) for x, y in zip(*origins, strict=False) if x != y]
    return any((y, x) in changed for x, y in changed)


def _are_left_alone(before: ProgramVersion, after: ProgramVersion, ran: Sequence[Effect]) -> bool:
    return before.rearranged_in(after).isdisjoint(each.site.op.name for each in ran)


def _are_plainly_unequal(one: Value | None, other: Value | None) -> bool:
    """An op may well ignore a sign, the high bits of an integer or the last bits of a float."""
    if isinstance(one, int) and isinstance(other, int):
        period = 32 if 0 <= other < one < 128 else 256  # A small one may be a count of bits.
        return (one - other) % period != 0 and one != -other
    if isinstance(one, float) and isinstance(other, float) and math.isfinite(one - other):
        return not math.isclose(abs(one), abs(other), rel_tol=0.01, abs_tol=0.001)
    return False


def _names(effects: Sequence[Effect]) -> Counter[str]:
    return Counter(each.name for each in effects)


def _unknown_way(
    before: FunctionRun, after: FunctionRun, old: Sequence[Effect], new: Sequence[Effect]
) -> Effect | None:
    """An op whose successor was picked, or whose regions were run once though they changed."""
    ours, theirs = ([x for x in side if x.site.guesses_path] for side in (old, new))
    for one, other in zip_longest(ours, theirs):
        if not (one and other):
            return one or other
        ops = one.site.op, other.site.op
        if ops[0].successors or not ops[0].regions:
            return one
        if before.version.content_of(ops[0]) != after.version.content_of(ops[1]):
            return one
    return None


def _may_know_more(before: ProgramVersion, after: ProgramVersion, ran: Sequence[Effect]) -> bool:
    """Whether the pass may have simplified the arithmetic on a result, knowing the op.

    It then leaves fewer ops, moves some from before the op to after it, or counts on the result
    being positive.
    """
    names = {each.site.op.name for each in ran}
    old, new = _dependents(before, names), _dependents(after, names)
    if old == new:
        return False
    if before.computations - old.total() > after.computations - new.total():
        return True
    made = (each.value for effect in ran for each in effect.results if each.type is not BIT)
    return new.total() < old.total() or any(isinstance(x, int | float) and x <= 0 for x in made)


def _dependents(version: ProgramVersion, names: set[str]) -> Counter[Hashable]:
    """The ops that compute with the results of the ops of these names, at any distance."""
    sources = [op for op in version.ops if op.name in names]
    found: dict[Op, None] = {}
    for op in sources:
        users = (user for result in op.results for user in result.users)
        for user in users:
            if user not in found and user.definition and user.definition.fold:
                found[user] = None
                sources.append(user)
    counts: Counter[Hashable] = Counter(meaning_of(op).key for op in found)
    counts.update(op.name for op in sources if any(each.is_used for each in op.results))
    return counts


def _may_know_memory(before: ProgramVersion, after: ProgramVersion, ran: Sequence[Effect]) -> bool:
    """Whether loads or stores have gone that an op with memory may make needless."""
    takes = any(isinstance(x.value, Buffer | Cell) for each in ran for x in each.operands)
    gives = any(isinstance(x.value, Buffer | Cell) for each in ran for x in each.results)
    old, new = (
        Counter(op.definition.run for op in x.ops if op.definition) for x in (before, after)
    )
    gone = old - new
    return bool((gone["load"] and (takes or gives)) or (gone["store"] and takes))
