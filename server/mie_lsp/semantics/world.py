"""What lies outside a run: it takes the effects, and makes up their results.

What a call or a send gives is a value that the outside world really could give, so it is no guess.
It follows from its own operands and from which calls came before it. Unknown ops and the operands
of earlier calls may rest on guesses, so they have no say in it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mie_lsp.ir.types import Type
from mie_lsp.semantics.code import EffectKind, EffectSite, Slots
from mie_lsp.semantics.guesses import Guesses
from mie_lsp.semantics.making_up import make_up, seed_of
from mie_lsp.semantics.stops import LIMIT, Fault
from mie_lsp.semantics.values import Buffer, Cell, Value, brief, copy_of, first_guess, size_of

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
    site: EffectSite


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

    def perform(self, site: EffectSite, slots: Slots) -> int:
        """Gives the address of the next instruction."""
        values = [each.literal if each.slot is None else slots[each.slot] for each in site.operands]
        operands = [
            NamedValue(each.name, each.type, copy_of(value))
            for each, value in zip(site.operands, values, strict=True)
        ]
        seed, guesses = self._seed(site, values), self._guesses
        made = [
            make_up(output.type, seed_of(seed, n) if n else seed, output.pointee)
            for n, output in enumerate(site.outputs)
        ]
        control = guesses.control
        if site.kind == "call":
            guess = first_guess(values)
            guesses.pass_to_callee(values, site.name)
        else:
            guess = site.name
            guesses.pass_to_unknown(site, values, made)
        for output, value in zip(site.outputs, made, strict=True):
            slots[output.slot] = guesses.mark(value, guess) if guess else value
        self.made_memory += [each for each in made if isinstance(each, Buffer | Cell)]
        results = [
            NamedValue(register.name, output.type, copy_of(slots[output.slot]))
            for register, output in zip(site.op.results, site.outputs, strict=False)
        ]
        kind, name, label = site.kind, site.name, site.label
        self.effects.append(Effect(kind, name, label, operands, results, control, site))
        self._count([*values, *made])
        if site.guesses_path:
            guesses.decide(site.op, name)
        return site.exits[(seed >> 32) % len(site.exits)](slots)

    def _seed(self, site: EffectSite, values: Sequence[Value | None]) -> int:
        is_call = site.kind == "call"
        texts = [_seed_text(each, sees_memory=not is_call) for each in values]
        if site.kind == "pure":
            return seed_of(site.label, texts)
        self._effects_seed = seed_of(self._effects_seed, site.label, texts)
        if not is_call:
            return self._effects_seed
        self._calls_seed = seed_of(self._calls_seed, site.label)
        return seed_of(self._calls_seed, texts)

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
