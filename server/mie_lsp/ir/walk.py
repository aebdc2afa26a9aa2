"""Walking the IR: down, up, and to a row."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter

from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Block, Module, Op, Region

offset_of = attrgetter("offset")


def ops_in(regions: Iterable[Region]) -> Iterator[Op]:
    """Every op at any depth, in the order of the text. Like the other long walks, it pauses."""
    return iter(paced(_ops_in(regions)))


def _ops_in(regions: Iterable[Region]) -> Iterator[Op]:
    pending = [_own_ops(regions)]
    while pending:
        for op in pending[-1]:
            yield op
            if op.regions:
                pending.append(_own_ops(op.regions))
                break
        else:
            pending.pop()


def statements_in(regions: Iterable[Region]) -> Iterator[Block | Op]:
    """Every label and op at any depth, in the order of the text."""
    return iter(paced(_statements_in(regions)))


def _statements_in(regions: Iterable[Region]) -> Iterator[Block | Op]:
    pending = [_own_statements(regions)]
    while pending:
        for statement in pending[-1]:
            yield statement
            if isinstance(statement, Op) and statement.regions:
                pending.append(_own_statements(statement.regions))
                break
        else:
            pending.pop()


def ancestors(op: Op) -> Iterator[Op]:
    """The ops around an op, from the inside out."""
    while (parent := op.region.op) is not None:
        yield parent
        op = parent


def regions_around(region: Region) -> Iterator[Region]:
    """The region itself, then those around it, out to the file's."""
    yield region
    while region.op is not None:
        region = region.op.region
        yield region


def chunk_of(region: Region) -> Region:
    while region.op is not None:
        region = region.op.region
    return region


def locate(module: Module, row: int) -> tuple[Region, Block | None, Op | None]:
    """The innermost region whose body holds the row, the block there, and the op on that row."""
    region = module.chunks[module.chunk_index(row)]
    while True:
        row -= region.offset
        block, op = statements_at(region, row)
        if op is None or row >= op.offset + op.height:
            return region, block, None
        row -= op.offset
        inner = region_at(op, row)
        if inner is None or not 0 <= row - inner.offset < inner.height:
            return region, block, op
        region = inner


def statements_at(region: Region, offset: int) -> tuple[Block | None, Op | None]:
    """The last block of the region that starts at or above an offset, and likewise its last op."""
    index = bisect_right(region.blocks, offset, key=offset_of)
    if not index:
        return None, None
    block = region.blocks[index - 1]
    index = bisect_right(block.ops, offset, key=offset_of)
    return block, block.ops[index - 1] if index else None


def region_at(op: Op, offset: int) -> Region | None:
    """The last region of the op whose body starts at or above an offset."""
    index = bisect_right(op.regions, offset, key=offset_of)
    return op.regions[index - 1] if index else None


def statements_between(module: Module, first_row: int, last_row: int) -> Iterator[Block | Op]:
    """The labels and ops, at any depth, that have a row in the range. Outer ones come first."""
    for region in module.chunks[module.chunk_index(first_row) : module.chunk_index(last_row) + 1]:
        yield from paced(_between(region, first_row, last_row))


def _between(region: Region, first: int, last: int) -> Iterator[Block | Op]:
    first, last = first - region.offset, last - region.offset
    blocks = region.blocks
    start = max(0, bisect_right(blocks, first, key=offset_of) - 1)
    for block in blocks[start : bisect_right(blocks, last, key=offset_of)]:
        label = block.syntax.label
        if label and block.offset + label.last.line >= first:
            yield block
        start = max(0, bisect_right(block.ops, first, key=offset_of) - 1)
        for op in block.ops[start : bisect_right(block.ops, last, key=offset_of)]:
            if op.offset + op.height > first:
                yield op
                for inner in op.regions:
                    yield from _between(inner, first - op.offset, last - op.offset)


def _own_ops(regions: Iterable[Region]) -> Iterator[Op]:
    return (op for region in regions for block in region.blocks for op in block.ops)


def _own_statements(regions: Iterable[Region]) -> Iterator[Block | Op]:
    for block in (block for region in regions for block in region.blocks):
        if block.name:
            yield block
        yield from block.ops
