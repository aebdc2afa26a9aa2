"""The calls into and out of a function, within its own file."""

from __future__ import annotations

from collections import defaultdict
from typing import TypeAlias

from mie_lsp.analysis.symbols import Symbol
from mie_lsp.analysis.target import OpName, target_at
from mie_lsp.base.text import Position, Span
from mie_lsp.features.navigation.outline import kind_of, own_name, symbol_token
from mie_lsp.features.navigation.references import References
from mie_lsp.ir.nodes import Module, Op
from mie_lsp.ir.walk import ancestors, ops_in
from mie_lsp.syntax.tokens import Token

Calls: TypeAlias = dict[Op | None, list[Span]]
"""The op at the other end, and the callee's name in each call. None is a file's top level."""

_CALLABLE = ("function", "method", "property")


def callable_at(module: Module, position: Position) -> Op | None:
    """The function whose name, or whose op's name, is at the position."""
    target = target_at(module, position)
    if target is None:
        return None
    op = target.meaning.op if isinstance(target.meaning, Symbol | OpName) else target.statement
    if not isinstance(op, Op) or kind_of(op) not in _CALLABLE:
        return None
    name = own_name(op)
    is_named = isinstance(target.meaning, Symbol | OpName) or (name and name[1] == target.span)
    return op if is_named or target.token in op.syntax.results else None


def incoming(function: Op, references: References) -> Calls:
    calls: Calls = defaultdict(list)
    own = symbol_token(function)
    mentions = references.mentions(function.region, function.syntax.symbol_name(own)) if own else ()
    for op, token, symbol in mentions:
        if isinstance(op, Op) and symbol and symbol.op is function and token in _callees(op):
            calls[_caller(op)].append(op.syntax.span_of(token))
    return _in_order(calls)


def outgoing(function: Op, references: References) -> Calls:
    sites = {
        (op, token)
        for op in ops_in(function.regions)
        for token in _callees(op)
        if _caller(op) is function
    }
    calls: Calls = defaultdict(list)
    for name in {op.syntax.symbol_name(token) for op, token in sites}:
        for op, token, symbol in references.mentions(function.region, name):
            if (op, token) in sites and symbol and kind_of(symbol.op) in _CALLABLE:
                calls[symbol.op].append(op.syntax.span_of(token))
    return _in_order(calls)


def _callees(op: Op) -> tuple[Token, ...]:
    """An unknown op may call whatever it names; a broken call still calls."""
    syntax = op.syntax
    if op.definition is None and (op.intended is None or op.intended.calls):
        return tuple(token for token in syntax.references if token is not symbol_token(op))
    return (syntax.callee,) if syntax.callee else ()


def _caller(call: Op) -> Op | None:
    """The nearest function with a name, so a lambda's calls are those of the one around it."""
    functions = [op for op in ancestors(call) if op.syntax.name and kind_of(op) in _CALLABLE]
    return next(filter(own_name, functions), functions[-1] if functions else None)


def _in_order(calls: Calls) -> Calls:
    return dict(sorted(((op, sorted(spans)) for op, spans in calls.items()), key=lambda c: c[1][0]))
