"""Whether running an op could stop the run, for passes that would drop or move it."""

from __future__ import annotations

from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.computing import signature_of
from mie_lsp.semantics.constants import Constants
from mie_lsp.semantics.program import rule_of
from mie_lsp.semantics.rules import FOLD_RULES, bind
from mie_lsp.semantics.stops import Fault


def may_fault(op: Op, constants: Constants) -> bool:
    """By its rule: a division by what may be zero, or anything to do with memory or control.

    False for an op with no meaning, at which a run is inconclusive: its traits tell the rest.
    """
    try:
        rule = rule_of(op)
    except Fault:
        return False
    if rule not in FOLD_RULES:
        return rule != "nothing"
    operation = bind(rule, signature_of(op))
    if operation is None or not operation.divides:
        return False
    divisor = constants.of(op.operands[-1])
    return divisor is None or not divisor.value
