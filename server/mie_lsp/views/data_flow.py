"""Draws a graph's ops, with an edge for each use of a value."""

from __future__ import annotations

from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.syntax_nodes import OperandSyntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.walk import ops_in
from mie_lsp.views.drawing import Arrow, Box, Drawing

_EDGE_STYLES = {
    "select.chain": 'class=chain, style=dashed, color="#3b82f6"',
    "select.glue": 'class=glue, style=bold, color="#ef4444"',
}
"""By the name of the type that an edge carries."""


def draw_data_flow(drawing: Drawing, graph: Op) -> None:
    ops = [op for region in graph.regions for block in region.blocks for op in block.ops]
    boxes = {op: _draw_op(drawing, op) for op in paced(ops)}
    inputs: dict[Register, Box] = {}
    for op in ops:
        inner = set(ops_in(op.regions))
        for user in (op, *ops_in(op.regions)):
            for operand, register in zip(user.syntax.uses, user.uses, strict=False):
                if register is None or (user is not op and _is_inside(register, op, inner)):
                    continue
                owner = register.owner
                source = boxes.get(owner) if isinstance(owner, Op) else None
                if source is None and (source := inputs.get(register)) is None:
                    lines = [f"{register.name} : {register.type}"]
                    source = drawing.box(
                        register.name, lines, register.span.start.row, "shape=plaintext"
                    )
                    inputs[register] = source
                style = _EDGE_STYLES.get(_carried(operand, register).name, "")
                drawing.arrows.append(Arrow(source, boxes[op], register.name, style))


def _draw_op(drawing: Drawing, op: Op) -> Box:
    name = op.results[0].name if op.results else op.syntax.spelling
    return drawing.box(name, _box_lines(op), op.row, 'style="rounded"')


def _is_inside(register: Register, op: Op, inner: set[Op]) -> bool:
    holder = register.owner.region.op
    return holder is op or holder in inner or (register.owner is op and register.index < 0)


def _carried(operand: OperandSyntax, register: Register) -> Type:
    """The register's type, or if an error hides that, what the use says of it."""
    if register.type is not UNKNOWN:
        return register.type
    if operand.stated:
        return operand.stated.type
    return (operand.part and operand.part.constraint.exact) or UNKNOWN


def _box_lines(op: Op) -> list[str]:
    """The op without the operands that its edges show, and under it the types of its results."""
    syntax = op.syntax
    if op.definition is None:
        return [syntax.one_line(syntax.op_tokens)]
    results = ", ".join(map(op.syntax.text_of, syntax.results))
    pieces = [f"{results} =" if results else "", op.syntax.spelling]
    pieces += [
        syntax.one_line(syntax.tokens_between(each.first, each.last))
        for each in syntax.attributes.values()
    ]
    uses = zip(syntax.uses, op.uses, strict=False)
    pieces += [op.syntax.text_of(operand.token) for operand, register in uses if register is None]
    types = ", ".join(str(register.type) for register in op.results)
    return [" ".join(filter(None, pieces)), *filter(None, [types])]
