"""Dominators, by Lengauer and Tarjan's algorithm, with no recursion and in near-linear time.

Control may leave a block at a branch in its middle. So the nodes of the graph are segments: the
start of each block, and the tail after each such branch.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from typing import TypeAlias

from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Block, BlockTail, Op, Register

Segment: TypeAlias = Block | BlockTail
FlowGraph: TypeAlias = dict[Segment, list[Segment]]
"""The successors of each segment. The entry comes first."""


def dominates(register: Register, op: Op) -> bool:
    """Whether a register dominates an op of the same region."""
    if register.block is None:
        return True
    if register.block is op.block:
        return register.index < op.index
    segment = segment_at(register.block, register.index)
    return segment.dominator_order <= op.block.dominator_order < segment.dominated_end


def segment_at(block: Block, index: int) -> Segment:
    """The one that holds the op with that `index`; for a parameter's -1, the block's start."""
    if not block.tails or index <= block.tails[0].branch.index:
        return block
    return block.tails[bisect_left(block.tails, index, key=_branch_index) - 1]


def _branch_index(tail: BlockTail) -> int:
    return tail.branch.index


def branch_targets(op: Op) -> list[Block]:
    return [each.block for each in op.successors if each.block and each.is_branch]


def compute_dominance(blocks: list[Block]) -> None:
    """Set what `dominates` and `Block.is_reachable` tell, from the blocks' edges."""
    graph = flow_graph(blocks)
    for segment in graph:
        segment.dominator_order = segment.dominated_end = -1
    segments, parents = dominator_tree(graph)
    sizes = [1] * len(segments)
    for node in range(len(segments) - 1, 0, -1):
        sizes[parents[node]] += sizes[node]
    # Number the tree in preorder: each subtree gets a run of numbers.
    next_free = [0] * len(segments)
    for node, segment in enumerate(paced(segments)):
        start = next_free[parents[node]]
        next_free[parents[node]] += sizes[node]
        next_free[node] = start + 1
        segment.dominator_order, segment.dominated_end = start, start + sizes[node]
    for block in blocks:
        block.is_reachable = block.dominator_order >= 0


def flow_graph(blocks: Iterable[Block]) -> FlowGraph:
    graph: FlowGraph = {}
    for block in paced(blocks):
        if not block.tails:
            graph[block] = [*block.successors]
            continue
        segment: Segment = block
        for tail in block.tails:
            graph[segment] = [*branch_targets(tail.branch), tail]
            segment = tail
        graph[segment] = [*branch_targets(block.ops[-1])]
    return graph


def dominator_tree(graph: FlowGraph) -> tuple[list[Segment], list[int]]:
    """The reachable segments, and for each the index of its immediate dominator, an earlier one.

    An edge that leaves the graph is ignored.
    """
    numbers: dict[Segment, int] = {}
    parents: list[int] = []
    predecessors: list[list[int]] = []
    pending = [(next(iter(graph)), 0)]
    while pending:
        segment, source = pending.pop()
        if segment in numbers:
            predecessors[numbers[segment]].append(source)
        elif segment in graph:
            own = numbers[segment] = len(parents)
            parents.append(source)
            predecessors.append([source])
            for successor in graph[segment]:
                pending.append((successor, own))
    return list(numbers), _immediate_dominators(parents, predecessors)


def _immediate_dominators(parents: list[int], predecessors: list[list[int]]) -> list[int]:
    """The nodes are numbered in the preorder of a depth-first search, whose tree is `parents`."""
    count = len(parents)
    semi, best, dominators = list(range(count)), list(range(count)), [0] * count
    ancestors = [-1] * count
    waiting: dict[int, list[int]] = {}

    def lowest_on_path(node: int) -> int:
        path = []
        top = node
        while ancestors[ancestors[top]] >= 0:
            path.append(top)
            top = ancestors[top]
        for step in reversed(path):
            above = ancestors[step]
            if semi[best[above]] < semi[best[step]]:
                best[step] = best[above]
            ancestors[step] = ancestors[above]
        return best[node]

    for node in paced(range(count - 1, 0, -1)):
        for source in predecessors[node]:
            candidate = source if source <= node else semi[lowest_on_path(source)]
            if candidate < semi[node]:
                semi[node] = candidate
        parent = ancestors[node] = parents[node]
        waiting.setdefault(semi[node], []).append(node)
        for other in waiting.pop(parent, ()):
            lowest = lowest_on_path(other)
            dominators[other] = lowest if semi[lowest] < semi[other] else parent
    for node in range(1, count):
        if dominators[node] != semi[node]:
            dominators[node] = dominators[dominators[node]]
    return dominators
