"""Dominators, by Lengauer and Tarjan's algorithm, with no recursion and in near-linear time."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Block


def compute_dominance(blocks: Sequence[Block]) -> None:
    """Set what `Block.dominates` and `Block.is_reachable` tell, from the blocks' edges."""
    number, parents = _depth_first(blocks[0])
    order = list(number)
    dominators = _immediate_dominators(order, number, parents)
    sizes = [1] * len(order)
    for index in range(len(order) - 1, 0, -1):
        sizes[dominators[index]] += sizes[index]
    for block in blocks:
        block.is_reachable = False
        block.dominator_order = block.dominated_end = -1
    # Number the dominator tree in preorder: each subtree gets a run of numbers.
    next_free = [1] * len(order)
    for index, block in enumerate(paced(order)):
        start = next_free[dominators[index]] if index else 0
        if index:
            next_free[dominators[index]] += sizes[index]
        next_free[index] = start + 1
        block.is_reachable = True
        block.dominator_order, block.dominated_end = start, start + sizes[index]


def _depth_first(entry: Block) -> tuple[dict[Block, int], list[int]]:
    number: dict[Block, int] = {}
    parents: list[int] = []
    pending = [(entry, 0)]
    while pending:
        block, parent = pending.pop()
        if block not in number:
            own = number[block] = len(parents)
            parents.append(parent)
            for successor in block.successors:
                pending.append((successor, own))
    return number, parents


def _immediate_dominators(
    order: list[Block], number: dict[Block, int], parents: list[int]
) -> list[int]:
    count = len(order)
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
        for predecessor in order[node].predecessors:
            source = number.get(predecessor, node)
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
