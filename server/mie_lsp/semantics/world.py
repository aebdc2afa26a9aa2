"""What lies outside a run: it takes the effects, and makes up their results.

What a call or a send gives is a value that the outside world really could give, so it is no guess.
It follows from the calls and sends so far alone, and stays the same when an unknown op goes.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mie_lsp.ir.types import Type
from mie_lsp.semantics.code import EffectKind, MakeUp, Slots
from mie_lsp.semantics.guesses import Guesses
from mie_lsp.semantics.making_up import make_up, seed_of
from mie_lsp.semantics.stops import LIMIT, Fault
from mie_lsp.semantics.values import Buffer, Cell, Value, brief, copy_of, guess_of, size_of

_MOST_VALUES_KEPT = 5_000_000


class NamedValue(NamedTuple):
    name: str
    """Empty for a number that is written in the op."""
    type: Type
    value: Value | None
    """Memory is copied, so that it stays as it was."""

    def __str__(self) -> str:
        return f"{self.name} = {brief(self.value, self.type)}"


class Effect(NamedTuple):
    kind: EffectKind
    name: str
    """Of the callee, the message or the op."""
    label: str
    """The same for two ops that do the same to the same operands."""
    operands: Sequence[NamedValue]
    results: Sequence[NamedValue]
    guess: str | None
    """The op on a guess about which the run came here."""
    site: MakeUp


class World:
    def __init__(self, guesses: Guesses) -> None:
        self.effects: list[Effect] = []
        """Pure ops too. A reader may take them."""
        self.made_memory: list[Buffer | Cell] = []
        self._guesses = guesses
        self._calls_seed = self._effects_seed = self._kept = 0

    def take_effects(self) -> list[Effect]:
        effects, self.effects, self.made_memory, self._kept = self.effects, [], [], 0
        return effects

    def perform(self, request: MakeUp, slots: Slots) -> int:
        """Gives the address of the next instruction."""
        values = [
            each.literal if each.slot is None else slots[each.slot] for each in request.operands
        ]
        operands = [
            NamedValue(each.name, each.type, copy_of(value))
            for each, value in zip(request.operands, values, strict=True)
        ]
        seed, guesses = self._seed(request, values), self._guesses
        made = [
            make_up(blank.type, seed_of(seed, n) if n else seed, blank.pointee)
            for n, blank in enumerate(request.blanks)
        ]
        control = guesses.control
        if request.kind == "call":
            guess = next(filter(None, map(guess_of, values)), None)
            guesses.lend(values, request.name)
        else:
            guess = request.name
            guesses.give_away(request, values, made)
        for blank, value in zip(request.blanks, made, strict=True):
            slots[blank.slot] = guesses.mark(value, guess) if guess else value
        self.made_memory += [each for each in made if isinstance(each, Buffer | Cell)]
        results = [
            NamedValue(register.name, blank.type, copy_of(slots[blank.slot]))
            for register, blank in zip(request.op.results, request.blanks, strict=False)
        ]
        kind, name, label = request.kind, request.name, request.label
        self.effects.append(Effect(kind, name, label, operands, results, control, request))
        self._count([*values, *made])
        if request.decides:
            guesses.decide(request.op, name)
        return request.exits[(seed >> 32) % len(request.exits)](slots)

    def _seed(self, request: MakeUp, values: Sequence[Value | None]) -> int:
        is_call = request.kind == "call"
        texts = [_seed_text(each, sees_memory=not is_call) for each in values]
        if request.kind == "pure":
            return seed_of(request.label, texts)
        self._effects_seed = seed_of(self._effects_seed, request.label, texts)
        if not is_call:
            return self._effects_seed
        self._calls_seed = seed_of(self._calls_seed, request.label, texts)
        return self._calls_seed

    def _count(self, values: Sequence[Value | None]) -> None:
        self._kept += sum(size_of(each.shape) if isinstance(each, Buffer) else 1 for each in values)
        if self._kept > _MOST_VALUES_KEPT:
            raise Fault(LIMIT, f"the effects hold more than {_MOST_VALUES_KEPT:,} values")


def _seed_text(value: Value | None, sees_memory: bool) -> object:
    """A call's results ignore memory, where a sound pass may fill what was never stored."""
    if isinstance(value, Buffer | Cell):
        items = value.items if isinstance(value, Buffer) else [value.value]
        return [_seed_text(each, False) for each in items] if sees_memory else "memory"
    return hex(value) if isinstance(value, int) else str(value)
