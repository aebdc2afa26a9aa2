"""Tells whether two runs on one input differ, and whether that is certain.

What counts is what the outside sees: calls and sends in their order, then a fault, or the results
and the memory. A difference is certain if no guess went into it, or if both runs made the very same
guesses. `assumptions` has the rules for the second case.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.semantics.functions import has_body
from mie_lsp.semantics.stops import NEVER_STORED
from mie_lsp.semantics.values import Buffer, Cell, TokenValue, Value, first_guess, guess_of
from mie_lsp.semantics.world import Effect
from mie_lsp.validation import assumptions
from mie_lsp.validation.outcome import FunctionRun, spell_effect
from mie_lsp.validation.versions import ProgramVersion, type_names

_DEEPEST_MEMORY = 4


class RunDifference(NamedTuple):
    what: str
    """As in `the results differ`."""
    doubt: str | None = None
    """What would make the two alike after all. None if the difference is certain."""


def difference(before: FunctionRun, after: FunctionRun) -> RunDifference | None:
    """Two faults agree: a pass may reorder the ops that cause them.

    Of a run that is inconclusive, only the calls so far count.
    """
    if before.has_fault and after.has_fault:
        return None
    doubtful: RunDifference | None = None
    for what, doubt in _mismatches(before, after):
        doubt = doubt or assumptions.doubt_about_input(before, after)
        if doubt is None:
            return RunDifference(what)
        doubtful = doubtful or RunDifference(what, doubt)
    if doubtful is None and (doubt := assumptions.changed_effects(before, after)):
        return RunDifference("the effects differ", doubt)
    return doubtful


def _mismatches(before: FunctionRun, after: FunctionRun) -> Iterator[RunDifference]:
    """In the order of time, for as long as the calls of the two runs line up."""
    old, new = before.calls, after.calls
    doubt: str | None = None
    for count, (one, other) in enumerate(zip(old, new, strict=False)):
        if one.label != other.label or not _have_same_types(one, other):
            yield _other_call(before, after, count)
            return
        for guess in _unequal(_values(one), _values(other)):
            # If calls come or go, then these two may not be the same call.
            if not doubt and (shifted := assumptions.replaced_by_call(before, after)):
                yield RunDifference(_becomes(one, other), shifted)
                return
            guess = guess or one.guess or other.guess
            if guess and not doubt:
                doubt = assumptions.doubt_about(guess, before, after, count)
            yield RunDifference(_becomes(one, other), guess and doubt)
    if not (before.is_conclusive and after.is_conclusive):
        return
    if before.stop or after.stop:
        yield from _fault(before, after)
    elif len(old) != len(new):
        yield _other_call(before, after, min(len(old), len(new)))
    else:
        control = before.machine.guesses.control or after.machine.guesses.control
        for what, guess in _final_mismatches(before, after):
            guess = guess or control
            yield RunDifference(what, guess and assumptions.doubt_about(guess, before, after))


def _becomes(old: Effect, new: Effect) -> str:
    return f"{spell_effect(old)} becomes {spell_effect(new)}"


def _other_call(before: FunctionRun, after: FunctionRun, count: int) -> RunDifference:
    """After that many calls, the runs make different ones, or one makes none."""
    old, new = (next(iter(run.calls[count:]), None) for run in (before, after))
    if old and new:
        what = _becomes(old, new)
    elif old:
        what = f"{spell_effect(old)} is gone"
    else:
        what = f"{spell_effect(after.calls[count])} is new"
    doubt = assumptions.replaced_by_call(before, after) or _other_callee(before, after, old, new)
    ways = [(old, before), (new, after)]
    guesses = (call.guess if call else run.machine.guesses.control for call, run in ways)
    if not doubt and (guess := next(filter(None, guesses), None)):
        doubt = assumptions.doubt_about(guess, before, after, count, is_way_there=True)
    return RunDifference(what, doubt)


def _other_callee(
    before: FunctionRun, after: FunctionRun, old: Effect | None, new: Effect | None
) -> str | None:
    """A pass may link a function in, rename one, change its type, or call a routine of its own."""
    if old and new and old.label == new.label:
        return f"differs unless `{old.name}` takes its operands in another form now"
    if old and old.name.startswith("@"):
        now = after.version.program.functions_named(old.name)
        if any(map(has_body, now)):
            return f"differs unless `{old.name}` was only declared, and does what its body says"
        if new and not now and not before.version.program.functions_named(new.name):
            return f"differs unless `{new.name}` is `{old.name}` by another name"
        if not now and before.version.program.functions_named(old.name) and _computes(old):
            return f"differs unless the new code does what `{old.name}` did"
    if old and _may_be_inlined(old, before.version, after.version):
        return f"differs unless `{old.name}` always goes to the method of that name"
    if new and new.name.startswith("@"):
        earlier = before.version.program.functions_named(new.name)
        may_replace = not earlier or _stands_for_ops(new.name, before.version, after.version)
        if any(map(has_body, earlier)) or (may_replace and _computes(new)):
            return f"differs unless `{new.name}` does what the code that it replaces did"
        if not earlier and after.version.program.functions_named(new.name):
            return f"differs unless the new `{new.name}` is the compiler's own routine"
    return None


def _may_be_inlined(send: Effect, before: ProgramVersion, after: ProgramVersion) -> bool:
    """Whether other ops have come, and the class has a method for the message."""
    added = after.op_counts - before.op_counts
    return bool(added) and send.site.op.name not in added and send.name in before.method_names


def _stands_for_ops(callee: str, before: ProgramVersion, after: ProgramVersion) -> bool:
    """Whether calls of it are new, no other call has gone, and some arithmetic has."""
    old, new = ({op.callee for op in each.ops} for each in (before, after))
    return callee not in old and old <= new and after.computations < before.computations


def _computes(call: Effect) -> bool:
    """Whether the program has something from it, as from a routine that ops could stand for."""
    has_memory = any(isinstance(each, Buffer | Cell) for each in _values(call))
    return has_memory or any(each.is_used for each in call.site.op.results)


def _fault(before: FunctionRun, after: FunctionRun) -> Iterator[RunDifference]:
    failed, other = (before, after) if before.stop else (after, before)
    assert failed.stop
    if failed is after and failed.stop.code == NEVER_STORED:
        # A compiler may load what was never stored, so long as nothing comes of the value.
        filled = FunctionRun(after.version, after.texts, after.machine.limits, fills_memory=True)
        if found := difference(before, filled):
            yield RunDifference("the later version stops", doubt=found.doubt)
        return
    guess = failed.machine.guesses.of_fault() or other.machine.guesses.control
    doubt = assumptions.doubt_about_fault(guess, failed, other)
    yield RunDifference(
        f"the {'later' if failed is after else 'earlier'} version stops", doubt=doubt
    )


def _final_mismatches(before: FunctionRun, after: FunctionRun) -> Iterator[tuple[str, str | None]]:
    old, new = before.machine, after.machine
    if type_names(old.result_types) != type_names(new.result_types):
        yield "the results have other types", None
        return
    for guess in _unequal(old.results or (), new.results or ()):
        yield "the results differ", guess
    ours, theirs = before.memory(), after.memory()
    # What one version takes from outside, the other may get from an op.
    maker = first_guess([*old.world.made_memory, *new.world.made_memory])
    for key, (initial, _) in (ours | theirs).items():
        final = [each[key][1] if key in each else initial for each in (ours, theirs)]
        for guess in _unequal(final[:1], final[1:]):
            yield "the memory differs", guess or (None if key in ours and key in theirs else maker)
    if len(old.world.made_memory) == len(new.world.made_memory):
        for one, other in zip(old.world.made_memory, new.world.made_memory, strict=True):
            for guess in _unequal([one], [other]):
                yield "the memory that an effect gave differs", guess


def _unequal(
    old: Sequence[Value | None], new: Sequence[Value | None], depth: int = _DEEPEST_MEMORY
) -> Iterator[str | None]:
    """The distinct guesses on which the unequal pairs rest, with None for no guess."""
    found: dict[str | None, None] = {}
    for one, other in zip(old, new, strict=True):
        guess = guess_of(one) or guess_of(other)
        if isinstance(one, Buffer | Cell) and isinstance(other, Buffer | Cell):
            inner = _unequal_memory(one, other, depth - 1) if depth else ()
            found.update(dict.fromkeys(guess or each for each in inner))
        elif one is not None and not _are_same(one, other):
            found[guess] = None
    return iter(found)


def _unequal_memory(one: Buffer | Cell, other: Buffer | Cell, depth: int) -> Iterator[str | None]:
    """What was never stored may become anything."""
    if isinstance(one, Cell) and isinstance(other, Cell):
        is_untyped = any(x.value is None or isinstance(x.value, TokenValue) for x in (one, other))
        if is_untyped or type_names([one.type]) == type_names([other.type]):
            return _unequal([one.value], [other.value], depth)
    elif isinstance(one, Buffer) and isinstance(other, Buffer) and one.shape == other.shape:
        is_same = one.element.is_integer and one.items == other.items
        return iter(()) if is_same else _unequal(one.items, other.items, depth)
    return iter([None])


def _are_same(one: Value, other: Value | None) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        if math.isnan(one):
            return math.isnan(other)
        return one == other and math.copysign(1, one) == math.copysign(1, other)
    return one == other and isinstance(one, float) == isinstance(other, float)


def _values(effect: Effect) -> list[Value | None]:
    return [each.value for each in effect.operands]


def _have_same_types(one: Effect, other: Effect) -> bool:
    """A send's operands need not state theirs, so only numbers are held to a type."""
    if len(one.operands) != len(other.operands):
        return False
    pairs = [(x.type, y.type) for x, y in zip(one.operands, other.operands, strict=True)]
    numbers = [each for each in pairs if all(x.is_integer or x.is_float for x in each)]
    kinds = [
        [isinstance(x, Buffer | Cell) and type(x) for x in _values(each)] for each in (one, other)
    ]
    return kinds[0] == kinds[1] and all(type_names([x]) == type_names([y]) for x, y in numbers)
