"""Definitions and uses of virtual registers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.base.spelling import nearest
from mie_lsp.checks.finding import Finding, definition_of
from mie_lsp.ir.definitions import ISOLATED, PURE
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.walk import regions_around


def check(resolution: Resolution) -> Iterator[Finding]:
    for region in resolution.regions:
        for first, *others in region.duplicates.values():
            for later in others:
                message = "`{found}` is already defined in this region"
                related = definition_of(first, "first defined here")
                yield Finding("duplicate-register", later.owner, later.token, message, related)
    for op, index, (register, error, barrier, _) in resolution.bad_uses:
        token = op.form.operands[index].token
        if register is None:
            suggest = partial(_nearest_register, op, op.text_of(token))
            yield Finding(
                "undefined-register", op, token, "`{found}` is not defined", suggest=suggest
            )
        elif barrier:
            message = (
                f"`{{found}}` is defined outside `{barrier.name}`, which is isolated from above"
            )
            yield Finding("isolated-capture", op, token, message, definition_of(register))
        else:
            assert error
            yield Finding(
                error, op, token, _why_not_dominated(register, op), definition_of(register)
            )


def check_unused(resolution: Resolution) -> Iterator[Finding]:
    """Needs the uses in all scopes inside this one to be known."""
    for region in resolution.regions:
        for register in [each for each in region.registers.values() if not each.users]:
            is_result = register.index >= 0 and register.name not in region.duplicates
            if is_result and PURE in register.owner.form.traits:
                message = "`{found}` is never used"
                yield Finding("unused-register", register.owner, register.token, message)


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
        if region.op and ISOLATED in region.op.form.traits:
            break
    own = [register.name for register in op.results]
    return nearest(name, *tables, excluded=own)
