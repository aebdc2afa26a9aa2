"""Runs a machine one op at a time, and says what each op did."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from mie_lsp.base.spelling import shortened
from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.machine import Machine, spell_registers
from mie_lsp.semantics.world import Effect

_DEEPEST_INDENT = 20
_LONGEST_OP = 120


def traced(machine: Machine) -> Iterator[str]:
    """A line for each op: its line number, its text, and its operands' and results' values."""
    text_of = cache(_text_of)
    while machine.is_running:
        frame, depth = machine.frames[-1], len(machine.frames)
        op, address, is_at_op = frame.op, frame.address, frame.is_at_op
        operands = spell_registers(frame, op.uses)
        machine.advance(1)
        machine.world.take_effects()
        if not is_at_op:
            continue
        # A call or a loop has its results only later, when the return or the yield shows them.
        results = spell_registers(frame, op.results) if frame.address == address + 1 else ""
        values = " -> ".join(filter(None, [operands, results]))
        indent = "  " * min(depth - 1, _DEEPEST_INDENT)
        yield f"{op.row + 1:5} | {indent}{text_of(op)}" + (f"  ; {values}" if values else "")


def effect_line(effect: Effect) -> str:
    """Like a line of the trace."""
    named = (
        dict.fromkeys(str(each) for each in values if each.name and each.value is not None)
        for values in (effect.operands, effect.results)
    )
    operands, results = map(", ".join, named)
    values = f"{operands} -> {results}".strip() if results else operands
    op = effect.site.op
    return f"{op.row + 1:5} | {_text_of(op)}" + (f"  ; {values}" if values else "")


def take_effect_lines(machine: Machine) -> list[str]:
    """For the effects since the last call. A pure op is none."""
    return [effect_line(each) for each in machine.world.take_effects() if each.kind != "pure"]


def _text_of(op: Op) -> str:
    return shortened(op.syntax.one_line(op.syntax.op_tokens), _LONGEST_OP)
