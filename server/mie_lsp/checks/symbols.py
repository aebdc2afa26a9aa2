"""Duplicate symbols, and calls against their callees. Needs the chunk's symbol tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from mie_lsp.analysis.symbols import table_naming, tables_around
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.checks.finding import Elsewhere, Finding
from mie_lsp.checks.signatures import own_operand_types
from mie_lsp.checks.symbol_suggestions import SymbolSuggestions, Tables
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Op, Region, Statement
from mie_lsp.ir.types import Type
from mie_lsp.syntax.tokens import STRING, Token

UNDEFINED = "undefined-symbol"
NO_CALLEE = "no symbol table around this call defines `{found}`"

CallType = tuple[tuple[Type, ...], tuple[Type, ...]]
"""The types of a call's operands, and of its results."""


class _UndefinedCallee(Finding):
    def __init__(
        self, op: Op, token: Token, tables: Tables, suggestions: SymbolSuggestions
    ) -> None:
        super().__init__(UNDEFINED, op, token, NO_CALLEE)
        self.callee = op.syntax.symbol_name(token)
        self.search_in(tables, suggestions)

    def search_in(self, tables: Tables, suggestions: SymbolSuggestions) -> None:
        self.suggest = partial(
            _nearest, self.callee, self.token.kind == STRING, tables, suggestions
        )
        self.is_suggested = False


def check(
    ops: Iterable[Op], earlier: Mapping[Statement, list[Finding]], suggestions: SymbolSuggestions
) -> Iterator[Finding]:
    """An op's `earlier` findings are given again if they hold, with what was worked out of them."""
    tables: dict[Region, Tables] = {}
    for op in ops:
        name, callee = op.symbol, op.callee
        if name is None and callee is None:
            continue
        if op.region not in tables:
            tables[op.region] = tuple(tables_around(op.region))
        around, before = tables[op.region], earlier.get(op)
        if name and (first := around[0].defined[name]) is not op and (token := op.syntax.symbol):
            message = "`{found}` is already defined in this symbol table"
            related = _definition(first, "first defined here")
            yield _kept(Finding("duplicate-symbol", op, token, message, related), before)
        if callee is None:
            continue
        home = table_naming(around, callee)
        if home is None:
            yield _undefined(op, around, before, suggestions)
        elif mismatch := _mismatch(op, home.defined.get(callee)):
            yield _kept(mismatch, before)


def _mismatch(call: Op, callee: Op | None) -> Finding | None:
    wanted = callee.signature if callee else None
    if callee and wanted and (message := call_mismatch(call_type(call), wanted)):
        related = _definition(callee, f"has the type `{wanted}`")
        return Finding.at_name("signature-mismatch", call, message, related)
    return None


def _undefined(
    op: Op, tables: Tables, earlier: list[Finding] | None, suggestions: SymbolSuggestions
) -> Finding:
    for finding in earlier or ():
        if isinstance(finding, _UndefinedCallee):
            finding.search_in(tables, suggestions)
            return finding
    assert op.syntax.callee
    return _UndefinedCallee(op, op.syntax.callee, tables, suggestions)


def _kept(new: Finding, earlier: list[Finding] | None) -> Finding:
    for old in earlier or ():
        if old.message == new.message and old.related == new.related:
            return old
    return new


def call_type(op: Op) -> CallType:
    return own_operand_types(op), typing_of(op).results


def call_mismatch(given: CallType, wanted: Type) -> str | None:
    if types.matches(given, (wanted.part("inputs"), wanted.part("results"))):
        return None
    return f"expected `{wanted}`, the callee's type, found `{types.function(*given)}`"


def _definition(op: Op, message: str) -> Elsewhere:
    assert op.syntax.symbol
    return Elsewhere(op, op.syntax.symbol, message)


def _nearest(
    callee: str, is_string: bool, tables: Tables, suggestions: SymbolSuggestions
) -> str | None:
    name = suggestions.nearest(callee, tables)
    return f'"{name[1:]}"' if name and is_string else name
