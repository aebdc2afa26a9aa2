"""Looks a register up from the place of an op."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal

from mie_lsp.analysis.dominance import dominates
from mie_lsp.analysis.placement import is_opaque
from mie_lsp.ir.definitions import ISOLATED
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.walk import offset_of


class Binding:
    __slots__ = ("barrier", "error", "region", "register")

    def __init__(
        self,
        register: Register | None,
        error: Literal["undefined-register", "isolated-capture", "not-dominated"] | None = None,
        barrier: Op | None = None,
        region: Region | None = None,
    ) -> None:
        self.register, self.error = register, error
        self.barrier = barrier
        """The isolated op that the use crosses."""
        self.region = region
        """The one that defines the register."""


def look_up(op: Op, name: str, is_strict: bool = False) -> Binding:
    """What a use of `name` in the op's header means.

    Directly inside an unknown op, dominance is checked only if `is_strict`.
    """
    checks_dominance = is_strict or not is_opaque(op.region)
    barrier = None
    while True:
        region = op.region
        checks_dominance &= op.block.is_reachable
        if register := region.registers.get(name):
            break
        if region.op is None:
            return Binding(None, "undefined-register")
        op = region.op
        if barrier is None and ISOLATED in op.traits:
            barrier = op
    if definitions := region.duplicates.get(name):
        above = bisect_left(definitions, float(op.offset), key=_place)
        register, checks_dominance = definitions[max(0, above - 1)], False
    if barrier:
        return Binding(register, "isolated-capture", barrier, region)
    if checks_dominance and region.is_ordered and not dominates(register, op):
        return Binding(register, "not-dominated", None, region)
    return Binding(register, None, None, region)


def outer_namesakes(op: Op) -> list[Register]:
    """The registers that an unknown op's parameters would be uses of, if only they dominated it."""
    parameters = op.regions[0].header_parameters if op.regions and not op.definition else ()
    bindings = [look_up(op, each.name, is_strict=True) for each in parameters]
    return [each.register for each in bindings if each.register and each.error == "not-dominated"]


def nearest_write(op: Op, name: str) -> Register | None:
    """The definition of a machine register: its nearest write above, here or further out."""
    for registers in _definitions_above(op):
        for register in registers:
            if register.name == name:
                return register
    return None


def _definitions_above(op: Op) -> Iterator[Sequence[Register]]:
    """From the nearest on, and lazily: a near write costs little in a region of any size."""
    while True:
        region = op.region
        own_block = bisect_right(region.blocks, op.offset, key=offset_of) - 1
        for index in range(own_block, -1, -1):
            block = region.blocks[index]
            above = bisect_left(block.ops, op.offset, key=offset_of)
            yield from (block.ops[each].results for each in range(above - 1, -1, -1))
            yield block.label_parameters
        yield region.header_parameters
        if region.op is None:
            return
        op = region.op
        yield op.results


def replace_registers(region: Region, old: list[Register], new: list[Register]) -> None:
    """For the results of neighbouring ops. The table stays in the order of the text."""
    for register in old:
        region.registers.pop(register.name, None)
    if virtual := [register for register in new if register.name[0] == "%"]:
        registers = list(region.registers.values())
        index = bisect_left(registers, _place(virtual[0]), key=_place)
        registers[index:index] = virtual
        region.registers = {register.name: register for register in registers}


def _place(register: Register) -> float:
    """Orders definitions; a parameter comes before an op on its label's line."""
    if register.block is None:
        return -1
    return register.owner.offset if register.defining_op else register.owner.offset - 0.5
