"""A region's loops, dominators and live registers, for questions about one of its blocks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from mie_lsp.analysis.dominance import FlowGraph, dominator_tree
from mie_lsp.analysis.loops import find_loops
from mie_lsp.analysis.order import postorder
from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Block, Op, Region, Register
from mie_lsp.ir.walk import ops_in, regions_around


class RegionGraph:
    """It goes by the edges alone, so it also serves regions whose dominance is not checked."""

    def __init__(self, region: Region) -> None:
        self.loops = find_loops(region)
        self.dominators = _immediate_dominators(region)
        """Of each reachable block but the entry."""
        self.is_complete = not any(
            _may_hide_edge(op) for block in paced(region.blocks) for op in block.ops
        )
        self._region = region
        self._around = set(regions_around(region)) - {region}
        self._uses: dict[Block, set[Register]] = {block: set() for block in region.blocks}
        for block in paced(region.blocks):
            for place, register in _uses_in(block):
                if register.block is not place and self._is_visible(register):
                    self._uses[place].add(register)

    def is_reachable(self, block: Block) -> bool:
        return block in self.dominators or block is self._region.blocks[0]

    def live_into(self, block: Block) -> set[Register]:
        """The registers that are defined before the block, and may be used in it or after it.

        A register is live if a use can be reached without passing its definition, which lies in a
        dominator. So one search goes past the dominators one at a time, the nearest first.
        """
        dominators = list(self._dominators_of(block))
        seen, reached = set(dominators), {block}
        used: dict[Block | None, set[Register]] = defaultdict(set)

        def search(start: Block) -> None:
            seen.discard(start)
            for each in postorder([start], lambda source: source.successors, seen):
                reached.update(each.successors)
                for register in self._uses[each]:
                    used[self._block_of(register)].add(register)

        search(block)
        live: set[Register] = set()
        for dominator in paced(dominators):
            live |= used[dominator]
            if dominator in reached:
                search(dominator)
        return (live | used[None]) - set(block.parameters)

    def _dominators_of(self, block: Block) -> Iterator[Block]:
        while block in self.dominators:
            block = self.dominators[block]
            yield block

    def _block_of(self, register: Register) -> Block | None:
        """None for one that is defined before the region starts."""
        return register.block if register.owner.region is self._region else None

    def _is_visible(self, register: Register) -> bool:
        """False for one that belongs to a region inside this one."""
        return self._block_of(register) is not None or register.owner.region in self._around


def _immediate_dominators(region: Region) -> dict[Block, Block]:
    graph: FlowGraph = {block: [*block.successors] for block in paced(region.blocks)}
    nodes, parents = dominator_tree(graph)
    blocks = [node for node in nodes if isinstance(node, Block)]
    return {blocks[number]: blocks[parents[number]] for number in range(1, len(blocks))}


def _may_hide_edge(op: Op) -> bool:
    return not op.is_plain and (op.is_broken or any(not each.block for each in op.successors))


def _uses_in(block: Block) -> Iterator[tuple[Block, Register]]:
    """With the block where each counts. A phi uses a value in the block that it is paired with."""
    for op in paced(block.ops):
        paired = _phi_blocks(op)
        for index, register in enumerate(op.uses):
            if register:
                yield paired.get(index) or block, register
        for inner in ops_in(op.regions):
            yield from ((block, register) for register in inner.uses if register)


def _phi_blocks(op: Op) -> dict[int, Block | None]:
    """By the index of the use."""
    blocks = [each.block for each in op.successors if not each.is_branch]
    if not blocks:
        return {}
    uses = enumerate(op.syntax.uses)
    indices = [index for index, use in uses if use.part and not use.part.must_dominate]
    return dict(zip(indices, blocks, strict=False))
