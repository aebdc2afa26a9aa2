"""Handlers for an editor with a debugger: the lenses that start it, and inline values."""

from __future__ import annotations

from lsprotocol import types

from mie_lsp.base.text import Span
from mie_lsp.features.running import inline_values, runnable
from mie_lsp.ir.log import walked_chunks
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.semantics.arguments import parameters_of

_COMMANDS = {"Run": "mie.run", "Debug": "mie.debug"}


def register(session: Session) -> None:
    @session.lens_sources.append
    def code_lenses(view: View) -> list[Json]:
        options = session.initialize_params and session.initialize_params.initialization_options
        if not (isinstance(options, dict) and options.get("debugger") is True):
            return []
        lenses = []
        for op in runnable(walked_chunks(view.module)):
            range_ = view.json_range(Span.on_row(op.row, 0, len(view.text.line(op.row))))
            target = {
                "uri": view.uri,
                "symbol": op.symbol,
                "line": op.row,
                "lastLine": op.row + op.height - 1,
                "parameters": [f"{each.name}: {each.type}" for each in parameters_of(op)],
            }
            lenses += [
                {
                    "range": range_,
                    "command": {"title": title, "command": name, "arguments": [target]},
                }
                for title, name in _COMMANDS.items()
            ]
        return lenses

    @session.on_document(types.TEXT_DOCUMENT_INLINE_VALUE)
    def show_values(view: View, params: types.InlineValueParams) -> list[Json]:
        rows, stopped = view.span(params.range).rows, params.context.stopped_location.start.line
        return [
            {"range": view.json_range(span), "variableName": name, "caseSensitiveLookup": True}
            for span, name in inline_values(view.module, rows, stopped)
        ]
