"""Draws the control flow of functions and the data flow of graphs."""

from __future__ import annotations

from collections.abc import Iterable

from mie_lsp.ir.nodes import Op
from mie_lsp.views.control_flow import draw_control_flow
from mie_lsp.views.data_flow import draw_data_flow
from mie_lsp.views.dot import write_dot
from mie_lsp.views.drawable import flow_of, title_of
from mie_lsp.views.drawing import Drawing


def to_dot(ops: Iterable[Op]) -> str:
    """One `digraph`, with a box for each of these functions and graphs."""
    return write_dot([_draw(op) for op in ops])


def _draw(op: Op) -> Drawing:
    drawing = Drawing(title_of(op), range(op.row, op.row + op.height))
    if not any(region.blocks for region in op.regions):
        drawing.box("", ["(no body)"], op.row, "shape=plaintext")
    elif flow_of(op) == "data":
        draw_data_flow(drawing, op)
    else:
        draw_control_flow(drawing, op)
    return drawing
