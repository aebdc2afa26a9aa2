"""Handlers for an editor's graph view: the request `mie/graph`, and the lenses that open it."""

from __future__ import annotations

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from mie_lsp.base.text import Span
from mie_lsp.ir.log import walked_chunks
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.views.drawable import drawable, drawable_at, flow_of
from mie_lsp.views.graph import to_dot

_SHOW_GRAPH = "mie.showGraph"


def register(session: Session) -> None:
    @session.lens_sources.append
    def code_lenses(view: View) -> list[dict[str, Any]]:
        if not session.has_option("graphView"):
            return []
        return [
            {
                "range": view.json_range(Span.on_row(op.row, 0, len(view.text.line(op.row)))),
                "command": {
                    "title": f"Show {flow_of(op)} flow",
                    "command": _SHOW_GRAPH,
                    "arguments": [view.uri, op.row],
                },
            }
            for op in drawable(walked_chunks(view.module))
        ]

    @session.feature("mie/graph")
    def graph(params: Any) -> Any:
        # pygls does not check the params of a method that is not the specification's.
        uri = getattr(getattr(params, "textDocument", None), "uri", None)
        row = getattr(params, "line", None)
        if not isinstance(uri, str) or not (row is None or type(row) is int):
            raise JsonRpcInvalidParams("expected `textDocument.uri`, and a whole number as `line`")

        def answer(view: View) -> dict[str, Any]:
            op = None if row is None else drawable_at(view.module, row)
            ops = [op] if op else drawable(walked_chunks(view.module))
            line = op.row if op else None
            if getattr(params, "separate", None) is True:
                return {"dots": [to_dot([each]) for each in ops], "line": line}
            return {"dot": to_dot(ops), "line": line}

        return session.ask(uri, answer)
