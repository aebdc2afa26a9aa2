"""Turns changes to ops, blocks and registers into text edits that keep every comment."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from mie_lsp.analysis.scopes import look_up
from mie_lsp.asm.printer.op_text import label_text
from mie_lsp.base.text import BLANKS, LINE_ENDS, Edit, Position, Span, apply_edits
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Block, Module, Op, Region, Register
from mie_lsp.ir.walk import offset_of, regions_around
from mie_lsp.rewrite.names import entry_label
from mie_lsp.syntax.lines import COMMENT_STARTS, code_of, end_of_code, is_separator


class Rewriter:
    """The IR stays as it is while changes gather. One inside text that goes is dropped."""

    def __init__(self, module: Module, keeps_comments: bool = True) -> None:
        self.text, self._keeps_comments = module.text, keeps_comments
        self._edits: list[Edit] = []
        self._erased: dict[int, int] = {}
        """For a row, the column from which its code goes."""
        self._labels: list[Block] = []
        self._moves: list[tuple[Block, Block]] = []
        self._insertions: list[tuple[int, str]] = []
        self._replacements: dict[Register, Register] = {}
        self._names: dict[Register, str] = {}

    def replace(self, span: Span, text: str) -> None:
        self._edits.append(Edit(span, text))

    def replace_op(self, op: Op, text: str) -> None:
        """From the op's name on, so that its results keep their names."""
        assert op.syntax.name
        self.replace(Span(op.syntax.span_of(op.syntax.name).start, op.span.end), text)

    def insert(self, position: Position, text: str) -> None:
        self.replace(Span(position, position), text)

    def insert_above(self, row: int, line: str) -> None:
        self.insert(self.text.line_start(row), line + self.text.line_ending(row))

    def insert_below(self, row: int, *lines: str) -> None:
        """They stay even if that row goes."""
        ending = self.text.line_ending(row)
        self._insertions.append((row, "".join(line + ending for line in lines)))

    def add_entry_label(self, region: Region, parameters: Sequence[PartItem]) -> None:
        """To a region with lines of its own, and no label at its start."""
        assert region.op
        label = label_text(entry_label(region), parameters)
        self.insert_below(region.row - 1, self.text.indent(region.op.row) + label)

    def lift_comments(self, rows: Iterable[int], above: int) -> bool:
        """Copies the rows' comments to lines of their own. False if one would split the file."""
        comments = []
        for line in map(self.text.line, rows):
            if comment := line[end_of_code(line) :]:
                # One that is a line already keeps its indentation, as under the formatter.
                comments.append(self.text.indent(above) + comment if code_of(line) else line)
        if any(map(is_separator, comments)):
            return False
        for comment in comments:
            self.insert_above(above, comment)
        return True

    def erase_span(self, span: Span) -> None:
        """With the blanks on one side of it, or the line that it has to itself."""
        start, end = span
        before = self.text.line(start.row)[: start.column]
        after = self.text.line(end.row)[end.column :]
        kept, rest = before.rstrip(BLANKS), after.lstrip(BLANKS)
        if not kept and not rest:
            start, end = self.text.line_start(start.row), self._start_of(end.row + 1)
        elif not kept or before[-1] in "([{":
            end = Position(end.row, end.column + len(after) - len(rest))
        elif not after or after[0] in BLANKS + ",)]}":
            start = Position(start.row, len(kept))
        self.replace(Span(start, end), "")

    def can_replace_uses(self, old: Register, new: Register) -> bool:
        """False if an inner region hides the new register from one of the uses."""
        new = self.current(new)
        return all(look_up(user, new.name).register is new for user in old.users)

    def replace_uses(self, old: Register, new: Register) -> None:
        self._replacements[old] = new

    def rename_uses(self, register: Register, name: str) -> None:
        self._names[register] = name

    def current(self, register: Register) -> Register:
        """What stands for the register after the replacements so far."""
        passed = []
        while register in self._replacements:
            passed.append(register)
            register = self._replacements[register]
        self._replacements.update(dict.fromkeys(passed, register))
        return register

    def name_of(self, register: Register) -> str:
        register = self.current(register)
        return self._names.get(register, register.name)

    def erase(self, op: Op) -> None:
        row, column = op.row, 0
        if label := op.syntax.label:
            start, label_end = op.span.start, op.syntax.span_of(label.last).end
            row, column = start if start.row == label_end.row else label_end
        self.erase_rows(range(row + 1, op.row + op.height))
        self._erased[row] = min(column, self._erased.get(row, column))

    def erase_rows(self, rows: Iterable[int]) -> None:
        self._erased.update(dict.fromkeys(rows, 0))

    def erase_label(self, block: Block) -> None:
        self._labels.append(block)

    def move(self, block: Block, after: Block) -> None:
        """With the comments above it. Those moved to one place line up as they come."""
        self._moves.append((block, after))

    def edits(self) -> list[Edit]:
        """In the order of the text. None overlaps another."""
        erased, edits = dict(self._erased), [*self._edits, *self._renamings()]
        for block in self._labels:
            if (edit := self._label_before_op(block)) and edit.span.end.row not in erased:
                edits.append(edit)
            else:
                last = edit.span.end.row if edit else block.row + block.height - 1
                erased.update(dict.fromkeys(range(block.row, last + 1), 0))
        edits = [
            edit
            for edit in without_overlaps(edits)
            if edit.span.start.column < erased.get(edit.span.start.row, edit.span.start.column + 1)
        ]
        edits += filter(None, (self._erasure(row, column) for row, column in erased.items()))
        edits = without_overlaps(edits)
        return self._moved(edits) if self._moves or self._insertions else edits

    def _renamings(self) -> Iterator[Edit]:
        changed = {*self._replacements, *self._names}
        for user in {user for register in changed for user in register.users}:
            syntax = user.syntax
            for register, use in zip(user.uses, syntax.uses, strict=True):
                if register and register in changed:
                    yield Edit(syntax.span_of(use.token), self.name_of(register))

    def _label_before_op(self, block: Block) -> Edit | None:
        """Removes a label that shares its line with an op, which is indented as the others are."""
        if not (block.ops and block.ops[0].syntax.label and block.syntax.label):
            return None
        start = block.syntax.span_of(block.syntax.label.name).start
        own = self.text.indent(start.row)
        first = next(iter(block.region.blocks[0].ops), None)
        wanted = self.text.indent(first.row) if first and not first.syntax.label else own
        more = wanted[len(own) :] if wanted.startswith(own) else ""
        return Edit(Span(start, block.ops[0].span.start), more)

    def _erasure(self, row: int, column: int) -> Edit | None:
        line = self.text.line(row)
        start = self.text.line_start(row).column
        column, comment = max(column, start + len(self.text.indent(row))), end_of_code(line)
        if self._keeps_comments and line.startswith(COMMENT_STARTS, comment):
            # Alone on its line, such a comment would split the file.
            guard = ";" if is_separator(line[comment:]) else ""
            return Edit(Span.on_row(row, column, comment), guard) if column < comment else None
        if kept := line[:column].rstrip(BLANKS):
            return Edit(Span.on_row(row, len(kept), len(line)), "")
        return Edit(Span(Position(row, start), self._start_of(row + 1)), "")

    def _moved(self, edits: list[Edit]) -> list[Edit]:
        """The edits inside a block that moves are made in the text that is put in."""
        by_row: dict[int, list[Edit]] = defaultdict(list)
        for edit in edits:
            by_row[edit.span.start.row].append(edit)
        for row, line in self._insertions:
            by_row[row].append(self._insertion(line, row))
        for block, after in sorted(self._moves, key=lambda move: -_depth(move[0])):
            rows = rows_of(block)
            span = Span(Position(rows.start, 0), self._start_of(rows.stop))
            inner = [edit for row in rows for edit in by_row.pop(row, ())]
            shifted = (Edit(edit.span.moved(-rows.start), edit.text) for edit in inner)
            lines = apply_edits(self.text.slice(span), shifted)
            if lines and lines[-1] not in LINE_ENDS:
                lines += self.text.line_ending(rows.start)
            by_row[rows.start].append(Edit(span, ""))
            by_row[after.last_row].append(self._insertion(lines, after.last_row))
        in_order = (edit for row in sorted(by_row) for edit in by_row[row])
        return sorted(in_order, key=lambda edit: edit.span)

    def _insertion(self, lines: str, after: int) -> Edit:
        place = self._start_of(after + 1)
        if place.column:  # The text has no final line end, and stays so.
            ending = self.text.line_ending(after)
            lines = (ending + lines).removesuffix(ending)
        return Edit(Span(place, place), lines)

    def _start_of(self, row: int) -> Position:
        return min(Position(row, 0), self.text.end)


def rows_of(block: Block) -> range:
    """With the comments and empty lines above its label."""
    region = block.region
    index = bisect_left(region.blocks, block.offset, key=offset_of)
    return range(region.blocks[index - 1].last_row + 1 if index else region.row, block.last_row + 1)


def without_overlaps(edits: Sequence[Edit]) -> list[Edit]:
    """In the order of the text, without those that start inside another."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=_insertions_then_longest):
        if not kept or kept[-1].span.end <= edit.span.start:
            kept.append(edit)
    return kept


def _insertions_then_longest(edit: Edit) -> tuple[Position, bool, int, int]:
    start, end = edit.span
    return start, start != end, -end.row, -end.column


def _depth(block: Block) -> int:
    return sum(1 for _ in regions_around(block.region))
