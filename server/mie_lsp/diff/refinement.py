"""Tells alike nodes apart by their surroundings: colour refinement, with individualization.

It cannot order some very regular graphs, such as a ring of six beside two rings of three, so two
orders of such a graph may have different canonical texts.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

from mie_lsp.base.pausing import paced, pause
from mie_lsp.diff.tree import Node

_PARENT, _CHILD, _INPUT, _USER, _ENTRY, _MEMBER = range(6)


def distinct_colours(nodes: Sequence[Node]) -> dict[Node, int]:
    """A different number for each node, which does not depend on the order of blocks or symbols.

    Where refinement leaves a tie, one node is picked. It makes no difference which, except in
    contrived, highly regular graphs: there, equal texts may be reported as changed.
    """
    partition = _Partition(nodes)
    partition.refine(list(partition.colours))
    while partition.tied:
        members = partition.classes[colour := partition.tied[0]]
        if len(members) < 2:
            heappop(partition.tied)
        else:
            picked, _ = members.popitem()
            partition.add_class([picked], hash((colour, len(members))))
            partition.refine([picked])
    return partition.colours


class _Partition:
    """Colours are hashes of integers only, which are the same in every process."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.edges: dict[Node, list[tuple[Node, int]]] = defaultdict(list)
        self.colours: dict[Node, int] = {}
        self.classes: dict[int, dict[Node, None]] = {}
        self.tied: list[int] = []
        """A heap of the colours that several nodes have or had."""
        for node in paced(nodes):
            self._connect(node)
        alike = defaultdict(list)
        for node in paced(self.edges):
            alike[node.label.digest].append(node)
        for colour in sorted(alike):
            self.add_class(alike[colour], colour)

    def _connect(self, node: Node) -> None:
        position = 0
        for child in node.children:
            if child.is_ordered:
                position += 1
            self._join(node, child, (_PARENT, _CHILD), position if child.is_ordered else 0)
        for slot, (source, port) in enumerate(zip(node.inputs, node.ports, strict=True)):
            self._join(node, source, (_USER, _INPUT), hash((slot, port + 1)))
        if node.entry:
            self._join(node.entry, node, (_ENTRY, _MEMBER), 0)

    def _join(self, one: Node, other: Node, roles: tuple[int, int], detail: int) -> None:
        self.edges[one].append((other, hash((roles[0], detail))))
        self.edges[other].append((one, hash((roles[1], detail))))

    def add_class(self, members: Iterable[Node], colour: int) -> None:
        while colour in self.classes:
            colour += 1
        self.classes[colour] = dict.fromkeys(members)
        self.colours.update(dict.fromkeys(members, colour))
        if len(self.classes[colour]) > 1:
            heappush(self.tied, colour)

    def refine(self, changed: list[Node]) -> None:
        """It looks only at the neighbours of nodes with a new colour, so a chain is cheap."""
        colours, classes = self.colours, self.classes
        while changed:
            pause()
            signatures: dict[Node, int] = defaultdict(int)
            for node in paced(changed):
                for neighbour, edge in self.edges[node]:
                    if len(classes[colours[neighbour]]) > 1:
                        signatures[neighbour] += hash((edge, colours[node]))
            touched: dict[int, dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
            for node, signature in paced(signatures.items()):
                touched[colours[node]][signature].append(node)
            ordered = paced(sorted(touched))
            changed = [node for colour in ordered for node in self._split(colour, touched[colour])]

    def _split(self, colour: int, groups: dict[int, list[Node]]) -> list[Node]:
        """Those that were not touched keep the colour, or else the largest group does."""
        members, moved = self.classes[colour], []
        if sum(map(len, groups.values())) == len(members):
            del groups[max(groups, key=lambda signature: (len(groups[signature]), signature))]
        for signature in sorted(groups):
            for node in groups[signature]:
                del members[node]
            self.add_class(groups[signature], hash((colour, signature)))
            moved += groups[signature]
        return moved
