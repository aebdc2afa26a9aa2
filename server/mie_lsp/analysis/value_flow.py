"""Where a register's value comes from, and what it feeds.

An op either passes a value on as it is, by a branch or by a flow that its dialect declares, or it
computes from it. In `%r = scf.for %i = %a to %b step %c iter-args(%sum = %zero)`, `%zero` is passed
to `%sum` and `%r`, while `%i` and `%r` are computed from `%b` and `%c`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.analysis.control_flow import edges_from
from mie_lsp.analysis.flows import destinations, flowing_uses, flows_from
from mie_lsp.base.pausing import paced
from mie_lsp.ir.definitions import TERMINATOR
from mie_lsp.ir.nodes import Block, Op, Region, Register, Successor


class Transfer(NamedTuple):
    """An op passes one of its operands to a parameter or a result."""

    op: Op
    use: int
    """An index into the op's `uses`."""
    target: Register
    successor: Successor | None = None
    """Set if the op branches."""

    @property
    def value(self) -> Register | None:
        return self.op.uses[self.use]


class ValueUse(NamedTuple):
    op: Op
    use: int
    feeds: Register | Op
    """The op itself if it computes no register, as a store or a return does."""


def incoming(register: Register) -> list[Transfer]:
    """What is passed to a parameter, or to a result of an op with regions. In the text's order."""
    passing = [edge.op for block in _predecessors(register) for edge in edges_from(block)]
    if holder := _holder(register):
        passing += [holder, *_terminators(holder)]
    ordered = sorted(set(passing), key=lambda op: op.row)
    return [each for op in paced(ordered) for each in transfers(op) if each.target is register]


def unread_transfers(register: Register) -> list[Op]:
    """The ops that stand where a value would be passed to it, but are unknown or have an error."""
    found = {
        edge.op
        for block in _predecessors(register)
        for edge in edges_from(block)
        if edge.is_branch
        and edge.block
        and register in edge.block.parameters[len(edge.use_indices) :]
    }
    if (holder := _holder(register)) and not holder.is_function:
        found.update(op for op in _terminators(holder) if op.definition is None)
    return sorted(found, key=lambda op: op.row)


def computing_op(register: Register) -> Op | None:
    """The op of a result, or that of a region's parameter that no terminator passes a value to."""
    holder = _holder(register)
    return holder if holder and register in _computed_by(holder) else None


def sources(register: Register) -> list[Register]:
    values = [each.value for each in incoming(register)]
    if op := computing_op(register):
        takes_all = register in _unfed_results(op)
        passed = {each.use for each in transfers(op) if each.successor or not takes_all}
        # An unknown op lists the parameters in its header among its uses.
        own = {each for region in op.regions for each in region.header_parameters}
        operands = (value for index, value in enumerate(op.uses) if index not in passed)
        values += [value for value in operands if value not in own]
    return [value for value in dict.fromkeys(values) if value]


def uses(register: Register) -> Iterator[ValueUse]:
    """In the order of the text."""
    for op in paced(sorted(set(register.users), key=lambda op: op.row)):
        passed: dict[int, list[Register]] = {}
        own_transfers = list(transfers(op))
        for transfer in own_transfers:
            passed.setdefault(transfer.use, []).append(transfer.target)
        for index in {each.use for each in own_transfers if not each.successor}:
            passed[index] += _unfed_results(op)
        for index, value in enumerate(op.uses):
            if value is register:
                fed: Sequence[Register | Op] = passed.get(index) or _computed_by(op) or [op]
                yield from (ValueUse(op, index, each) for each in fed)


def transfers(op: Op) -> Iterator[Transfer]:
    """While the counts differ, which is an error, the values still go by their positions."""
    for successor in op.successors:
        if successor.block and successor.is_branch:
            for use, target in zip(successor.use_indices, successor.block.parameters, strict=False):
                yield Transfer(op, use, target, successor)
    for flow, holder in flows_from(op):
        given = flowing_uses(op, flow) or ()
        for destination in destinations(flow, holder):
            for use, target in zip(given, destination.registers, strict=False):
                yield Transfer(op, use, target)


def _computed_by(op: Op) -> list[Register]:
    parameters = [register for region in op.regions for register in region.parameters]
    if not parameters:
        return list(op.results)
    carried = {each.target for last in _terminators(op) for each in transfers(last)}
    return [*op.results, *(register for register in parameters if register not in carried)]


def _unfed_results(op: Op) -> list[Register]:
    """Nothing is passed to them, so they rest on all operands, as a closure on its captures."""
    return [result for result in op.results if not incoming(result)]


def _terminators(op: Op) -> Iterator[Op]:
    """Those of its regions that pass values out of them."""
    for region in op.regions:
        for end in (_end_of(block) for block in paced(region.blocks) if block.ops):
            if not any(each.is_branch for each in end.successors):
                yield end


def _end_of(block: Block) -> Op:
    """Its last op, unless that was typed below its terminator."""
    last = block.ops[-1]
    if TERMINATOR in last.traits:
        return last
    return next((op for op in paced(block.ops) if TERMINATOR in op.traits), last)


def _holder(register: Register) -> Op | None:
    """The op whose result it is, or whose region starts with it."""
    if register.defining_op:
        return register.defining_op
    region = _entered_region(register)
    return region.op if region else None


def _entered_region(register: Register) -> Region | None:
    owner = register.owner
    if isinstance(owner, Block):
        return owner.region if owner is owner.region.blocks[0] else None
    assert isinstance(owner, Op)
    return next((each for each in owner.regions if register in each.header_parameters), None)


def _predecessors(register: Register) -> set[Block]:
    if isinstance(register.owner, Block):
        return set(register.owner.predecessors)
    region = _entered_region(register)
    return set(region.blocks[0].predecessors) if region and region.blocks else set()
