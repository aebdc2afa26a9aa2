"""A region's blocks in the order in which graphs and outlines show them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal

from mie_lsp.analysis.loops import Loop, find_loops
from mie_lsp.analysis.order import postorder
from mie_lsp.base.pausing import paced, pause
from mie_lsp.ir.nodes import Block, Op, Region

EdgeKind = Literal["", "back", "exit", "side entry"]
_MOST_EXITS = 4


class LoopNest:
    """Each loop's blocks stand together, and each block after those that lead to it."""

    def __init__(self, region: Region) -> None:
        self.loops = find_loops(region)
        self._members: dict[Loop | None, list[Block | Loop]] = {}
        for block in paced(self._in_flow_order(region)):
            loop = self.loops.get(block)
            if loop and loop.header is block:
                self._members.setdefault(loop.parent, []).append(loop)
                self._members.setdefault(loop, []).insert(0, block)
            else:
                self._members.setdefault(loop, []).append(block)
        items = list(self.walk(None))
        self._starts = {item: index for index, item in enumerate(items)}
        self._ends: dict[Block | Loop, int] = {}
        for item in paced(items[::-1]):
            if isinstance(item, Loop):
                self._ends[item] = self._ends[self._members[item][-1]]
            else:
                self._ends[item] = self._starts[item]

    def members(self, loop: Loop | None) -> list[Block | Loop]:
        """What lies directly in the loop, or in none."""
        return self._members[loop]

    def walk(self, loop: Loop | None) -> Iterator[Block | Loop]:
        """Likewise, but each loop is followed by what lies in it."""
        pending = self._members[loop][::-1]
        while pending:
            pause()
            yield (item := pending.pop())
            if isinstance(item, Loop):
                pending += self._members[item][::-1]

    def comes_before(self, first: Block, second: Block) -> bool:
        return self._starts[first] < self._starts[second]

    def kind_of(self, source: Block, target: Block) -> EdgeKind:
        entered = self.loops.get(target)
        if entered and entered.header is target:
            if self._holds(entered, source):
                return "back"
            entered = entered.parent
        if entered and entered.is_irreducible and not self._holds(entered, source):
            return "side entry"
        left = self.loops.get(source)
        return "exit" if left and not self._holds(left, target) else ""

    def _holds(self, loop: Loop, block: Block) -> bool:
        return self._starts[loop] < self._starts[block] <= self._ends[loop]

    def _in_flow_order(self, region: Region) -> list[Block]:
        latches = {loop.header: set(loop.latches) for loop in paced(set(self.loops.values()))}

        def onward(block: Block) -> list[Block]:
            targets = [each for each in block.successors if block not in latches.get(each, ())]
            # What is searched last comes first, so this keeps to the text where it can.
            return sorted(targets, key=lambda each: -each.offset)

        seen: set[Block] = set()
        reached = postorder(region.blocks[:1], onward, seen)[::-1]
        return reached + [block for block in paced(region.blocks) if block not in seen]


def branches(op: Op) -> Iterator[tuple[Block, str]]:
    """Each target, and if there are several, the name that the op's definition gives it."""
    successors = [each for each in op.successors if each.is_branch]
    for successor in successors:
        if target := successor.block:
            yield target, successor.part.name if successor.part and len(successors) > 1 else ""


def name_of(block: Block) -> str:
    return block.name or "entry"


def row_of(block: Block) -> int:
    return block.row if block.name else block.ops[0].row


def describe(loop: Loop) -> str:
    kind = "irreducible loop" if loop.is_irreducible else "loop"
    return f"{kind} {name_of(loop.header)}" + (f", depth {loop.depth}" if loop.parent else "")


def exits_of(loop: Loop, name: Callable[[Block], str]) -> str:
    """What follows its description. It takes time in the loop's size."""
    targets = list(dict.fromkeys(target for _, target in loop.exits()))
    if not targets:
        return ", no branch out"
    more = len(targets) - _MOST_EXITS
    names = ", ".join(map(name, targets[:_MOST_EXITS]))
    return f", exits to {names}" + (f" and {more} more" if more > 0 else "")


def is_loop(op: Op) -> bool:
    """Whether it runs its regions again and again."""
    return op.intended is not None and op.intended.run in ("for", "while")
