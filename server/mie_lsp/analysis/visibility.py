"""The registers that an op may use, nearest first, at a cost that a huge region does not raise.

The IR has no dominance for a region that holds a half-typed op, which is just where it is wanted
here. So it is worked out again, for the blocks that lead to the op.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from mie_lsp.analysis.dominance import Segment, dominates, dominator_tree, flow_graph, segment_at
from mie_lsp.analysis.surroundings import intended_traits
from mie_lsp.ir.definitions import GRAPH_SCOPE, ISOLATED
from mie_lsp.ir.nodes import Block, Op, Register
from mie_lsp.ir.walk import ancestors, offset_of

_MOST_BLOCKS = 200
_MOST_OPS = 1000


class Visible:
    def __init__(self, op: Op) -> None:
        self.levels: list[_Level] = []
        """From the op's own region outwards, up to an isolated op."""
        for each in (op, *ancestors(op)):
            if each is not op and ISOLATED in intended_traits(each):
                break
            self.levels.append(_Level(each))

    @property
    def tables(self) -> list[dict[str, Register]]:
        return [level.op.region.registers for level in self.levels]

    def find(self, name: str) -> Register | None:
        """What the name means here, if it may be used."""
        for level in self.levels:
            if register := level.op.region.registers.get(name):
                return register if level.sees(register) else None
        return None

    def nearby(self) -> Iterator[Register]:
        """Every definition close above the op. Some may be hidden by inner ones, or skipped."""
        return chain.from_iterable(level.nearby() for level in self.levels)

    def parameters(self) -> Iterator[Register]:
        """Those of the regions around, which are of use however far above they are."""
        for level in self.levels:
            yield from level.op.region.header_parameters
            for entry in level.op.region.blocks[:1]:
                yield from entry.label_parameters


class _Level:
    """An op, and what of its own region it sees."""

    def __init__(self, op: Op) -> None:
        self.op = op
        self.is_graph = op.parent is not None and GRAPH_SCOPE in intended_traits(op.parent)
        self.window = _leading_to(op.block)
        self.dominators = _dominators(op.block, self.window)

    def sees(self, register: Register) -> bool:
        op, home = self.op, register.block
        if home is None or self.is_graph:
            return register.owner is not op or register.index < 0
        if home is op.block:
            return register.index < op.index
        if home in self.window or len(self.window) < _MOST_BLOCKS:
            return segment_at(home, register.index) in self.dominators
        return home.offset < op.offset and dominates(register, op)

    def nearby(self) -> Iterator[Register]:
        op, ops = self.op, self.op.block.ops
        index = bisect_left(ops, op.offset, key=offset_of)
        above = ops[max(0, index - _MOST_OPS) : index][::-1]
        below = ops[index + 1 : index + _MOST_OPS] if self.is_graph else []
        yield from _results(chain(above, below))
        yield from op.block.label_parameters
        for block in self.dominators:
            if isinstance(block, Block):
                yield from _results(reversed(block.ops))
                yield from block.label_parameters
        yield from op.region.header_parameters


def _results(ops: Iterable[Op]) -> Iterator[Register]:
    return (register for op in islice(ops, _MOST_OPS) for register in op.results)


def _leading_to(target: Block) -> dict[Block, None]:
    """The nearest blocks from which a path leads to the target."""
    found, order = {target: None}, [target]
    for block in order:
        for predecessor in islice(block.predecessors, _MOST_BLOCKS):
            if predecessor not in found and len(found) < _MOST_BLOCKS:
                found[predecessor] = None
                order.append(predecessor)
    return found


def _dominators(target: Block, window: dict[Block, None]) -> dict[Segment, None]:
    """Nearest first, without the target. For a block that nothing leads to yet, those above it."""
    blocks = target.region.blocks
    if not blocks or target is blocks[0]:
        return {}
    entry = blocks[0]
    graph = flow_graph(dict.fromkeys([entry, *window]))
    for block in window:
        # Whatever lies beyond the window may be reached from the entry by any path.
        if any(each not in graph for each in islice(block.predecessors, _MOST_BLOCKS + 1)):
            graph[entry.tails[-1] if entry.tails else entry].append(block)
    segments, parents = dominator_tree(graph)
    if target not in segments:
        index = bisect_left(blocks, target.offset, key=offset_of)
        above = [*reversed(blocks[max(0, index - _MOST_BLOCKS) : index]), entry]
        return dict.fromkeys(flow_graph(above))
    dominators: dict[Segment, None] = {}
    node = segments.index(target)
    while node:
        node = parents[node]
        dominators[segments[node]] = None
    return dominators
