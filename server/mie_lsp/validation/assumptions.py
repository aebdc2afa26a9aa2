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
from itertools import takewhile, zip_longest

from mie_lsp.asm.meaning import meaning_of
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import BIT
from mie_lsp.semantics.arguments import SAME
from mie_lsp.semantics.values import Value, guess_of, spell
from mie_lsp.semantics.world import Effect
from mie_lsp.validation.outcome import FunctionRun
from mie_lsp.validation.versions import ProgramVersion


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
    old, new = _unknown(before, calls), _unknown(after, calls)
    if is_way_there and _are_left_alone(before.version, after.version, [*old, *new]):
        old, new = old[: len(new)], new[: len(old)]
    names = {each.name for each in (*old, *new)}
    if doubt := _changed(old, new):
        count = _asked_alike(old, new)
        if not _gets_wrong_number(before, after, count) or count == min(len(old), len(new)):
            return doubt
        old, new = old[:count], new[:count]
    if guess not in names or before.machine.has_poison or after.machine.has_poison:
        return f"differs only in what `{guess}` leaves open"
    if guide := _unknown_way(before, after, old, new):
        return f"differs on a guess about where `{guide.name}` goes"
    if twin := _asked_twice(old):
        return f"differs unless `{twin.name}` always gives the same for the same operands"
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


def _takes_unknown(version: ProgramVersion, other: ProgramVersion) -> bool:
    """Whether it takes a register from outside that has no counterpart in the other program."""
    outer = version.inputs[len(version.parameter_types) :]
    return any(each.constant is None and each.key not in other.outer_origins for each in outer)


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
        if calls and (ops := _names(_unknown(one)) - _names(_unknown(other))):
            counts = one.version.op_counts, other.version.op_counts
            # Inlining adds ops, and so may hide that one has gone.
            has_callees = len(one.version.reachable) > 1
            for name in ops:
                if has_callees or not counts[0][name] or counts[0][name] > counts[1][name]:
                    return f"differs unless `{name}` does what `{next(iter(calls))}` does"
    return None


def _asked_alike(old: Sequence[Effect], new: Sequence[Effect]) -> int:
    """How many of the first are the same, with their answers."""
    pairs = zip(old, new, strict=False)
    alike = (_question(x) == _question(y) and _answer(x) == _answer(y) for x, y in pairs)
    return len(list(takewhile(bool, alike)))


def _gets_wrong_number(before: FunctionRun, after: FunctionRun, index: int) -> bool:
    """Whether the op at that index is given another number, with no sign of a reason for it."""
    old, new = _unknown(before), _unknown(after)
    if index >= min(len(old), len(new)) or old[index].label != new[index].label:
        return False
    pairs = zip(old[index].operands, new[index].operands, strict=True)
    unequal = [(x, y) for x, y in pairs if spell(x.value, x.type) != spell(y.value, y.type)]
    if len(unequal) != 1 or not _are_plainly_unequal(unequal[0][0].value, unequal[0][1].value):
        return False
    if _given(old) == _given(new):
        return False  # As when a chain of such ops is put in another order.
    earlier, later = before.version, after.version
    if before.texts and later.computations < earlier.computations:
        return False  # The op may do the masking or the clamping that has gone.
    names = {each.site.op.name for each in (*old, *new)}
    if _dependents(earlier, names) != _dependents(later, names):
        return False  # Arithmetic may have moved through the op.
    return _are_left_alone(earlier, later, [*old, *new])


def _are_left_alone(before: ProgramVersion, after: ProgramVersion, ran: Sequence[Effect]) -> bool:
    return before.rearranged_in(after).isdisjoint(each.site.op.name for each in ran)


def _are_plainly_unequal(one: Value | None, other: Value | None) -> bool:
    """An op may well ignore a sign, the high bits of an integer or the last bits of a float."""
    if isinstance(one, int) and isinstance(other, int):
        return (one - other) % 256 != 0 and one != -other
    if isinstance(one, float) and isinstance(other, float) and math.isfinite(one - other):
        return not math.isclose(abs(one), abs(other), rel_tol=0.01, abs_tol=0.001)
    return False


