"""Stated types against registers' types, and types against an op's rules."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.resolver import Scope
from mie_lsp.asm.type_rules import apply_rules
from mie_lsp.checks.finding import Elsewhere, Problem, definition_of
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.syntax_nodes import Fault
from mie_lsp.ir.types import UNKNOWN


def check(scope: Scope) -> Iterator[Problem]:
    for op in scope.ops:
        form = op.form
        actual = tuple([register.type if register else UNKNOWN for register in op.operands])
        typing = form.typings.get(actual) or apply_rules(form, actual)
        if typing.fault:
            yield _broken_rule(typing.fault, op)
        for index in typing.misstated:
            register, (token, _, stated, _) = op.operands[index], form.operands[index]
            assert register
            assert stated
            message = (
                f"expected the stated type `{stated.type}`, but `{{found}}` is `{register.type}`"
            )
            yield Problem("type-mismatch", op, token, message, _definition(register))


def _broken_rule(fault: Fault, op: Op) -> Problem:
    problem = Problem.of(fault, op)
    for operand, register in zip(op.form.operands, op.operands, strict=True):
        if operand.token is fault.first and register and register.type is not UNKNOWN:
            problem.related = _definition(register)
    return problem


def _definition(register: Register) -> Elsewhere:
    return definition_of(register, f"defined as `{register.type}` here")
