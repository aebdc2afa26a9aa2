"""Handlers for an editor with a debugger: its lenses, its arguments, and inline values."""

from __future__ import annotations

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mie_lsp.base.pausing import paced
from mie_lsp.base.text import Span
from mie_lsp.base.uris import is_output
from mie_lsp.features.running import inline_values, run_targets
from mie_lsp.lsp.protocol import Json
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.semantics.arguments import BadCall, RunArguments, split_arguments
from mie_lsp.semantics.functions import function_at
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.views.markup import notice

_COMMANDS = {"Run": "mie.run", "Debug": "mie.debug"}


def register(session: Session) -> None:
    @session.lens_sources.append
    def code_lenses(view: View) -> list[Json]:
        # The debugger reads a file.
        if not session.has_option("debugger") or is_output(view.uri):
            return []
        lenses = []
        for symbol, rows, parameters in paced(run_targets(view.module)):
            range_ = view.json_range(Span.on_row(rows.start, 0, len(view.text.line(rows.start))))
            target = {
                "uri": view.uri,
                "symbol": symbol,
                "line": rows.start,
                "lastLine": rows.stop - 1,
                "parameters": parameters,
            }
            lenses += [
                {
                    "range": range_,
                    "command": {"title": title, "command": name, "arguments": [target]},
                }
                for title, name in _COMMANDS.items()
            ]
        return lenses

    @session.feature("mie/checkRun")
    def check_run(params: Any) -> object:
        # pygls does not check the params of a method that is not the specification's.
        uri = getattr(getattr(params, "textDocument", None), "uri", None)
        row, line = getattr(params, "line", None), getattr(params, "arguments", None)
        if not (isinstance(uri, str) and type(row) is int and isinstance(line, str)):
            raise JsonRpcInvalidParams("expected `textDocument.uri`, `line` and `arguments`")
        return session.ask(uri, lambda view: _check_run(view, row, line))

    @session.on_document(types.TEXT_DOCUMENT_INLINE_VALUE)
    def show_values(view: View, params: types.InlineValueParams) -> list[Json]:
        rows, stopped = view.span(params.range).rows, params.context.stopped_location.start.line
        return [
            {"range": view.json_range(span), "variableName": name, "caseSensitiveLookup": True}
            for span, name in inline_values(view.module, rows, stopped)
        ]


def _check_run(view: View, row: int, arguments: str) -> Json:
    """Why the debugger would refuse the function on that row, and its optional inputs."""
    for error in view.document.project.config_errors:
        line, message = error.diagnostic.span.start.line, error.diagnostic.message
        return {"problem": notice(f"{error.path.name}:{line}: {message}")}
    function = function_at(view.module, max(0, row))
    if function is None:
        return {"problem": "the function is gone from this line"}
    program = Program.at(view.document.analysis, row, has_effects=True)
    program.choose_body(function, row)
    outer = [f"{each.name}: {each.type}" for each in program.inputs_of(function).outer]
    try:
        RunArguments(program, function, split_arguments(arguments), Limits().memory)
    except BadCall as error:
        return {"problem": notice(str(error)), "outer": outer}
    return {"problem": None, "outer": outer}
