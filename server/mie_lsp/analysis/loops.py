"""A region's loops and their nesting, by Havlak's algorithm with Ramalingam's near-linear fix.

A depth-first search numbers the blocks. An edge to a block on the search's path is a back edge,
and its target a header. From the last header to the first, each loop is found by walking backwards
from its back edges, and then stands for one node. A loop that can be entered elsewhere than at its
header is irreducible; its header is merely the entry that the search came to first.
"""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field

from mie_lsp.base.pausing import paced, pause
from mie_lsp.ir.nodes import Block, Region


@dataclass(eq=False, repr=False)
class Loop:
    header: Block
    latches: list[Block]
    """The sources of its back edges, in the order of the text."""
    is_irreducible: bool
    parent: Loop | None = None
    depth: int = 1
    children: list[Loop] = field(default_factory=list)
    own_blocks: list[Block] = field(default_factory=list)
    """Those that lie in none of its children, in the order of the text."""

    def blocks(self) -> list[Block]:
        """With those of the loops inside it."""
        loops = [self]
        for loop in loops:
            loops += loop.children
        return [block for loop in paced(loops) for block in loop.own_blocks]

    def exits(self) -> list[tuple[Block, Block]]:
        """The edges that leave it, in the order of the text. It takes time in the loop's size."""
        inside = set(self.blocks())
        return [
            (source, target)
            for source in paced(sorted(inside, key=_position))
            for target in dict.fromkeys(source.successors)
            if target not in inside
        ]


def find_loops(region: Region) -> dict[Block, Loop]:
    """The innermost loop of each block that lies in one. An unreachable block lies in none."""
    if not any(block.successors for block in paced(region.blocks)):
        return {}
    innermost = _collapse(_Search(region.blocks[0]))
    for block in paced(region.blocks):
        if loop := innermost.get(block):
            loop.own_blocks.append(block)
            if loop.header is block and loop.parent:
                loop.parent.children.append(loop)
    return innermost


class _Search:
    """The reachable blocks in preorder. The other lists go by a block's number in it."""

    def __init__(self, entry: Block) -> None:
        self.blocks: list[Block] = []
        self.ends: list[int] = []
        """A block's descendants have the numbers from its own up to this."""
        self.predecessors: list[list[int]] = []
        self.latches: dict[int, list[int]] = {}
        self.edges_under: dict[int, list[tuple[int, int]]] = {}
        """The edges that are no back edges, by the nearest common ancestor of their ends."""
        self._run(entry)

    def _run(self, entry: Block) -> None:
        numbers: dict[Block, int] = {}
        path: list[int] = []
        pending = [iter([entry])]
        while pending:
            pause()
            block = next(pending[-1], None)
            if block is None:
                pending.pop()
                if path:
                    self.ends[path.pop()] = len(self.blocks)
            elif block in numbers:
                self._add_edge(path, numbers[block])
            else:
                number = numbers[block] = len(self.blocks)
                self.blocks.append(block)
                self.ends.append(0)
                self.predecessors.append([])
                if path:
                    self._add_edge(path, number)
                path.append(number)
                pending.append(iter(sorted(set(block.successors), key=_position)))

    def _add_edge(self, path: list[int], target: int) -> None:
        source, ancestor = path[-1], path[bisect_right(path, target) - 1]
        self.predecessors[target].append(source)
        if ancestor == target:
            self.latches.setdefault(target, []).append(source)
        else:
            self.edges_under.setdefault(ancestor, []).append((source, target))


def _collapse(search: _Search) -> dict[Block, Loop]:
    blocks = search.blocks
    merged_into = list(range(len(blocks)))
    sources: list[list[int]] = [[] for _ in blocks]
    # Of all the predecessors of a node's blocks.
    lowest = [min(each, default=0) for each in search.predecessors]
    highest = [max(each, default=0) for each in search.predecessors]
    innermost: dict[Block, Loop] = {}
    loops: list[Loop] = []

    def node_of(number: int) -> int:
        while merged_into[number] != number:
            merged_into[number] = merged_into[merged_into[number]]
            number = merged_into[number]
        return number

    for header in paced(range(len(blocks) - 1, -1, -1)):
        # No loop further down holds both ends of these, so only now do they matter.
        for source, target in search.edges_under.get(header, ()):
            sources[node_of(target)].append(source)
        if header not in search.latches:
            continue
        pending = list(search.latches[header])
        loop = Loop(blocks[header], sorted((blocks[n] for n in pending), key=_position), False)
        innermost[loop.header] = loop
        loops.append(loop)
        while pending:
            pause()
            if (node := node_of(pending.pop())) == header:
                continue
            merged_into[node] = header
            pending += sources[node]
            if (inner := innermost.setdefault(blocks[node], loop)) is not loop:
                inner.parent = loop
            loop.is_irreducible |= lowest[node] < header or highest[node] >= search.ends[header]
            lowest[header] = min(lowest[header], lowest[node])
            highest[header] = max(highest[header], highest[node])
    for loop in reversed(loops):
        loop.depth = loop.parent.depth + 1 if loop.parent else 1
    return innermost


def _position(block: Block) -> int:
    return block.offset
