"""Duplicate symbols, and calls against their callees. Needs the chunk's symbol tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from mie_lsp.analysis.symbols import find_certain, is_declared, tables_around
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.spelling import nearest
from mie_lsp.checks.finding import Elsewhere, Finding
from mie_lsp.checks.signatures import own_operand_types
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Op, Region, SymbolTable
from mie_lsp.ir.types import Type
from mie_lsp.syntax.tokens import STRING, Token

NO_CALLEE = "no symbol table around this call defines `{found}`"

CallType = tuple[tuple[Type, ...], tuple[Type, ...]]
"""The types of a call's operands, and of its results."""


def check(ops: Iterable[Op]) -> Iterator[Finding]:
    nearest_tables: dict[Region, SymbolTable] = {}
    for op in ops:
        if name := op.symbol:
            if op.region not in nearest_tables:
                nearest_tables[op.region] = next(tables_around(op.region))
            first = nearest_tables[op.region].defined[name]
            if first is not op and (token := op.syntax.symbol):
                message = "`{found}` is already defined in this symbol table"
                related = _definition(first, "first defined here")
                yield Finding("duplicate-symbol", op, token, message, related)
        if name := op.callee:
            yield from _check_call(op, name)


def _check_call(op: Op, name: str) -> Iterator[Finding]:
    callee = find_certain(op.region, name)
    if callee is None and not is_declared(op.region, name) and (token := op.syntax.callee):
        suggest = partial(_nearest_symbol, op, token)
        yield Finding("undefined-symbol", op, token, NO_CALLEE, suggest=suggest)
    elif callee and (wanted := callee.signature):
        message = call_mismatch(call_type(op), wanted)
        if message:
            related = _definition(callee, f"has the type `{wanted}`")
            yield Finding.at_name("signature-mismatch", op, message, related)


def call_type(op: Op) -> CallType:
    return own_operand_types(op), typing_of(op).results


def call_mismatch(given: CallType, wanted: Type) -> str | None:
    if types.matches(given, (wanted.part("inputs"), wanted.part("results"))):
        return None
    return f"expected `{wanted}`, the callee's type, found `{types.function(*given)}`"


def _definition(op: Op, message: str) -> Elsewhere:
    assert op.syntax.symbol
    return Elsewhere(op, op.syntax.symbol, message)


def _nearest_symbol(op: Op, token: Token) -> str | None:
    name = nearest(
        op.syntax.symbol_name(token), *(table.defined for table in tables_around(op.region))
    )
    return f'"{name[1:]}"' if name and token.kind == STRING else name
