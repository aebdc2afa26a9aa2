"""Control flow as indented text, for a terminal. Each line starts with its place in the file:

3  loop ^head, exits to ^done:8
3    ^head -> ^body:5, ^done:8 (exit)
5    ^body -> ^head:3 (back)
8  ^done: func.return
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mie_lsp.analysis.loops import Loop
from mie_lsp.base.spelling import shortened
from mie_lsp.base.terminal import printable
from mie_lsp.ir.nodes import Block, Op, Region
from mie_lsp.views.drawable import flow_of, has_inner_flow, title_of, titled_regions
from mie_lsp.views.loop_nest import LoopNest, branches, describe, exits_of, is_loop, name_of, row_of

_DEEPEST_INDENT = 12
"""Of a region's loops. A deeper one still says its depth."""


class _Line(NamedTuple):
    row: int
    depth: int
    text: str


def to_outline(ops: Iterable[Op]) -> str:
    lines = [line for op in ops for line in _op_lines(op, 0)]
    width = len(str(max((line.row + 1 for line in lines), default=0)))
    return "".join(
        f"{row + 1:>{width}}  {'  ' * depth}{printable(text)}\n" for row, depth, text in lines
    )


def _op_lines(op: Op, depth: int) -> Iterator[_Line]:
    yield _Line(op.row, depth, ("loop " if is_loop(op) else "") + shortened(title_of(op)))
    for title, region in titled_regions(op):
        if flow_of(op) == "data":
            ops = (each for block in region.blocks for each in block.ops)
            yield from (_Line(each.row, depth + 1, _text_of(each)) for each in ops)
        else:
            yield from _region_lines(region, shortened(title), depth + 1)


def _region_lines(region: Region, title: str, depth: int) -> Iterator[_Line]:
    entry = region.blocks[0]
    if title and (entry.name or len(region.blocks) > 1):
        yield _Line(row_of(entry), depth, title)
        title, depth = "", depth + 1
    nest = LoopNest(region)
    for item in nest.walk(None):
        if isinstance(item, Loop):
            indent = depth + min(item.depth - 1, _DEEPEST_INDENT)
            exits = exits_of(item, _link) if item.depth <= _DEEPEST_INDENT else ""
            yield _Line(row_of(item.header), indent, describe(item) + exits)
            continue
        loop = nest.loops.get(item)
        indent = depth + min(loop.depth if loop else 0, _DEEPEST_INDENT)
        yield _Line(row_of(item), indent, _block_text(item, title or name_of(item), nest))
        for op in item.ops:
            if has_inner_flow(op):
                yield from _op_lines(op, indent + 1)


def _block_text(block: Block, name: str, nest: LoopNest) -> str:
    name += "" if block.is_reachable else " (unreachable)"
    edges = []
    for target in (target for op in block.ops for target, _ in branches(op)):
        kind = nest.kind_of(block, target)
        edges.append(_link(target) + (f" ({kind})" if kind else ""))
    if edges:
        return f"{name} -> {', '.join(edges)}"
    if not block.ops or has_inner_flow(block.ops[-1]):
        return name
    return f"{name}: {_text_of(block.ops[-1])}"


def _link(block: Block) -> str:
    return f"{name_of(block)}:{row_of(block) + 1}"


def _text_of(op: Op) -> str:
    return shortened(op.syntax.one_line(op.syntax.op_tokens))
