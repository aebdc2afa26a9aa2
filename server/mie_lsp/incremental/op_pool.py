"""Bodies that an edit cut out, by their text, in case that text is lowered again."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable

from mie_lsp.asm.lowering import Reuse
from mie_lsp.incremental.bodies import has_own_body_analysis
from mie_lsp.ir.nodes import Op, Statement
from mie_lsp.syntax.nesting import Nesting


class OpPool:
    def __init__(self, old_lines: Callable[[int, int], tuple[str, ...]], repaired: Iterable[int]):
        """`repaired` has the old rows of blamed braces. Text alone does not tell those."""
        self._old_lines = old_lines
        self._repaired = sorted(repaired)
        self._ops: dict[tuple[int, tuple[str, ...]], list[Op]] = {}

    def add(self, statements: Iterable[Statement], origin: int, depth: int) -> None:
        """Statements of a region at that depth, whose body started on the row `origin`."""
        for op in statements:
            if not isinstance(op, Op) or not op.regions:
                continue
            start, end = origin + op.offset, origin + op.offset + op.height
            if not has_own_body_analysis(op):
                for region in op.regions:
                    for block in region.blocks:
                        self.add(block.ops, start + region.offset, depth + 1)
            elif bisect_left(self._repaired, start) == bisect_left(self._repaired, end):
                self._ops.setdefault((depth, self._old_lines(start, end)), []).append(op)

    def offer(self, lines: list[str], nesting: Nesting) -> Reuse | None:
        def take(start: int, end: int, depth: int) -> Op | None:
            ops = self._ops.get((depth, tuple(lines[start:end])))
            return ops.pop() if ops and not nesting.has_repair(start, end) else None

        return take if self._ops else None
