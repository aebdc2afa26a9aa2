"""Keeps a module's ops in step with its text, lowering again only the statements that changed."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field

from mie_lsp import limits
from mie_lsp.analysis.form_cache import FormCache
from mie_lsp.analysis.lowering import Lowering, Reuse, Statements, fill
from mie_lsp.ir.nodes import Block, Module, Op, Region
from mie_lsp.ir.walk import offset_of, statements_at
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.lines import JOINS, SEPARATES, WORD, find_marks, mark_lines
from mie_lsp.syntax.nesting import Nesting, pair_braces
from mie_lsp.text import Text, Unchanged

_LINES_BETWEEN_PAUSES = 20_000


@dataclass
class Change:
    """The statements of one region that were replaced. With no region, the whole module was."""

    region: Region | None
    removed: Statements = field(default_factory=list)
    added: Statements = field(default_factory=list)


@dataclass
class _Damage:
    """The rows from `start` to `end` were replaced by `growth` more rows than that."""

    start: int
    end: int
    growth: int


class Splicer:
    def __init__(self, module: Module, forms: FormCache, is_reusable: Callable[[Op], bool]) -> None:
        self.module, self.forms, self.is_reusable = module, forms, is_reusable
        self.marks = mark_lines(module.text.lines)
        self.repairs: dict[Region, dict[int, int]] = {}
        """For each file whose braces do not balance, by rows from its start."""
        module.files = [Region(None, 0, 1)]

    def update(self, text: Text, unchanged: Unchanged) -> Generator[None, None, Change | None]:
        """Follow the text. It is read before the first pause, so may change during the rest."""
        old = self.module.text.lines
        start, end, new = _differing_lines(old, text.lines, unchanged)
        if start == end and not new:
            return None
        self._old_lines, self._damage = (
            old[start:end],
            _Damage(start, end, len(new) - (end - start)),
        )
        old_marks, new_marks = self.marks[start:end], bytearray()
        for chunk in range(0, len(new), _LINES_BETWEEN_PAUSES):
            new_marks += mark_lines(new[chunk : chunk + _LINES_BETWEEN_PAUSES])
            yield
        self.module.text.replace_lines(start, end, new)
        self.marks[start:end] = new_marks

        files = self.module.files
        file = files[max(0, bisect_right(files, start, key=offset_of) - 1)]
        if SEPARATES in old_marks or SEPARATES in new_marks or end > file.offset + file.height:
            return (yield from self._rebuild())
        keeps_braces = old_marks == new_marks or not (any(old_marks) or any(new_marks))
        return (yield from self._splice(file, keeps_braces))

    def _rebuild(self) -> Generator[None, None, Change]:
        lines, marks = self.module.text.lines, self.marks
        pool = _Pool(self)
        for file in self.module.files:
            pool.add(file, [op for block in file.blocks for op in block.ops], file, file.offset, 0)
        separators = [m.start() for m in find_marks(marks) if marks[m.start()] == SEPARATES]
        files, self.repairs = [], {}
        starts = [0, *(row + 1 for row in separators)]
        for start, end in zip(starts, [*separators, len(lines)], strict=True):
            file = Region(None, start, end - start)
            nesting = pair_braces(lines, marks, start, end)
            self._keep_repairs(file, nesting)
            statements: Statements = []
            lowering = Lowering(lines, marks, nesting, self.forms, pool.taker(nesting))
            yield from lowering.lower(start, end, start, 0, statements)
            file.blocks = fill(file, statements)
            files.append(file)
        self.module.files = files
        return Change(None)

    def _splice(self, file: Region, keeps_braces: bool) -> Generator[None, None, Change]:
        lines, marks, growth = self.module.text.lines, self.marks, self._damage.growth
        file_end = file.offset + file.height
        start, end = self._damage.start, self._damage.end
        while start > file.offset and marks[start - 1] & JOINS:
            start, keeps_braces = start - 1, False
        while end < file_end and end + growth > start and marks[end + growth - 1] & JOINS:
            end, keeps_braces = end + 1, False
        nesting = None
        if not keeps_braces or file in self.repairs:
            nesting = pair_braces(lines, marks, file.offset, file_end + growth)
            start, end = self._with_changed_repairs(file, nesting, start, end)

        path = _regions_holding(file, start, end)
        while True:
            region, origin = path.pop()
            first, last = self._whole_statements(region, origin, start, end)
            if nesting is None or not path or nesting.is_whole(marks, first, last + growth):
                break

        removed = _statements_between(region, first - origin, last - origin)
        pool = _Pool(self)
        pool.add(region, removed, file, origin, len(path))
        if nesting:
            self._keep_repairs(file, nesting)
        nesting = nesting or pair_braces(lines, marks, first, last + growth)
        added: Statements = []
        lowering = Lowering(lines, marks, nesting, self.forms, pool.taker(nesting))
        kept = _cut_out(region, first - origin, last - origin)
        yield from lowering.lower(first, last + growth, origin, len(path), added)
        kept.put_back(added, growth)
        self._grow(region, growth)
        return Change(region, removed, added)

    def _keep_repairs(self, file: Region, nesting: Nesting) -> None:
        self.repairs.pop(file, None)
        if nesting.repairs:
            base = file.offset
            self.repairs[file] = {row - base: end - base for row, end in nesting.repairs.items()}

    def _with_changed_repairs(
        self, file: Region, nesting: Nesting, start: int, end: int
    ) -> tuple[int, int]:
        """Widen the damage to every brace that is now blamed, or no longer, or for other rows."""
        base, growth = file.offset, self._damage.growth
        new = dict(nesting.repairs)
        low, high = start, end
        for row, until in self.repairs.get(file, {}).items():
            row, until = row + base, until + base
            is_touched = start <= row < end or (start <= until <= end and until != row)
            moved = [each + growth * (each >= end) for each in (row, until)]
            if not is_touched and new.get(moved[0]) == moved[1]:
                del new[moved[0]]
            else:
                low, high = min(low, row), max(high, until, row + 1)
        for row, until in new.items():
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
        first = _start_of_statement(region, start - origin) + origin
        last = max(end, _end_of_statement(region, end - 1 - origin) + origin)
        last = _after_orphan_clauses(region, last - origin) + origin
        while last < limit and last + growth > first and marks[last + growth - 1] & JOINS:
            last = max(last + 1, _end_of_statement(region, last - origin) + origin)
            last = _after_orphan_clauses(region, last - origin) + origin
        if any(marks[match.start()] & WORD for match in find_marks(marks, first, last + growth)):
            first = _start_of_previous_op(region, first - origin) + origin
        return first, last

    def _grow(self, region: Region, growth: int) -> None:
        """Make a region taller, and move down all that follows it."""
        while growth:
            region.height += growth
            op = region.op
            siblings = op.regions if op else self.module.files
            for later in siblings[siblings.index(region) + 1 :]:
                later.offset += growth
            if op is None:
                return
            op.height += growth
            region = op.region
            index = bisect_right(region.blocks, op.offset, key=offset_of)
            _shift(op.block.ops[bisect_right(op.block.ops, op.offset, key=offset_of) :], growth)
            _shift_blocks(region.blocks[index:], growth)

    def old_lines(self, start: int, end: int) -> tuple[str, ...]:
        """Rows of the text as it was before the edit."""
        lines, damage = self.module.text.lines, self._damage
        within = self._old_lines[max(0, start - damage.start) : max(0, end - damage.start)]
        after = lines[max(start, damage.end) + damage.growth : end + damage.growth]
        return (
            *lines[start : min(end, damage.start)],
            *within,
            *(after if end > damage.end else ()),
        )


class _Pool:
    """Ops that were cut out, by their text, in case that text is lowered again."""

    def __init__(self, splicer: Splicer) -> None:
        self.splicer = splicer
        self.ops: dict[tuple[int, tuple[str, ...]], list[Op]] = {}
        self.repaired: dict[Region, list[int]] = {}

    def add(
        self, region: Region, statements: Statements, file: Region, row: int, depth: int
    ) -> None:
        if file not in self.repaired:
            self.repaired[file] = sorted(
                r + file.offset for r in self.splicer.repairs.get(file, ())
            )
        repaired = self.repaired[file]
        for op in statements:
            if not isinstance(op, Op) or not op.regions:
                continue
            start, end = row + op.offset, row + op.offset + op.height
            if not self.splicer.is_reusable(op):
                for inner in op.regions:
                    ops: Statements = [each for block in inner.blocks for each in block.ops]
                    self.add(inner, ops, file, start + inner.offset, depth + 1)
            elif bisect_left(repaired, start) == bisect_left(repaired, end):
                self.ops.setdefault((depth, self.splicer.old_lines(start, end)), []).append(op)

    def taker(self, nesting: Nesting) -> Reuse | None:
        lines = self.splicer.module.text.lines

        def take(start: int, end: int, depth: int) -> Op | None:
            ops = self.ops.get((depth, tuple(lines[start:end])))
            return ops.pop() if ops and not nesting.has_repair(start, end) else None

        return take if self.ops else None


@dataclass
class _Kept:
    """What stays of the blocks from `start` to `end` of a region, around a cut."""

    region: Region
    start: int
    end: int
    before: Statements
    after: Statements

    def put_back(self, added: Statements, growth: int) -> None:
        region, blocks = self.region, self.region.blocks
        _shift(self.after, growth)
        _shift_blocks(blocks[self.end :], growth)
        statements = [*self.before, *added, *self.after]
        # An entry block with no label is there only while it has ops.
        has_entry = statements and isinstance(statements[0], Block) and not statements[0].form.label
        if has_entry and not any(isinstance(each, Op) for each in statements[1:2]):
            del statements[0]
        blocks[self.start : self.end] = fill(region, statements)


def _cut_out(region: Region, first: int, last: int) -> _Kept:
    blocks = region.blocks
    start = max(0, bisect_left(blocks, first, key=offset_of) - 1)
    end = max(bisect_left(blocks, last, key=offset_of), min(start + 1, len(blocks)))
    kept = _Kept(region, start, end, [], [])
    for block in blocks[start:end]:
        ops = block.ops
        if not block.form.label or block.offset < first:
            kept.before.append(block)
        elif block.offset >= last:
            kept.after.append(block)
        kept.before += ops[: bisect_left(ops, first, key=offset_of)]
        kept.after += ops[bisect_left(ops, last, key=offset_of) :]
    return kept


def _statements_between(region: Region, first: int, last: int) -> Statements:
    blocks = region.blocks
    start = max(0, bisect_left(blocks, first, key=offset_of) - 1)
    found: Statements = []
    for block in blocks[start : bisect_left(blocks, last, key=offset_of)]:
        if block.form.label and block.offset >= first:
            found.append(block)
        ops = block.ops
        found += ops[bisect_left(ops, first, key=offset_of) : bisect_left(ops, last, key=offset_of)]
    return found


def _shift(statements: Statements | list[Op], growth: int) -> None:
    if growth:
        for statement in statements:
            statement.offset += growth


def _shift_blocks(blocks: list[Block], growth: int) -> None:
    for block in blocks if growth else ():
        block.offset += growth
        _shift(block.ops, growth)


def _differing_lines(
    old: list[str], new: list[str], unchanged: Unchanged
) -> tuple[int, int, list[str]]:
    """The run of old rows that differs, and the lines that take its place."""
    common = min(len(old), len(new))
    head = min(unchanged.head, common)
    tail = min(unchanged.tail, common - head)
    while head + tail < common and old[head] == new[head]:
        head += 1
    while head + tail < common and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return head, len(old) - tail, new[head : len(new) - tail]


def _regions_holding(file: Region, start: int, end: int) -> list[tuple[Region, int]]:
    """The regions whose bodies hold all these rows, outermost first, each with its first row."""
    path = [(file, file.offset)]
    while len(path) <= limits.NESTING:
        region, origin = path[-1]
        _, op = statements_at(region, start - 1 - origin)
        if op is None:
            break
        row = origin + op.offset
        for inner, inner_form in zip(op.regions, op.form.regions, strict=True):
            top = row + inner.offset
            if inner_form.token.kind == kinds.REGION and top <= start and end <= top + inner.height:
                # Whether a row at the very end of an open region is in it is yet to be seen.
                if inner.is_closed or end < top + inner.height:
                    path.append((inner, top))
                break
        if path[-1][0] is region:
            break
    return path


def _extent(region: Region, offset: int) -> Iterator[tuple[int, int]]:
    block, op = statements_at(region, offset)
    if block and block.form.label:
        yield block.offset, block.offset + block.height
    if op:
        yield op.offset, op.offset + op.height


def _start_of_statement(region: Region, offset: int) -> int:
    return min((top for top, end in _extent(region, offset) if end > offset), default=offset)


def _end_of_statement(region: Region, offset: int) -> int:
    return max((end for _, end in _extent(region, offset)), default=offset + 1)


def _start_of_previous_op(region: Region, offset: int) -> int:
    """Lines that are no operation do not part an op from its clause, so they are passed over."""
    while True:
        _, op = statements_at(region, offset - 1)
        if op is None:
            return offset
        offset = op.offset
        if op.form.style != "invalid" or op.regions:
            return offset


def _after_orphan_clauses(region: Region, offset: int) -> int:
    """A clause that had no op to continue may have one now."""
    block, _ = statements_at(region, offset)
    ops = block.ops if block else []
    for index in range(bisect_left(ops, offset, key=offset_of), len(ops)):
        op = ops[index]
        if op.form.style != "invalid":
            break
        if op.regions:
            return op.offset + op.height
    return offset
