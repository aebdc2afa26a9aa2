"""The call hierarchy of a register: its sources call it, and it calls what it feeds."""

from __future__ import annotations

from lsprotocol import types

from mie_lsp.analysis.target import target_at
from mie_lsp.analysis.value_flow import sources, uses
from mie_lsp.base.terminal import printable
from mie_lsp.base.text import Position, Span
from mie_lsp.features.hover import source_line
from mie_lsp.features.navigation.definition import use_span
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.view import View
from mie_lsp.syntax import tokens as kinds


def prepare(view: View, position: Position) -> list[Json] | None:
    register = _register_at(view, position)
    return [_item(view, register)] if register else None


def sources_of(view: View, position: Position) -> list[Json]:
    register = _register_at(view, position)
    return [
        {"from": _item(view, source), "fromRanges": [view.json_range(source.span)]}
        for source in (sources(register) if register else ())
    ]


def uses_of(view: View, position: Position) -> list[Json]:
    register = _register_at(view, position)
    places: dict[Register | Op, list[Span]] = {}
    for op, use, fed in uses(register) if register else ():
        places.setdefault(fed, []).append(use_span(op, use))
    return [
        {"to": _item(view, fed), "fromRanges": [view.json_range(span) for span in spans]}
        for fed, spans in places.items()
    ]


def _register_at(view: View, position: Position) -> Register | None:
    """A machine register has no single definition, and so no tree."""
    target = target_at(view.module, position)
    if target is None or target.token.kind == kinds.MACHINE_REGISTER:
        return None
    return target.meaning if isinstance(target.meaning, Register) else None


def _item(view: View, subject: Register | Op) -> Json:
    if isinstance(subject, Register):
        statement, token, kind = subject.owner, subject.token, types.SymbolKind.Variable
    else:
        token = subject.syntax.name or subject.syntax.tokens[0]
        statement, kind = subject, types.SymbolKind.Operator
    place = view.json_range(statement.syntax.span_of(token))
    return {
        "uri": view.uri,
        "name": printable(statement.syntax.text_of(token)),
        "kind": kind,
        "detail": printable(source_line(view.module, statement, token)),
        "range": place,
        "selectionRange": place,
    }
