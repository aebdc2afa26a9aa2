"""Runs branches, calls and returns."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.ir import types
from mie_lsp.ir.nodes import Op, Register, Successor
from mie_lsp.ir.types import BIT
from mie_lsp.semantics.builder import CodeBuilder
from mie_lsp.semantics.code import CallSite, Instruction, Return, Slots, jump, reader
from mie_lsp.semantics.functions import type_of
from mie_lsp.semantics.stops import NO_MEANING, Fault


def nothing(builder: CodeBuilder, op: Op) -> Instruction:
    return jump(builder.after(op))


def branch(builder: CodeBuilder, op: Op) -> Instruction:
    successors, operands = op.successors, op.operands
    if len(successors) != len(operands) + 1:
        raise Fault(NO_MEANING, "a branch has one successor, or a condition and two")
    edges = [_edge(builder, each) for each in successors]
    if not operands:
        return edges[0]
    condition = builder.read(operands[0], BIT)
    if not any(each.use_indices for each in successors):
        return choose(condition, *(edge([]) for edge in edges))
    if_true, if_false = edges
    return lambda slots: if_true(slots) if slots[condition] else if_false(slots)


def choose(condition: int, if_true: int, if_false: int) -> Instruction:
    def go(slots: Slots) -> int:
        return if_true if slots[condition] else if_false

    return go


def call(builder: CodeBuilder, op: Op) -> Instruction:
    callee = builder.find_callee(op)
    if callee is None:
        raise Fault(NO_MEANING, f"no function is known as `{op.callee or 'the callee'}`")
    first, results = builder.results[op]
    if callee.is_broken:
        # It stops at its header, which has the reason.
        return builder.request(builder.addresses[op], CallSite(callee, reader([]), slice(0)))
    signature = type_of(callee, next(iter(callee.regions), None))
    if not types.matches(signature.part("results"), tuple(results)):
        raise Fault(NO_MEANING, f"`{callee.symbol}` has the type `{signature}`")
    arguments = reader(builder.read_all(op.operands, signature.part("inputs")))
    request = CallSite(callee, arguments, slice(first, first + len(results)))
    return builder.request(builder.addresses[op], request)


def return_(builder: CodeBuilder, op: Op) -> Instruction:
    return leave_function(builder, builder.addresses[op], op.operands)


def leave_function(builder: CodeBuilder, address: int, values: Sequence[Register]) -> Instruction:
    sources = builder.read_all(values, builder.type.part("results"))
    return builder.request(address, Return(reader(sources)))


def _edge(builder: CodeBuilder, successor: Successor) -> Instruction:
    assert successor.block, "an undefined block is an error"
    first, wanted = builder.parameters[successor.block]
    sources = builder.read_all(successor.arguments, wanted)
    return jump(builder.addresses[successor.block], sources, first)
