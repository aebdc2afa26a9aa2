"""What an op may do besides giving its results. An unknown op may do anything."""

from __future__ import annotations

from mie_lsp.ir.definitions import MAY_TERMINATE, PURE, RETURN, TERMINATOR, Formula
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import DEFAULT_INTEGER
from mie_lsp.ir.walk import ops_in
from mie_lsp.semantics.constants import Constants
from mie_lsp.semantics.formulas import may_divide_by_zero
from mie_lsp.semantics.rules import OpSignature, bind
from mie_lsp.syntax.tokens import REGISTER

_ENDS_BLOCK = frozenset((TERMINATOR, MAY_TERMINATE))


def is_pure(op: Op) -> bool:
    """It has the trait, and nothing in its own text needs it to stay."""
    return (
        PURE in op.traits
        and _ENDS_BLOCK.isdisjoint(op.traits)
        and all(result.token.kind == REGISTER for result in op.results)
        and (op.is_plain or not (op.symbol or any(each.is_branch for each in op.successors)))
    )


def is_expression(op: Op) -> bool:
    """Whether its results follow from its operands and attributes alone, wherever it stands."""
    is_simple = op.is_plain or (op.definition is not None and not (op.regions or op.successors))
    return is_simple and is_pure(op) and all(op.uses)


def is_removable(op: Op, values: Constants) -> bool:
    """Whether a run goes the same way without the op, if nothing uses its results."""
    inner = ops_in(op.regions) if is_pure(op) and op.regions else ()
    return all(
        (is_pure(each) and not _may_stop(each, values)) or (each is not op and _stays_inside(each))
        for each in (op, *inner)
    )


def _stays_inside(op: Op) -> bool:
    return op.definition is not None and TERMINATOR in op.traits and RETURN not in op.traits


def _may_stop(op: Op, values: Constants) -> bool:
    """Whether it divides by what may be the integer zero."""
    if op.definition and isinstance(op.definition.fold, Formula):
        is_integer = not all(each.type.is_float for each in (*op.operands, *op.results))
        return is_integer and may_divide_by_zero(op.definition.fold)
    rule, operands = op.definition and op.definition.run, op.operands
    if not (rule and operands):
        return False
    # Only a float is sure to be no integer: any other type may be unknown, or hold integers.
    types = tuple(each.type if each.type.is_float else DEFAULT_INTEGER for each in operands)
    operation = bind(rule, OpSignature(types, DEFAULT_INTEGER))
    if not (operation and operation.divides):
        return False
    divisor = values.of(operands[-1])
    return not (divisor and divisor.value)
