"""A region's loops, dominators and live registers, for questions about one of its blocks."""

from __future__ import annotations

from mie_lsp.analysis.dominance import FlowGraph, dominator_tree
from mie_lsp.analysis.liveness import Liveness
from mie_lsp.analysis.loops import find_loops
from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Block, Op, Region


class RegionGraph:
    """It goes by the edges alone, so it also serves regions whose dominance is not checked."""

    def __init__(self, region: Region) -> None:
        self.loops = find_loops(region)
        self.liveness = Liveness(region, self.loops)
        self.dominators = _immediate_dominators(region)
        """Of each reachable block but the entry."""
        self.is_complete = not any(
            _may_hide_edge(op) for block in paced(region.blocks) for op in block.ops
        )

    def is_reachable(self, block: Block) -> bool:
        return block in self.dominators or block is block.region.blocks[0]


def _immediate_dominators(region: Region) -> dict[Block, Block]:
    graph: FlowGraph = {block: [*block.successors] for block in paced(region.blocks)}
    nodes, parents = dominator_tree(graph)
    blocks = [node for node in nodes if isinstance(node, Block)]
    return {blocks[number]: blocks[parents[number]] for number in range(1, len(blocks))}


def _may_hide_edge(op: Op) -> bool:
    return not op.is_plain and (op.is_broken or any(not each.block for each in op.successors))
