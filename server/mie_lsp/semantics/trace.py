"""Runs a machine one op at a time, and says what each op did."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from mie_lsp.base.spelling import shortened
from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.machine import Machine, spell_registers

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
        if not is_at_op:
            continue
        # A call or a loop has its results only later, when the return or the yield shows them.
        results = spell_registers(frame, op.results) if frame.address == address + 1 else ""
        values = " -> ".join(filter(None, [operands, results]))
        indent = "  " * min(depth - 1, _DEEPEST_INDENT)
        yield f"{op.row + 1:5} | {indent}{text_of(op)}" + (f"  ; {values}" if values else "")


def _text_of(op: Op) -> str:
    return shortened(op.syntax.one_line(op.syntax.op_tokens), _LONGEST_OP)
