"""Lowers lines of text to ops, blocks and regions. Names are resolved afterwards."""

from __future__ import annotations

import re
from collections.abc import Callable

from mie_lsp.asm.context import Context, ScanError
from mie_lsp.base import limits
from mie_lsp.base.pausing import paced, pause
from mie_lsp.base.text import LINE_ENDS, split_lines
from mie_lsp.ir.definitions import OpDefinition
from mie_lsp.ir.nodes import Block, Op, Region
from mie_lsp.ir.template import StatementTemplate, TemplateInstance
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.lines import CLOSES, OPENS, is_clause, last_joined, next_marked
from mie_lsp.syntax.nesting import Nesting
from mie_lsp.syntax.skeleton import split_skeleton

Statements = list[Block | Op]
Reuse = Callable[[int, int, int], Op | None]
"""Given a first row, an end row and a depth, an op that was lowered from the same lines before."""

_LINES_BETWEEN_PAUSES = 200
_plain_start = re.compile(r"[ \t]*\}?[\w \t%$^@.,=~+*-]{0,500}", re.ASCII).match


def stand_in(op: Op, definition: OpDefinition | None = None) -> Op:
    """A copy of the op's header, in no region. With a definition, it counts as such an op."""
    if definition is None:
        return Op(op._template, op._lexemes, 0)
    template = op._template.written.copy()
    template.definition, template.traits = definition, definition.traits
    return Op(TemplateInstance.of(template), op._lexemes, 0)


def fill(region: Region, statements: Statements) -> list[Block]:
    """Group statements into blocks of a region."""
    blocks: list[Block] = []
    for statement in paced(statements):
        statement.region = region
        if type(statement) is Op:
            if not blocks:
                blocks.append(Block())
                blocks[0].region = region
            statement.block = blocks[-1]
            blocks[-1].ops.append(statement)
        else:
            assert isinstance(statement, Block)
            statement.ops = []
            blocks.append(statement)
    return blocks


