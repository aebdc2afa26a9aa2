"""Draws a function's blocks and branches, with a frame around each loop.

A block is cut after each op that has regions, and those stand between the two pieces, two abreast.
So structured code runs down the page as its text does.
"""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.analysis.loops import Loop
from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Block, Op, Region
from mie_lsp.views.drawable import has_inner_flow, title_of, titled_regions
from mie_lsp.views.drawing import Arrow, Box, Cluster, Drawing
from mie_lsp.views.loop_nest import LoopNest, branches, describe, exits_of, is_loop, name_of, row_of

_DEEPEST_FRAME = 4
"""The header of a deeper loop says so itself."""
_LOOP_COLOUR = 'color="#d97706"'
# The fill lets a dark page, or an outer loop, shine through.
_LOOP = f'style="rounded,filled", {_LOOP_COLOUR}, fillcolor="#d9770612"'
# A cluster inherits what it does not set.
_REGIONS = "style=dotted, color=black"
_LOOP_HEADER = f"{_LOOP_COLOUR}, penwidth=2"
_STYLES = {"back": f"class=back, {_LOOP_HEADER}", "exit": 'class=exit, color="#16a34a", penwidth=2'}
_REGION_EDGE = "class=region, style=dotted, arrowhead=empty"


class _Ends(NamedTuple):
    """Of what has been drawn of some regions."""

    first: Box
    last: list[Box]


def draw_control_flow(drawing: Drawing, function: Op) -> None:
    _draw_regions(drawing, function, None)


def _draw_regions(drawing: Drawing, op: Op, above: Box | None) -> _Ends:
    drawn = [
        _RegionDrawer(drawing, region, title).draw() for title, region in paced(titled_regions(op))
    ]
    last = [above] if above else []
    for start in range(0, len(drawn), 2):
        abreast = drawn[start : start + 2]
        drawing.arrows += [
            Arrow(tail, ends.first, role="spacer") for tail in last for ends in abreast
        ]
        last = [box for ends in abreast for box in ends.last]
    return _Ends(drawn[0].first, last)


class _RegionDrawer:
    def __init__(self, drawing: Drawing, region: Region, title: str) -> None:
        self._drawing, self._region, self._title = drawing, region, title
        self._nest = LoopNest(region)
        self._starts: dict[Block, Box] = {}
        self._branches: list[tuple[Box, Op]] = []
        self._last: list[Box] = []

    def draw(self) -> _Ends:
        self._draw_members(None)
        for box, op in paced(self._branches):
            for target, label in branches(op):
                kind = self._nest.kind_of(op.block, target)
                if kind in ("exit", "side entry"):
                    label = f"{label} ({kind})".lstrip()
                arrow = Arrow(box, self._starts[target], label, _STYLES.get(kind, ""), op.row)
                if not self._nest.comes_before(op.block, target):
                    arrow = arrow._replace(role="upward")
                self._drawing.arrows.append(arrow)
        return _Ends(self._starts[self._region.blocks[0]], self._last)

    def _draw_members(self, loop: Loop | None) -> None:
        has_frames = loop is None or loop.depth < _DEEPEST_FRAME
        for member in paced(self._nest.members(loop) if has_frames else self._nest.walk(loop)):
            if isinstance(member, Block):
                self._draw_block(member)
            elif has_frames:
                with self._drawing.cluster(describe(member) + exits_of(member, name_of), _LOOP):
                    self._draw_members(member)

    def _draw_block(self, block: Block) -> None:
        drawing = self._drawing
        loop = self._nest.loops.get(block)
        style = "" if block.is_reachable else "style=dashed"
        lines, row = self._heading(block), row_of(block)
        name = block.name or f"the block at line {row + 1}"
        frame: Cluster | None = None
        for ops in _pieces(block):
            lines += [f"  {_text_of(op)}" for op in paced(ops)]
            if frame is None:
                is_header = loop and loop.header is block
                box = drawing.box(name, lines, row, _LOOP_HEADER if is_header else style)
                self._starts[block] = box
            else:
                box = drawing.box(name, lines, ops[0].row, style)
                *others, lowest = self._last
                drawing.arrows += [Arrow(each, box, role="spacer") for each in others]
                drawing.arrows.append(Arrow(lowest, box, style=_REGION_EDGE, leaves=frame))
            self._branches += [(box, op) for op in paced(ops) if not op.is_plain]
            self._last, lines = [box], []
            if ops and has_inner_flow(op := ops[-1]):
                with drawing.cluster(
                    op.syntax.spelling, _LOOP if is_loop(op) else _REGIONS
                ) as frame:
                    first, self._last = _draw_regions(drawing, op, box)
                drawing.arrows.append(Arrow(box, first, style=_REGION_EDGE, enters=frame))

    def _heading(self, block: Block) -> list[str]:
        lines = []
        if block is self._region.blocks[0] and (self._title or not block.name):
            lines.append(self._title or "entry")
        loop = self._nest.loops.get(block)
        if loop and loop.header is block and loop.depth > _DEEPEST_FRAME:
            lines.append(f"; {describe(loop)}")
        if label := block.syntax.label:
            lines.append(block.syntax.one_line(block.syntax.tokens_between(label.name, label.last)))
        return lines


def _pieces(block: Block) -> list[list[Op]]:
    pieces: list[list[Op]] = [[]]
    for op in paced(block.ops):
        pieces[-1].append(op)
        if op.regions and op is not block.ops[-1] and has_inner_flow(op):
            pieces.append([])
    return pieces


def _text_of(op: Op) -> str:
    if op.regions and has_inner_flow(op) and op.syntax.style != "generic" and not op.successors:
        return title_of(op)
    return op.syntax.one_line(op.syntax.op_tokens)
