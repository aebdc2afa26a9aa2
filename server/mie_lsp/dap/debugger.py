"""Breakpoints and stepping, with nothing of the protocol."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mie_lsp.dap.expressions import BadExpression, Expression, holds
from mie_lsp.ir.nodes import Module, Op
from mie_lsp.ir.walk import ancestors, statements_between
from mie_lsp.semantics.machine import Machine
from mie_lsp.semantics.program import is_named_function

Motion = Literal["continue", "in", "over", "out"]

_STEPS_AT_A_TIME = 5_000
"""Between two looks for a request, such as one to pause."""


class Breakpoint(NamedTuple):
    id: int
    op: Op
    condition: Expression | None = None


class Halt(NamedTuple):
    reason: Literal["entry", "step", "breakpoint", "pause", "exception"]
    text: str | None = None
    breakpoints: tuple[int, ...] = ()


class Debugger:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._breakpoints: dict[Op, list[Breakpoint]] = {}
        self._depth = 0
        """It halts at the next op that is no deeper in calls than this."""

    def set_breakpoints(self, breakpoints: Iterable[Breakpoint]) -> None:
        self._breakpoints = {}
        for each in breakpoints:
            self._breakpoints.setdefault(each.op, []).append(each)

    def aim(self, motion: Motion) -> None:
        depth, deepest = len(self.machine.frames), self.machine.limits.depth
        self._depth = {"continue": 0, "in": deepest, "over": depth, "out": depth - 1}[motion]

    def advance(self) -> Halt | None:
        """Runs for a short while. None if it has not halted, or has returned."""
        machine = self.machine
        if self._breakpoints or self._depth:
            for _ in range(_STEPS_AT_A_TIME):
                machine.advance(1)
                if not machine.is_running:
                    break
                if halt := self.halt_here():
                    return halt
        else:
            machine.advance(_STEPS_AT_A_TIME)
        return Halt("exception", machine.stop.message) if machine.stop else None

    def halt_here(self) -> Halt | None:
        frame = self.machine.frames[-1]
        if not frame.is_at_op:
            return None
        hit = []
        for each in self._breakpoints.get(frame.op, ()):
            try:
                if each.condition is None or holds(each.condition, frame):
                    hit.append(each.id)
            except BadExpression as error:
                return Halt("breakpoint", f"the condition failed: {error}", (each.id,))
        if hit:
            return Halt("breakpoint", None, tuple(hit))
        return Halt("step") if len(self.machine.frames) <= self._depth else None


def op_for_breakpoint(module: Module, row: int) -> Op | None:
    """The op on that row or else the next, of those that a function holds."""
    for op in statements_between(module, row, len(module.text.lines)):
        if isinstance(op, Op) and not op.is_function:
            header = op.regions[0].offset if op.regions else op.height
            if op.row + max(header, 1) > row and any(map(is_named_function, ancestors(op))):
                return op
    return None
