"""Finds, replaces and moves the statements of a region by their rows.

An *offset* counts rows from the start of the region's body.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from mie_lsp.asm.lowering import Statements, fill
from mie_lsp.base import limits
from mie_lsp.ir.nodes import Block, Module, Op, Region
from mie_lsp.ir.walk import offset_of, statements_at
from mie_lsp.syntax import tokens as kinds


def regions_holding(chunk: Region, start: int, end: int) -> list[tuple[Region, int]]:
    """The regions whose bodies hold all these rows, outermost first, each with its first row."""
    path = [(chunk, chunk.offset)]
    while len(path) <= limits.NESTING and (inner := _region_holding(*path[-1], start, end)):
        path.append(inner)
    return path


def _region_holding(outer: Region, origin: int, start: int, end: int) -> tuple[Region, int] | None:
    _, op = statements_at(outer, start - 1 - origin)
    if op is None:
        return None
    for region, (token, _, _) in zip(op.regions, op.syntax.regions, strict=True):
        top = origin + op.offset + region.offset
        bottom = top + region.height
        if not region.is_closed:
            # Whether a row at the very end of an open region is in it is yet to be seen.
            bottom -= 1
        if token.kind == kinds.REGION and top <= start and end <= bottom:
            return region, top
    return None


def start_of_statement(region: Region, offset: int) -> int:
    return min((top for top, end in _extents(region, offset) if end > offset), default=offset)


def end_of_statement(region: Region, offset: int) -> int:
    """Of the last one that starts at or above the offset."""
    return max((end for _, end in _extents(region, offset)), default=offset + 1)


def _extents(region: Region, offset: int) -> Iterator[tuple[int, int]]:
    block, op = statements_at(region, offset)
    if block and block.name:
        yield block.offset, block.offset + block.height
    if op:
        yield op.offset, op.offset + op.height


def start_of_previous_op(region: Region, offset: int) -> int:
    """Lines that are no operation do not part an op from its clause, so they are passed over."""
    while (op := statements_at(region, offset - 1)[1]) is not None:
        offset = op.offset
        if op.syntax.style != "invalid" or _has_body(op):
            break
    return offset


def end_of_orphan_clause(region: Region, offset: int) -> int:
    """Of a clause at the offset that had no op to continue, and may have one now."""
    block, _ = statements_at(region, offset)
    ops = block.ops if block else []
    for index in range(bisect_left(ops, offset, key=offset_of), len(ops)):
        op = ops[index]
        if op.syntax.style != "invalid":
            break
        if _has_body(op):
            return op.offset + op.height
    return offset


def _has_body(op: Op) -> bool:
    """A `{}` is a region too, but does not make its line a clause or part one from its op."""
    return any(region.token.kind == kinds.REGION for region in op.syntax.regions)


class Cut:
    """The statements of a region that start at an offset from `first` up to `last`."""

    def __init__(self, region: Region, first: int, last: int) -> None:
        blocks = region.blocks
        # The block above is touched too: it takes over the ops of a label that goes.
        start = max(0, bisect_left(blocks, first, key=offset_of) - 1)
        stop = max(bisect_left(blocks, last, key=offset_of), min(start + 1, len(blocks)))
        self._region, self._touched = region, slice(start, stop)
        self.statements: Statements = []
        self._before: Statements = []
        self._after: Statements = []
        for block in blocks[start:stop]:
            if not block.name or block.offset < first:
                self._before.append(block)
            else:
                (self.statements if block.offset < last else self._after).append(block)
            low, high = (bisect_left(block.ops, each, key=offset_of) for each in (first, last))
            self._before += block.ops[:low]
            self.statements += block.ops[low:high]
            self._after += block.ops[high:]

    def replace(self, module: Module, added: Statements, growth: int) -> None:
        """Put others in their place, and move all that is below by `growth` rows."""
        region = self._region
        if growth:
            _move(self._after, growth)
            _move_blocks(region.blocks[self._touched.stop :], growth)
            _grow(module, region, growth)
        blocks = fill(region, [*self._before, *added, *self._after])
        # An entry block with no label is there only while it has ops.
        region.blocks[self._touched] = [block for block in blocks if block.ops or block.name]


def _grow(module: Module, region: Region, growth: int) -> None:
    while True:
        region.height += growth
        op = region.op
        siblings = op.regions if op else module.chunks
        for later in siblings[siblings.index(region) + 1 :]:
            later.offset += growth
        if op is None:
            return
        op.height += growth
        region, ops = op.region, op.block.ops
        _move(ops[bisect_right(ops, op.offset, key=offset_of) :], growth)
        _move_blocks(region.blocks[bisect_right(region.blocks, op.offset, key=offset_of) :], growth)


def _move(statements: Statements | list[Op], growth: int) -> None:
    for statement in statements:
        statement.offset += growth


def _move_blocks(blocks: list[Block], growth: int) -> None:
    for block in blocks:
        block.offset += growth
        _move(block.ops, growth)
