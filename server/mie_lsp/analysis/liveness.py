"""The registers that are live into each block, by the two passes of Brandner and others.

The first pass goes backwards over the blocks and leaves out the back edges. The second adds what is
live into a loop's header to every block of the loop. Sets of registers are the bits of integers.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from mie_lsp.analysis.loops import Loop
from mie_lsp.analysis.order import postorder
from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Block, Op, Region, Register
from mie_lsp.ir.walk import ops_in, regions_around


class Liveness:
    def __init__(self, region: Region, loops: Mapping[Block, Loop]) -> None:
        self._loops = loops
        self._bits: dict[Register, int] = {}
        self._without_back_edges: dict[Block, int] = {}
        uses = _outside_uses(region)
        for block in paced(postorder(region.blocks[:1], self._forward_successors, set())):
            live = 0
            for successor in self._forward_successors(block):
                live |= self._without_back_edges[successor]
            for register in uses[block]:
                live |= 1 << self._bits.setdefault(register, len(self._bits))
            for register in (*block.parameters, *(r for op in block.ops for r in op.results)):
                if register in self._bits:
                    live &= ~(1 << self._bits[register])
            self._without_back_edges[block] = live
        self._registers = list(self._bits)

    def live_into(self, block: Block) -> list[Register]:
        """Of a reachable block: those defined before it that may be used in it or after it."""
        live = self._without_back_edges[block]
        loop = self._loops.get(block)
        while loop:
            live |= self._without_back_edges[loop.header]
            loop = loop.parent
        found = []
        while live:
            highest = live.bit_length() - 1
            found.append(self._registers[highest])
            live ^= 1 << highest
        return found

    def _forward_successors(self, source: Block) -> Iterator[Block]:
        """An edge into the middle of an irreducible loop counts as one to its header."""
        for target in source.successors:
            left, around, entered = self._loops.get(source), self._loops.get(target), None
            while around is not left:
                if around and (left is None or around.depth >= left.depth):
                    entered, around = around, around.parent
                elif left:
                    left = left.parent
            if entered:
                yield entered.header
            elif around is None or around.header is not target:
                yield target


def _outside_uses(region: Region) -> dict[Block, set[Register]]:
    """Of registers that the region's other blocks define, or what lies around the region."""
    around = set(regions_around(region)) - {region}
    uses: dict[Block, set[Register]] = {block: set() for block in region.blocks}
    for block in paced(region.blocks):
        for place, register in _uses_in(block):
            home = register.owner.region
            # An op's header holds the parameters of a region inside it, and they have no block.
            if home in around or (home is region and register.block not in (None, place)):
                uses[place].add(register)
    return uses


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
