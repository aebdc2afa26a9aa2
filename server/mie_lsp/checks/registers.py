"""Definitions and uses of virtual registers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.base.pausing import paced
from mie_lsp.base.spelling import nearest
from mie_lsp.checks.finding import Finding, definition_of
from mie_lsp.ir.definitions import ISOLATED, PURE
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.walk import regions_around

UNUSED = "unused-register"


def check(resolution: Resolution) -> Iterator[Finding]:
    for region in resolution.regions:
        for first, *others in region.duplicates.values():
            for later in others:
                message = "`{found}` is already defined in this region"
                related = definition_of(first, "first defined here")
                yield Finding("duplicate-register", later.owner, later.token, message, related)
    for op, index, binding in resolution.bad_uses:
        register, error, barrier = binding.register, binding.error, binding.barrier
        token = op.syntax.uses[index].token
        if register is None:
            suggest = partial(_nearest_register, op, op.syntax.text_of(token))
            yield Finding(
                "undefined-register", op, token, "`{found}` is not defined", suggest=suggest
            )
        elif barrier:
            name = barrier.syntax.spelling
            message = f"`{{found}}` is defined outside `{name}`, which is isolated from above"
            yield Finding("isolated-capture", op, token, message, definition_of(register))
        else:
            assert error
            yield Finding(
                error, op, token, _why_not_dominated(register, op), definition_of(register)
            )


def check_unused(regions: list[Region]) -> list[Finding]:
    """In the order of the text. Needs the uses in all regions inside these to be known."""
    unused: list[Register] = []
    for region in paced(regions):
        for register in region.registers.values():
            op = None if register.is_used else register.defining_op
            if op and PURE in op.traits and register.name not in region.duplicates:
                unused.append(register)
    unused.sort(key=_place)
    message = "`{found}` is never used"
    return [Finding(UNUSED, each.owner, each.slot, message) for each in paced(unused)]


def _place(register: Register) -> tuple[int, int]:
    return register.owner.row, register.slot


def _why_not_dominated(register: Register, user: Op) -> str:
    while user.region is not register.owner.region and user.parent:
        user = user.parent
    if register.owner is user:
        return "`{found}` is the result of this op, so it cannot be used in it"
    if register.block is user.block:
        return "`{found}` is used before it is defined"
    return "`{found}` is not defined on every path to this use"


def _nearest_register(op: Op, name: str) -> str | None:
    tables = []
    for region in regions_around(op.region):
        tables.append(region.registers)
        if region.op and ISOLATED in region.op.traits:
            break
    own = [register.name for register in op.results]
    return nearest(name, *tables, excluded=own)
