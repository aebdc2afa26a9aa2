"""Stated types against registers' types, and types against an op's rules."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.asm.type_rules import ill_typed
from mie_lsp.checks.finding import Elsewhere, Finding, definition_of
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.syntax.errors import ParseError


def check(resolution: Resolution) -> Iterator[Finding]:
    for op, typing in ill_typed(resolution.ops):
        syntax = op.syntax
        if typing.error:
            yield _broken_rule(typing.error, op)
        for index in typing.misstated:
            register, (token, _, stated, _) = op.uses[index], syntax.uses[index]
            assert register
            assert stated
            message = (
                f"expected the stated type `{stated.type}`, but `{{found}}` is `{register.type}`"
            )
            yield Finding("type-mismatch", op, token, message, _definition(register))


def _broken_rule(error: ParseError, op: Op) -> Finding:
    finding = Finding.of(error, op)
    for operand, register in zip(op.syntax.uses, op.uses, strict=True):
        if operand.token is error.first and register and register.type is not UNKNOWN:
            finding.related = _definition(register)
    return finding


def _definition(register: Register) -> Elsewhere:
    return definition_of(register, f"defined as `{register.type}` here")
