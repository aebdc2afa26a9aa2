"""Keeps a module's ops in step with its text, lowering again only the statements that changed."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from mie_lsp.asm.context import Context
from mie_lsp.asm.lowering import Lowering, Statements, fill
from mie_lsp.base.text import Text, Unchanged
from mie_lsp.incremental.op_pool import OpPool
from mie_lsp.incremental.region_rows import (
    Cut,
    end_of_orphan_clause,
    end_of_statement,
    regions_holding,
    start_of_previous_op,
    start_of_statement,
)
from mie_lsp.ir.nodes import Chunk, Module, Region
from mie_lsp.ir.walk import offset_of
from mie_lsp.syntax.lines import (
    JOINS,
    SEPARATES,
    WORD,
    find_marks,
    is_continued,
    mark_lines,
)
from mie_lsp.syntax.nesting import Nesting, Repair, pair_braces
from mie_lsp.syntax.wraps import with_wraps


class Replacement(NamedTuple):
    """The statements of one region that were replaced. With no region, the whole module was."""

    region: Region | None
    removed: Statements
    added: Statements
    end: int
    """The offset in the region at which the statements that stayed go on."""


class _Damage(NamedTuple):
    """The rows from `start` to `end` were replaced by `growth` more rows than that."""

    start: int
    end: int
    growth: int


class Reparser:
    def __init__(self, module: Module, context: Context) -> None:
        self.module, self.context = module, context
        self.marks = mark_lines(module.text.lines)
        self.repairs: dict[Region, set[Repair]] = {}
        """For each file whose braces do not balance, by rows from its start."""

    def update(self, text: Text, unchanged: Unchanged) -> Replacement | None:
        old = self.module.text.lines
        start, end, new = differing_lines(old, text.lines, unchanged)
        if start == end and not new:
            return None
        self._old_lines = old[start:end]
        self._damage = _Damage(start, end, growth=len(new) - (end - start))
        old_marks, new_marks = self.marks[start:end], mark_lines(new)
        self.module.text.replace_lines(start, end, new)
        self.marks[start:end] = new_marks

        chunks = self.module.chunks
        chunk = chunks[max(0, bisect_right(chunks, start, key=offset_of) - 1)]
        if SEPARATES in old_marks or SEPARATES in new_marks or end > chunk.offset + chunk.height:
            return self._rebuild()
        keeps_braces = old_marks == new_marks or not (any(old_marks) or any(new_marks))
        return self._reparse(chunk, keeps_braces)

    def _rebuild(self) -> Replacement:
        lines, marks = self.module.text.lines, self.marks
        pool = self._new_pool(self.module.chunks)
        for chunk in self.module.chunks:
            for block in chunk.blocks:
                pool.add(block.ops, chunk.offset, 0)
        separators = [m.start() for m in find_marks(marks) if marks[m.start()] == SEPARATES]
        chunks: list[Region] = []
        self.repairs = {}
        starts = [0, *(row + 1 for row in separators)]
        for start, end in zip(starts, [*separators, len(lines)], strict=True):
            chunk = Chunk(self.module, start, end - start)
            nesting = pair_braces(lines, marks, start, end)
            self._keep_repairs(chunk, nesting)
            statements: Statements = []
            lowering = Lowering(lines, marks, nesting, self.context, pool.offer(lines, nesting))
            lowering.lower(start, end, start, 0, statements)
            chunk.blocks = fill(chunk, statements)
            chunks.append(chunk)
        self.module.chunks = chunks
        return Replacement(None, [], [], 0)

    def _reparse(self, chunk: Region, keeps_braces: bool) -> Replacement:
        lines, marks, growth = self.module.text.lines, self.marks, self._damage.growth
        chunk_end = chunk.offset + chunk.height
        start, end = self._damage.start, self._damage.end
        while start > chunk.offset and marks[start - 1] & JOINS:
            start, keeps_braces = start - 1, False
        while end < chunk_end and end + growth > start and marks[end + growth - 1] & JOINS:
            end, keeps_braces = end + 1, False
        nesting = None
        if not keeps_braces or chunk in self.repairs:
            nesting = pair_braces(lines, marks, chunk.offset, chunk_end + growth)
            start, end = self._with_changed_repairs(chunk, nesting, start, end)

        path = regions_holding(chunk, start, end)
        while True:
            region, origin = path.pop()
            first, last = self._whole_statements(region, origin, start, end)
            if nesting is None or not path or nesting.is_whole(marks, first, last + growth):
                break

        cut = Cut(region, first - origin, last - origin)
        pool = self._new_pool([chunk])
        pool.add(cut.statements, origin, len(path))
        if nesting:
            self._keep_repairs(chunk, nesting)
        nesting = nesting or pair_braces(lines, marks, first, last + growth)
        added: Statements = []
        lowering = Lowering(lines, marks, nesting, self.context, pool.offer(lines, nesting))
        lowering.lower(first, last + growth, origin, len(path), added)
        cut.replace(self.module, added, growth)
        return Replacement(region, cut.statements, added, last + growth - origin)

    def _new_pool(self, chunks: Sequence[Region]) -> OpPool:
        rows = (chunk.offset + row for chunk in chunks for row, _ in self.repairs.get(chunk, ()))
        return OpPool(self._rows_before_edit, rows)

    def _keep_repairs(self, chunk: Region, nesting: Nesting) -> None:
        self.repairs.pop(chunk, None)
        if nesting.repairs:
            base = chunk.offset
            self.repairs[chunk] = {(row - base, end - base) for row, end in nesting.repairs}

    def _with_changed_repairs(
        self, chunk: Region, nesting: Nesting, start: int, end: int
    ) -> tuple[int, int]:
        """Widen the damage to every brace that is now blamed, or no longer, or for other rows."""
        base, growth = chunk.offset, self._damage.growth
        new = set(nesting.repairs)
        low, high = start, end
        for row, until in self.repairs.get(chunk, ()):
            row, until = row + base, until + base
            is_touched = start <= row < end or (start <= until <= end and until != row)
            moved = (row + growth if row >= end else row, until + growth if until >= end else until)
            if not is_touched and moved in new:
                new.remove(moved)
            else:
                low, high = min(low, row), max(high, until, row + 1)
        for row, until in new:
            stop = max(until, row + 1)
            low, high = min(low, row), max(high, stop - growth if stop > end + growth else end)
            if row >= end + growth:
                low = min(low, row - growth)
        return low, high

    def _whole_statements(
        self, region: Region, origin: int, start: int, end: int
    ) -> tuple[int, int]:
        """Widen rows of a region to whole statements, and to ops that clauses in them continue."""
        marks, growth = self.marks, self._damage.growth
        limit = origin + region.height
        first = start_of_statement(region, start - origin) + origin
        last = max(end, end_of_statement(region, end - 1 - origin) + origin)
        last = end_of_orphan_clause(region, last - origin) + origin
        while last < limit and last + growth > first and marks[last + growth - 1] & JOINS:
            last = max(last + 1, end_of_statement(region, last - origin) + origin)
            last = end_of_orphan_clause(region, last - origin) + origin
        if any(mark & WORD for mark in set(marks[first : last + growth])):
            first = start_of_previous_op(region, first - origin) + origin
        return first, last

    def _rows_before_edit(self, start: int, end: int) -> tuple[str, ...]:
        lines, damage = self.module.text.lines, self._damage
        within = self._old_lines[max(0, start - damage.start) : max(0, end - damage.start)]
        after = lines[max(start, damage.end) + damage.growth : end + damage.growth]
        return (
            *lines[start : min(end, damage.start)],
            *within,
            *(after if end > damage.end else ()),
        )


def differing_lines(
    old: list[str], new: list[str], unchanged: Unchanged
) -> tuple[int, int, list[str]]:
    """The run of old rows that differs, and the lines that take its place."""
    if len(old) == 1 and old != new:  # As when it is opened: no row stays that could be joined.
        return 0, 1, new
    common = min(len(old), len(new))
    head = min(unchanged.head, common)
    tail = min(unchanged.tail, common - head)
    while head + tail < common and old[head] == new[head]:
        head += 1
    while head + tail < common and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    if len(old) != len(new) or head + tail < common:
        head, tail = _with_joined_rows(old, new, head, tail)
    return head, len(old) - tail, new[head : len(new) - tail]


def _with_joined_rows(old: list[str], new: list[str], head: int, tail: int) -> tuple[int, int]:
    """A row's marks depend on the rows that it is joined with, in either text."""
    before = None
    while (head or tail) and before != (head, tail):
        before = head, tail
        for lines in (old, new):
            head, end = with_wraps(lines, head, len(lines) - tail)
            while head and is_continued(lines[head - 1]):
                head -= 1
            while 0 < end < len(lines) and is_continued(lines[end - 1]):
                end += 1
            tail = len(lines) - end
    return head, tail
