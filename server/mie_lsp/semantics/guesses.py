"""Taint tracking: it follows what depends on a guess, by data or by control.

A guess is known by the name of the op that it is about. A guessed value carries that name, so
moves, calls, loads and stores pass it on. From its first guess on, a machine takes each step
between `before` and `after`, which see to the ops that compute or choose.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mie_lsp.asm.type_rules import typing_of
from mie_lsp.ir import types
from mie_lsp.ir.definitions import RETURN
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.walk import ops_in
from mie_lsp.semantics.code import Code, EffectSite, Slots, TaintStep
from mie_lsp.semantics.making_up import make_up, seed_of
from mie_lsp.semantics.rules import is_number
from mie_lsp.semantics.values import Buffer, Cell, Value, first_guess, guessed, is_pointer

_CHOOSING_RULES = ("branch", "if", "for", "condition", "allocate")
_LEAVING_RULES = ("call", "send", "store", "return")


class Guesses:
    def __init__(self, fills_memory: bool = False) -> None:
        """With `fills_memory`, what was never stored holds any value, as on a real machine."""
        self._fills_memory = fills_memory
        self.is_active = fills_memory
        """Until it is, the machine runs at full speed."""
        self.control: str | None = None
        """The guess by which the run has come this way."""
        self._until: Op | None = None
        """The op at whose end the ways meet again."""
        self._pending: str | None = None
        """The guess on which an operand of the current step rests."""
        self._contained: dict[Op, bool] = {}

    def mark(self, value: Value, guess: str) -> Value:
        """Memory is marked for good, since whoever was given it may use it at any later time."""
        self.is_active = True
        if not isinstance(value, Buffer | Cell):
            return guessed(value, guess)
        pending: list[Value | None] = [value]
        while pending:
            memory = pending.pop()
            if isinstance(memory, Buffer | Cell) and not memory.guess:
                memory.guess = guess
                pending += memory.items if isinstance(memory, Buffer) else [memory.value]
        return value

    def pass_to_unknown(
        self, site: EffectSite, values: Iterable[Value | None], made: list[Value]
    ) -> None:
        """An op with no meaning may write to its operands, or give another way to them."""
        if site.kind != "pure" or not all(isinstance(each, int | float) for each in made):
            for value in values:
                if isinstance(value, Buffer | Cell):
                    self.mark(value, site.name)

    def pass_to_callee(self, values: Iterable[Value | None], callee: str) -> None:
        """A callee may be meant to store what was never stored."""
        for value in values:
            if isinstance(value, Cell) and value.value is None:
                self.mark(value, callee)
            elif isinstance(value, Buffer) and None in value.items:
                self.is_active = True
                _fill(value, callee)

    def decide(self, op: Op, guess: str) -> None:
        """The way that the run takes from the op is a guess."""
        self.is_active = True
        if self.control is None:
            self.control, self._until = guess, op if self._is_contained(op) else None

    def doubt_the_rest(self, guess: str) -> None:
        """All that the run does from here on is a guess."""
        self.is_active = True
        self.control, self._until = self.control or guess, None

    def before(self, step: TaintStep, slots: Slots) -> None:
        op, rule, sources = step.op, step.rule, step.sources
        values = [slots[each] for each in sources]
        if rule == "select" and values:
            values = values[:1]
        elif rule == "load" and values:
            self._prepare_load(op, values[0])
        elif rule == "store" and len(values) > 1:
            self._prepare_store(values)
        self._pending = first_guess(values)
        if rule in _CHOOSING_RULES:
            deciding = values[:3] if rule == "for" else values
            if guess := first_guess(deciding):
                chooser = op.parent if rule == "condition" and op.parent else op
                self.decide(chooser, guess)

    def after(self, step: TaintStep, slots: Slots, code: Code, address: int) -> None:
        """`address` is that of the next instruction, in that code."""
        guess, target = self._pending, step.target
        if guess and target is not None:
            if isinstance(slots[target], Buffer | Cell):
                self.decide(step.op, guess)
            else:
                slots[target] = guessed(slots[target], guess)
        until = self._until
        if until and self.control and code.addresses.get(until) == address - 1:
            for result in until.results:
                slots[code.slots[result]] = guessed(slots[code.slots[result]], self.control)
            self.control = self._until = None

    def of_fault(self) -> str | None:
        """The guess on which the last step depends."""
        return self.control or self._pending

    def _prepare_load(self, op: Op, memory: Value | None) -> None:
        if not (isinstance(memory, Buffer | Cell) and (memory.guess or self._fills_memory)):
            return
        wanted = next(iter(typing_of(op).results), UNKNOWN)
        if isinstance(memory, Buffer):
            if not memory.is_filled:
                _fill(memory, memory.guess)
        elif memory.value is None or (memory.guess and not types.matches(memory.type, wanted)):
            memory.value, memory.type = make_up(wanted, seed_of(str(wanted))), wanted
            if memory.guess:
                self.mark(memory.value, memory.guess)

    def _prepare_store(self, values: Sequence[Value]) -> None:
        value, memory, *indices = values
        if guess := first_guess([memory, *indices]):
            self.mark(memory, guess)
            self.mark(value, guess)

    def _is_contained(self, op: Op) -> bool:
        """Whether the way taken through its regions shows in its results alone."""
        if op not in self._contained:
            results = (each.type for each in op.results)
            self._contained[op] = (
                bool(op.regions and not op.successors)
                and op is not op.block.ops[-1]
                and all(map(is_number, results))
                and not any(map(_reaches_out, ops_in(op.regions)))
            )
        return self._contained[op]


def _reaches_out(op: Op) -> bool:
    rule = op.definition.run if op.definition else None
    if rule in _LEAVING_RULES or RETURN in op.traits or op.callee:
        return True
    return rule != "load" and any(each and _may_be_memory(each.type) for each in op.uses)


def _may_be_memory(type_: Type) -> bool:
    return type_ is UNKNOWN or is_pointer(type_) or type_.name == types.MEMREF


def _fill(buffer: Buffer, guess: str | None) -> None:
    buffer.is_filled = True
    for index, item in enumerate(buffer.items):
        if item is None:
            value = make_up(buffer.element, seed_of(index))
            buffer.items[index] = guessed(value, guess) if guess else value
