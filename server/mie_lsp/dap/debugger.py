"""Breakpoints and stepping, with nothing of the protocol."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mie_lsp.dap.expressions import BadExpression, Expression, holds
from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.machine import Frame, Machine
from mie_lsp.semantics.trace import take_effect_lines

Motion = Literal["continue", "in", "over", "out"]

_STEPS_AT_A_TIME = 5_000
"""Between two looks for a request, such as one to pause."""


@dataclass
class Breakpoint:
    op: Op
    condition: Expression | None = None
    hit_test: Callable[[int], bool] | None = None
    log_message: Callable[[Frame], str] | None = None
    """With one, it writes that and does not halt."""
    hits: int = 0
    """How often the run has come to the op with the condition true."""

    def hit(self, frame: Frame) -> bool:
        """Counts an arrival at the op, and gives whether the breakpoint acts on it."""
        if self.condition and not holds(self.condition, frame):
            return False
        self.hits += 1
        return self.hit_test is None or self.hit_test(self.hits)


class Halt(NamedTuple):
    reason: Literal["entry", "step", "breakpoint", "pause", "exception"]
    text: str | None = None
    breakpoints: tuple[int, ...] = ()


class Debugger:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.logged: list[str] = []
        """What logpoints have written, and the effects. Its reader empties it."""
        self._breakpoints: dict[Op, list[tuple[int, Breakpoint]]] = {}
        self._depth = 0
        """It halts at the next op that is no deeper in calls than this."""

    def set_breakpoints(self, breakpoints: Iterable[tuple[int, Breakpoint]]) -> None:
        """Each comes with its id. Of several that are one and the same, the first counts."""
        self._breakpoints = {}
        for number, each in breakpoints:
            listed = self._breakpoints.setdefault(each.op, [])
            if not any(other is each for _, other in listed):
                listed.append((number, each))

    def aim(self, motion: Motion) -> None:
        depth, deepest = len(self.machine.frames), self.machine.limits.depth
        self._depth = {"continue": 0, "in": deepest, "over": depth, "out": depth - 1}[motion]

    def advance(self) -> Halt | None:
        """Runs for a short while. None if it has not halted, or has returned."""
        machine = self.machine
        if self._breakpoints or self._depth:
            for _ in range(_STEPS_AT_A_TIME):
                self._advance(1)
                if not machine.is_running:
                    break
                if halt := self.arrive():
                    return halt
        else:
            self._advance(_STEPS_AT_A_TIME)
        return Halt("exception", machine.stop.message) if machine.stop else None

    def _advance(self, steps: int) -> None:
        self.machine.advance(steps)
        if self.machine.world.effects:
            self.logged += take_effect_lines(self.machine)

    def arrive(self) -> Halt | None:
        """Call it once at each op that the run comes to."""
        frame = self.machine.frames[-1]
        if not frame.is_at_op:
            return None
        hit, failure = [], None
        for number, each in self._breakpoints.get(frame.op, ()):
            try:
                if not each.hit(frame):
                    continue
            except BadExpression as error:
                failure = f"the condition failed: {error}"
                hit.append(number)
                continue
            if each.log_message:
                self.logged.append(each.log_message(frame))
            else:
                hit.append(number)
        if hit:
            return Halt("breakpoint", failure, tuple(hit))
        return Halt("step") if len(self.machine.frames) <= self._depth else None
