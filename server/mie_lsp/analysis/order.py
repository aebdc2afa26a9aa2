"""Depth-first orders and cycles, of blocks or of any other graph."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypeVar

from mie_lsp.base.pausing import paced, pause

Node = TypeVar("Node")


def reverse_postorder(
    entry: Node, successors: Callable[[Node], Iterable[Node]], seen: set[Node] | None = None
) -> list[Node]:
    """What the entry leads to, each after all that dominate it."""
    return postorder([entry], successors, set() if seen is None else seen)[::-1]


def postorder(
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]], seen: set[Node]
) -> list[Node]:
    """Each node after its successors, cycles aside. It skips those in `seen`, and adds to it."""
    order: list[Node] = []
    path: list[Node] = []
    pending = [iter(roots)]
    while pending:
        pause()
        node = next(pending[-1], None)
        if node is None:
            pending.pop()
            if path:
                order.append(path.pop())
        elif node not in seen:
            seen.add(node)
            path.append(node)
            pending.append(iter(successors(node)))
    return order


def cycles(successors: Mapping[Node, Collection[Node]]) -> list[set[Node]]:
    """The strongly connected components that hold a cycle, by Kosaraju's algorithm."""
    predecessors: dict[Node, list[Node]] = {node: [] for node in successors}
    for node in paced(successors):
        for successor in successors[node]:
            predecessors[successor].append(node)
    found: list[set[Node]] = []
    seen: set[Node] = set()
    for root in reversed(postorder(successors, successors.__getitem__, set())):
        if root not in seen:
            members = postorder([root], predecessors.__getitem__, seen)
            if len(members) > 1 or root in successors[root]:
                found.append(set(members))
    return found