def _given(effects: Sequence[Effect]) -> Counter[str]:
    """All their operands, but for the answers of one another."""
    operands = (operand for effect in effects for operand in effect.operands)
    answers = {text for effect in effects for text in _answer(effect)}
    texts = ((spell(each.value, each.type), guess_of(each.value)) for each in operands)
    return Counter(text for text, guess in texts if not (guess and text in answers))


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


def changed_effects(before: FunctionRun, after: FunctionRun) -> str | None:
    """For runs that show no other difference, so that pure ops do not matter."""
    if before.stop or after.stop:
        return None
    old, new = ([x for x in run.effects if x.kind == "unknown"] for run in (before, after))
    return _changed(old, new)


def _unknown(run: FunctionRun, calls: int | None = None) -> list[Effect]:
    """The ops with no meaning that ran, up to the call that has that many before it."""
    effects: Sequence[Effect] = run.effects
    if calls is not None:
        last = run.calls[calls : calls + 1]
        effects = list(takewhile(lambda each: not (last and each is last[0]), effects))
    return [each for each in effects if each.kind != "call"]


def _changed(old: Sequence[Effect], new: Sequence[Effect]) -> str | None:
    """None if both ask the same. How often and when a pure op is asked makes no difference."""
    ours, theirs = list(map(_question, old)), list(map(_question, new))
    for one, other, asked, asked_later in zip(old, new, ours, theirs, strict=False):
        if asked != asked_later:
            break
        # An answer follows from the effects before it, so the op has moved past a call.
        if _answer(one) != _answer(other):
            return f"differs unless `{one.name}` may be moved"
    if ours == theirs:
        return None
    gone, added = _lacking(old, ours, theirs), _lacking(new, theirs, ours)
    if gone:
        return _doubt_about_change(gone[0], added)
    if added:
        return f"differs unless the new `{added[0].name}` does only what was done before"
    ordered = ([each for each in side if each.kind != "pure"] for side in (old, new))
    pairs = zip(*ordered, strict=True)
    moved = (x for x, y in pairs if _question(x) != _question(y) or _answer(x) != _answer(y))
    return next((f"differs unless `{each.name}` may be moved" for each in moved), None)


def _doubt_about_change(gone: Effect, added: Sequence[Effect]) -> str:
    unless = f"differs unless `{gone.name}`"
    alike = [each for each in added if each.label == gone.label]
    if any(sorted(_texts(each)) == sorted(_texts(gone)) for each in alike):
        return f"{unless} may swap its operands"
    if not any(each.is_used for each in gone.site.op.results) and not alike:
        return f"{unless} has no effect, or the new code has the same"
    if any(each.name == gone.name for each in added):
        return f"{unless} does the same with other {'operands' if alike else 'attributes or types'}"
    return f"{unless} does what the code that replaces it does"


def _lacking(
    effects: Sequence[Effect], asked: Sequence[Hashable], others: Sequence[Hashable]
) -> list[Effect]:
    """Those that the other run has no match for."""
    left, found = Counter(others), []
    for effect, question in zip(effects, asked, strict=True):
        if not left[question]:
            found.append(effect)
        elif effect.kind != "pure":
            left[question] -= 1
    return found


def _question(effect: Effect) -> Hashable:
    return effect.label, *_texts(effect)


def _answer(effect: Effect) -> list[str]:
    return [spell(each.value, each.type) for each in effect.results]


def _asked_twice(effects: Sequence[Effect]) -> Effect | None:
    """One of two ops that got other answers to one question. They could trade places unseen."""
    first: dict[Hashable, Effect] = {}
    for each in effects:
        twin = first.setdefault(_question(each), each)
        if twin.site is not each.site and _answer(twin) != _answer(each):
            return each
    return None


def _texts(effect: Effect) -> list[str]:
    return [spell(each.value, each.type) for each in effect.operands]


def _may_know_more(before: ProgramVersion, after: ProgramVersion, ran: Sequence[Effect]) -> bool:
    """Whether the pass may have simplified the arithmetic on a result, knowing the op.

    It then leaves fewer ops, moves some from before the op to after it, or counts on
    the result being positive.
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
