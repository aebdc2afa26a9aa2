"""Compares what two runs asked of the ops that have no meaning, and the answers that they got."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import takewhile

from mie_lsp.semantics.values import guess_of, spell
from mie_lsp.semantics.world import Effect
from mie_lsp.validation.outcome import FunctionRun


def unknown_effects(run: FunctionRun, calls: int | None = None) -> list[Effect]:
    """The ops with no meaning that ran, up to the call that has that many before it."""
    effects: Sequence[Effect] = run.effects
    if calls is not None:
        last = run.calls[calls : calls + 1]
        effects = list(takewhile(lambda each: not (last and each is last[0]), effects))
    return [each for each in effects if each.kind != "call"]


def describe_change(old: Sequence[Effect], new: Sequence[Effect]) -> str | None:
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


def asked_alike(old: Sequence[Effect], new: Sequence[Effect]) -> int:
    """How many of the first are the same, with their answers."""
    pairs = zip(old, new, strict=False)
    alike = (_question(x) == _question(y) and _answer(x) == _answer(y) for x, y in pairs)
    return len(list(takewhile(bool, alike)))


def asked_twice(effects: Sequence[Effect]) -> Effect | None:
    """One of two ops that got other answers to one question. They could trade places unseen."""
    first: dict[Hashable, Effect] = {}
    for each in effects:
        twin = first.setdefault(_question(each), each)
        if twin.site is not each.site and _answer(twin) != _answer(each):
            return each
    return None


def given_values(effects: Sequence[Effect]) -> Counter[str]:
    """All their operands, but for the answers of one another."""
    operands = (operand for effect in effects for operand in effect.operands)
    answers = {text for effect in effects for text in _answer(effect)}
    texts = ((spell(each.value, each.type), guess_of(each.value)) for each in operands)
    return Counter(text for text, guess in texts if not (guess and text in answers))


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


def _texts(effect: Effect) -> list[str]:
    return [spell(each.value, each.type) for each in effect.operands]
