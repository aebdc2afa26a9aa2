"""Where a rule gives a value, but compilers commonly make it poison, and may choose another."""

from __future__ import annotations

import math
from collections.abc import Callable

from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.arithmetic import unsigned
from mie_lsp.semantics.rules import Operation, OpSignature, holder

_SHIFTS = ("shl", "lshr", "ashr")
_READ_ATTRIBUTES = ("constant", "compare")


def poison_test(op: Op, signature: OpSignature, operation: Operation) -> Callable[..., bool] | None:
    """It tells from the operands' values whether the result is poison. None if it never is."""
    assert op.definition
    rule, operands, result = op.definition.run, signature.operands, signature.result
    defaults = op.definition.defaults
    stated = sum(value != defaults.get(name) for name, value in op.attributes.items())
    if operands and stated > (rule in _READ_ATTRIBUTES):
        return _flag_test(signature, operation)
    if rule in _SHIFTS:
        return lambda _, count: unsigned(count, operands[1].width) >= operands[0].width
    if rule in ("div", "mod") and operation.divides:
        least = -(1 << (operands[0].width - 1))
        return lambda a, b: bool(b == -1 and a == least)
    if rule in ("fptosi", "fptoui"):
        convert = operation.compute
        return lambda value: not math.isfinite(value) or convert(value) != int(value)
    return math.isnan if rule == "signbit" and result.is_integer else None


def _flag_test(signature: OpSignature, operation: Operation) -> Callable[..., bool]:
    """A flag that no rule reads may promise no overflow, or allow inexact algebra."""
    types = (*signature.operands, signature.result)
    if operation.divides or not all(each.is_integer for each in types):
        return lambda *_: True
    compute, hold = operation.compute, holder(signature.result)

    def may_overflow(*values: int) -> bool:
        exact = compute(*values)
        return bool(min(exact, *values) < 0 or exact != hold(exact))

    return may_overflow
