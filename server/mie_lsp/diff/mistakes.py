"""Marks the mistakes that lie only in names, order or braces, which a comparison ignores.

Without the mark, a valid text and one that defines a register twice would be the same.
"""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.placement import is_graph, is_opaque
from mie_lsp.base.pausing import paced
from mie_lsp.diff.order import is_open_ended
from mie_lsp.diff.tree import Labels, Node, Tree
from mie_lsp.ir.definitions import TERMINATOR
from mie_lsp.ir.nodes import Block, Region


def mark_mistakes(tree: Tree, labels: Labels) -> None:
    """The tree must still be in the order of the text."""
    for owner in paced([node for node in tree.nodes if node.children and not node.entry]):
        for blocks in owner.regions:
            for node, mistake in _mistakes_in(owner, blocks):
                node.label = labels.of(node.meaning, mistake)


def _mistakes_in(owner: Node, blocks: list[Node]) -> Iterator[tuple[Node, str]]:
    """Each mistake is worded to follow "this", "now" or "no longer"."""
    if (region := blocks[0].region) is None:
        return
    if not region.is_closed:
        yield owner, "lacks a `}`"
    if region.duplicates:
        again = {each for registers in region.duplicates.values() for each in registers[1:]}
        for node in paced([*blocks, *(op for block in blocks for op in block.children)]):
            if not again.isdisjoint(node.outputs):
                yield node, "defines a register that is already defined"
    for block in paced(blocks[1:]):
        assert isinstance(block.source, Block)
        if region.labels.get(block.source.name or "") is not block.source:
            yield block, "has the name of another block"
    if is_graph(region) or is_opaque(region):
        return
    if _is_valid_if_last(blocks, region):
        yield next(filter(is_open_ended, blocks)), "has no terminator and is not last"
    for block in paced(blocks):
        if not all(op.is_ordered for op in block.children):
            yield from _misplaced_symbols(block)


def _is_valid_if_last(blocks: list[Node], region: Region) -> bool:
    """Whether one block has no terminator, and would need none if it were the last."""
    if len(blocks) < 3 or is_open_ended(blocks[0]) or is_open_ended(blocks[-1]):
        return False
    part = region.op.region_parts[region.op.regions.index(region)] if region.op else None
    if part and part.terminator == "always":
        return False
    return len([block for block in blocks if is_open_ended(block)]) == 1


def _misplaced_symbols(block: Node) -> Iterator[tuple[Node, str]]:
    """Symbols may come in any order, but not before a register that they use, nor after the end."""
    has_registers = any(op.outputs for op in block.children)
    is_ended = False
    for op in paced(block.children):
        if is_ended and not op.is_ordered:
            yield op, "follows a terminator"
        is_ended = is_ended or TERMINATOR in op.op.traits
        for source in op.all_inputs() if has_registers else ():
            is_below = source.parent is block and source.written_index > op.written_index
            if is_below and not (op.is_ordered and source.is_ordered):
                yield op, "uses a register above its definition"
