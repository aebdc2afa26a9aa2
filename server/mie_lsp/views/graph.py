"""Draws the control flow of functions and the data flow of graphs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from mie_lsp.base.pausing import paced
from mie_lsp.ir.definitions import FUNCTION, GRAPH_SCOPE
from mie_lsp.ir.nodes import Block, Module, Op, Region, Register, Statement
from mie_lsp.ir.syntax_nodes import OperandSyntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.walk import ancestors, locate, ops_in, regions_around
from mie_lsp.syntax.tokens import Token
from mie_lsp.views.dot import Dot

Flow = Literal["control", "data"]

_EDGE_STYLES = {
    "select.chain": 'class=chain, style=dashed, color="#3b82f6"',
    "select.glue": 'class=glue, style=bold, color="#ef4444"',
}
"""By the name of the type that an edge carries."""


def to_dot(ops: Iterable[Op]) -> str:
    """One drawing, with a box for each of these functions and graphs."""
    ops = list(ops)
    dot = Dot(is_packed=len(ops) > 1)
    for op in ops:
        with dot.cluster(_header(op)):
            if not any(region.blocks for region in op.regions):
                dot.node(["(no body)"], op.row, "shape=plaintext")
            elif flow_of(op) == "data":
                _draw_data_flow(dot, op)
            else:
                _draw_regions(dot, op)
    return str(dot)


def flow_of(op: Op) -> Flow | None:
    """What there is to draw of an op, if it is a function or a graph, or looks like one."""
    if not op.regions:
        return None
    if definition := op.intended:
        traits = definition.traits
        return "data" if GRAPH_SCOPE in traits else "control" if FUNCTION in traits else None
    blocks = [block for region in op.regions for block in region.blocks]
    inner = [each for block in blocks for each in block.ops]
    if any(each.name.startswith("+") for each in inner):
        return "data"
    if any(map(_is_known_function, inner)) or any(map(_is_known_function, ancestors(op))):
        return None
    return "control" if op.syntax.references or any(block.name for block in blocks) else None


def drawable(regions: Iterable[Region]) -> Iterator[Op]:
    """The functions and graphs at any depth, in the order of the text."""
    return (op for op in ops_in(regions) if op.regions and flow_of(op))


def drawable_at(module: Module, row: int) -> Op | None:
    """The innermost function or graph that holds the row."""
    region, _, op = locate(module, row)
    around = [op, *(each.op for each in regions_around(region))]
    return next((each for each in around if each and flow_of(each)), None)


def drawable_by_symbol(module: Module) -> dict[str, list[Op]]:
    """For each symbol, the functions and graphs that the ops of that name are or hold."""
    found: dict[str, list[Op]] = {}
    for op in drawable(module.chunks):
        for name in {_symbol_of(each) for each in (op, *ancestors(op))}:
            if name:
                found.setdefault(name, []).append(op)
    return found


def _symbol_of(op: Op) -> str | None:
    syntax = op.syntax
    token = syntax.symbol or (None if op.definition else next(iter(syntax.references), None))
    return op.syntax.symbol_name(token) if token else None


def _is_known_function(op: Op) -> bool:
    return op.intended is not None and FUNCTION in op.intended.traits


def _draw_regions(dot: Dot, op: Op) -> list[str]:
    """Gives the node of each region's entry."""
    return [
        _draw_control_flow(dot, region, part.name if part and len(op.regions) > 1 else "entry")
        for region, (_, part, _) in zip(op.regions, op.syntax.regions, strict=True)
        if region.blocks
    ]


def _draw_control_flow(dot: Dot, region: Region, entry_title: str) -> str:
    """Draw the blocks, and the regions of their ops. Gives the entry's node."""
    nodes = {block: _draw_block(dot, block, entry_title) for block in region.blocks}
    for block, node in nodes.items():
        for op in block.ops:
            for target, label in _branches(op):
                dot.edge(node, nodes[target], label)
            if any(inner.blocks for inner in op.regions) and not flow_of(op):
                with dot.cluster(op.syntax.spelling, "style=dotted"):
                    entries = _draw_regions(dot, op)
                for entry in entries:
                    dot.edge(node, entry, style="class=region, style=dotted, arrowhead=empty")
    return nodes[region.blocks[0]]


def _draw_block(dot: Dot, block: Block, entry_title: str) -> str:
    if label := block.syntax.label:
        title, row = _text(block, label.name, label.last), block.row
    else:
        title, row = entry_title, block.ops[0].row
    lines = [title, *(f"  {_op_text(op)}" for op in paced(block.ops))]
    return dot.node(lines, row, "" if block.is_reachable else "style=dashed")


def _branches(op: Op) -> Iterator[tuple[Block, str]]:
    successors = [each for each in op.successors if each.is_branch]
    for successor in successors:
        if target := successor.block:
            yield target, successor.part.name if successor.part and successors[1:] else ""


def _draw_data_flow(dot: Dot, graph: Op) -> None:
    ops = [op for region in graph.regions for block in region.blocks for op in block.ops]
    nodes = {op: dot.node(_node_lines(op), op.row, 'style="rounded"') for op in ops}
    inputs: dict[Register, str] = {}
    for op in ops:
        inner = set(ops_in(op.regions))
        for user in (op, *ops_in(op.regions)):
            for operand, register in zip(user.syntax.uses, user.uses, strict=False):
                if register is None or (user is not op and _is_inside(register, op, inner)):
                    continue
                owner = register.owner
                source = nodes.get(owner) if isinstance(owner, Op) else None
                if source is None and (source := inputs.get(register)) is None:
                    lines = [f"{register.name} : {register.type}"]
                    source = dot.node(lines, register.span.start.row, "shape=plaintext")
                    inputs[register] = source
                style = _EDGE_STYLES.get(_carried(operand, register).name, "")
                dot.edge(source, nodes[op], register.name, style)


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


def _node_lines(op: Op) -> list[str]:
    """The op without the operands that its edges show, and under it the types of its results."""
    syntax = op.syntax
    if op.definition is None:
        return [_op_text(op)]
    results = ", ".join(map(op.syntax.text_of, syntax.results))
    pieces = [f"{results} =" if results else "", op.syntax.spelling]
    pieces += [_text(op, each.first, each.last) for each in syntax.attributes.values()]
    uses = zip(syntax.uses, op.uses, strict=False)
    pieces += [op.syntax.text_of(operand.token) for operand, register in uses if register is None]
    types = ", ".join(str(register.type) for register in op.results)
    return [" ".join(filter(None, pieces)), *filter(None, [types])]


def _header(op: Op) -> str:
    if op.syntax.style == "generic" and (symbol := _symbol_of(op)):
        return f"{op.syntax.spelling} {symbol}"
    body = op.syntax.regions[0].token
    return op.syntax.one_line([token for token in op.syntax.op_tokens if token.order < body.order])


def _op_text(op: Op) -> str:
    return op.syntax.one_line(op.syntax.op_tokens)


def _text(statement: Statement, first: Token, last: Token) -> str:
    return statement.syntax.one_line(statement.syntax.tokens_between(first, last))