class Lowering:
    def __init__(
        self,
        lines: list[str],
        marks: bytearray,
        nesting: Nesting,
        context: Context,
        reuse: Reuse | None = None,
    ) -> None:
        self.lines, self.marks, self.nesting = lines, marks, nesting
        self.context, self.reuse = context, reuse
        self._lexemes_seen: dict[str, str] = {}
        self._bodies: list[tuple[Region, int, int]] = []
        """Regions still to be lowered, each with its first row and its depth."""

    def lower(self, start: int, end: int, origin: int, depth: int, into: Statements) -> None:
        """Lower the rows from `start` to `end` of a body that starts at `origin`."""
        self._lower_rows(start, end, origin, depth, into)
        while self._bodies:
            region, row, depth = self._bodies.pop()
            statements: Statements = []
            self._lower_rows(row, row + region.height, row, depth, statements)
            region.blocks = fill(region, statements)

    def _lower_rows(self, row: int, end: int, origin: int, depth: int, into: Statements) -> None:
        while row < end:
            marked = next_marked(self.marks, row, end)
            if is_clause(self.marks, marked, end):
                marked = self._op_before_clause(row, marked)
            while row < marked:
                stop = min(marked, row + _LINES_BETWEEN_PAUSES)
                self._lower_plain(row, stop, origin, into)
                row = stop
                pause()
            if row < end:
                row = self._lower_marked(row, end, origin, depth, into)
                pause()

    def _lower_plain(self, start: int, end: int, origin: int, into: Statements) -> None:
        # One call for many lines takes a fifth less than one for each.
        skeletons, found = split_skeleton("".join(self.lines[start:end]))
        all_lexemes = self._shared(found)
        known, taken, row = self.context.by_skeleton, 0, start
        for skeleton in split_lines(skeletons)[: end - start]:
            template = known.get(skeleton) or self.context.read_new(skeleton, self.lines[row])
            shape, first = template.shape, taken
            taken += shape.lexeme_count
            lexemes = all_lexemes[first:taken]
            if shape.label:
                into.append(Block(template, lexemes, row - origin))
            if shape.style != "none":
                into.append(op := Op(template, lexemes, row - origin))
                if shape.regions:
                    op.regions = tuple([Region(op, 0, 0) for _ in shape.regions])
            row += 1

    def _shared(self, lexemes: list[str]) -> tuple[str, ...]:
        """Most are names that come again and again, and one string will do for each."""
        return tuple([self._lexemes_seen.setdefault(each, each) for each in lexemes])

    def _is_foreign(self, row: int) -> bool:
        """Whether a line may stand between an op and its clause without parting them."""
        template = self.context.read(self.lines[row])[0].shape
        return template.style in ("none", "invalid") and not template.label

    def _op_before_clause(self, start: int, clause: int) -> int:
        for row in range(clause - 1, start - 1, -1):
            if not self._is_foreign(row):
                return (
                    row if self.context.read(self.lines[row])[0].shape.style != "none" else clause
                )
        return clause

    def _clause_after(self, row: int, end: int) -> int | None:
        marked = next_marked(self.marks, row, end)
        if marked < end and self.marks[marked] == CLOSES and self.nesting.is_stray(marked):
            marked = next_marked(self.marks, marked + 1, end)
        if is_clause(self.marks, marked, end) and all(map(self._is_foreign, range(row, marked))):
            return marked
        return None

    def _lower_marked(self, first: int, end: int, origin: int, depth: int, into: Statements) -> int:
        """Lower the statement at `first`, which may take many lines, and give the row after it."""
        own: list[str] = []
        bodies: list[Region] = []
        scan_error: ScanError | None = None
        row = first
        while True:
            last = last_joined(self.marks, row, end)
            line = "".join(self.lines[row : last + 1])
            opens = self.marks[last] & OPENS
            if len(line.rstrip(LINE_ENDS)) > limits.LINE_CHARACTERS:
                line, scan_error = (
                    _cut(self.lines[row : last + 1], bool(opens)),
                    ScanError("too-long"),
                )
            own.append(line)
            row = last + 1
            if opens:
                body_end, is_closed = self.nesting.ends[last], self.nesting.is_closed(last)
                bodies.append(Region(None, row - first, body_end - row, is_closed))
                row = body_end
                if is_closed:
                    continue
                own.append("}\n" if line[-1] in LINE_ENDS else "\n}\n")
                scan_error = scan_error or ScanError("unclosed", len(bodies) - 1)
            clause = self._clause_after(row, end)
            if clause is None or not (bodies or self._takes_clause(own)):
                break
            own += self.lines[row:clause]
            row = clause

        op = self.reuse(first, row, depth) if self.reuse and bodies else None
        if op is None:
            if bodies and depth >= limits.NESTING:
                scan_error = ScanError("too-deep")
            template, lexemes = self.context.read("".join(own), scan_error)
            op = Op(template, self._shared(list(lexemes)), 0, row - first)
            op.regions = self._regions(op, template.shape, bodies, first, depth)
        op.offset = first - origin
        if op._parsed.shape.label:
            height = op.height if op._parsed.shape.style == "none" else 1
            into.append(Block(op._parsed, op._lexemes, op.offset, height))
        if op._parsed.shape.style != "none":
            into.append(op)
        return row

    def _takes_clause(self, own: list[str]) -> bool:
        return self.context.read("".join(own))[0].shape.style in ("custom", "generic")

    def _regions(
        self, op: Op, template: StatementTemplate, bodies: list[Region], first: int, depth: int
    ) -> tuple[Region, ...]:
        regions: list[Region] = []
        remaining = iter(bodies)
        for token, _, _ in template.regions:
            region = next(remaining, None) if token.kind == kinds.REGION else None
            if region is None:
                region = Region(op, regions[-1].offset + regions[-1].height if regions else 0, 0)
            elif depth < limits.NESTING:
                self._bodies.append((region, first + region.offset, depth + 1))
            region.op = op
            regions.append(region)
        return tuple(regions)


def _cut(lines: list[str], opens: bool) -> str:
    """What is read of a line past the limit: its start, and a stray character at the limit."""
    start = _plain_start(lines[0])
    assert start
    kept, room = [start[0], *[""] * (len(lines) - 1)], limits.LINE_CHARACTERS
    for index, line in enumerate(lines):
        if len(line) > room:
            kept[index] = kept[index][:room].ljust(min(room, len(line.rstrip(LINE_ENDS)) - 1)) + "`"
            del kept[index + 1 :]
            break
        room -= len(line)
    return "\\\n".join(kept) + (" {\n" if opens else "\n")
