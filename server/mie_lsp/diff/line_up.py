"""Writes the later side with the earlier one's names and order, for a plain line diff.

It prints no op: it copies the user's lines, and replaces the names in those that changed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from mie_lsp.asm.meaning_reader import input_tokens
from mie_lsp.asm.printer.op_text import label_text
from mie_lsp.base.pausing import paced, pause
from mie_lsp.base.text import Position, Span, Text
from mie_lsp.diff.comments import Comments
from mie_lsp.diff.compare import Comparison
from mie_lsp.diff.messages import name_of
from mie_lsp.diff.tree import Kind, Node, Side, as_written
from mie_lsp.diff.values import Value, inputs_of
from mie_lsp.ir.nodes import Block, Module, Op
from mie_lsp.rewrite.names import fresh_names
from mie_lsp.syntax.lines import SEPARATOR
from mie_lsp.syntax.tokens import EMPTY_REGION, Token


class LinedText(NamedTuple):
    text: str
    rows: Sequence[int]
    """For each line, the row of its op or label in the text that was compared."""


def line_up(comparison: Comparison) -> tuple[str, str]:
    before, after = line_up_with_rows(comparison)
    return before.text, after.text


def line_up_with_rows(comparison: Comparison) -> tuple[LinedText, LinedText]:
    """The lines of the earlier side, and those of the later one, made to differ only by changes.

    What has not changed is written as the earlier side has it, with its form and comments.
    """
    rows = _rows(comparison.old.side)
    text = _ended("".join(comparison.old.text.lines[rows.start : rows.stop]))
    before = LinedText(text, rows[: text.count("\n")])
    return before, _Writer(comparison).lined_text() if comparison.changes else before


def _rows(side: Side) -> range:
    if isinstance(side, Module):
        return range(len(side.text.lines))
    return range(side.row, side.row + side.height)


def _ended(text: str) -> str:
    """With LF after each line, so that line endings make no difference."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.endswith("\n") or not text else f"{text}\n"


class _Writer:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.old_text, self.new_text = comparison.old.text, comparison.new.text
        self.comments = Comments(comparison)
        self.changed = {each.new[0] for each in comparison.changes if each.kind == "changed"}
        self.names = _Names(comparison)
        self.row = _rows(comparison.new.side).start
        """In the later text, of what is being written."""

    def lined_text(self) -> LinedText:
        pieces, rows = [], list[int]()
        for piece in self._write():
            pieces.append(piece)
            rows += [self.row] * (piece.count("\n") + piece.count("\r") - piece.count("\r\n"))
        text = _ended("".join(pieces))
        return LinedText(text, [*rows, self.row][: text.count("\n")])

    def _write(self) -> Iterator[str]:
        for position, node in enumerate(self.comparison.new.outermost):
            if node.kind is Kind.OP:
                yield from self._op(node)
                continue
            yield from self._boundary(node, is_first=not position)
            yield from self._region(node.children)

    def _boundary(self, chunk: Node, is_first: bool) -> Iterator[str]:
        """What comes before a chunk in a whole text: a banner, or `; -----`."""
        earlier = chunk.partner.source if chunk.partner else None
        if earlier and earlier.row and isinstance(self.comparison.old.side, Module):
            is_top = chunk.partner is self.comparison.old.outermost[0]
            yield from self.old_text.lines[0 if is_top else earlier.row - 1 : earlier.row]
        elif not is_first:
            yield f"{SEPARATOR}\n"

    def _region(self, blocks: list[Node]) -> Iterator[str]:
        for block in paced(_arranged(blocks)):
            self.row = block.source.row if block.source else self.row
            yield from self.comments.above(block)
            yield from self._label(block)
            for op in _arranged(block.children):
                self.row = op.op.row
                yield from self.comments.above(op)
                yield from self._op(op)
        yield from self.comments.at_end_of_region(blocks[0])

    def _label(self, node: Node) -> Iterator[str]:
        is_kept = node.partner and not self._is_rewritten(node)
        shown, text = (node.partner, self.old_text) if is_kept else (node, self.new_text)
        block = shown.source if shown else None
        if not isinstance(block, Block) or (label := block.syntax.label) is None:
            other = node.source
            if is_kept and isinstance(other, Block) and other.predecessors:
                yield label_text(self.names.of((node, -1))) + "\n"
            return
        end = block.syntax.span_of(label.last).end
        shares_line = bool(block.ops) and block.ops[0].offset == block.offset
        span = Span(Position(block.row, 0), end if shares_line else _line_end(text, end.row))
        renamed = {label.name: (node, -1)} | self._definitions(node, block)
        yield text.slice(span) if is_kept else self._renamed(node, block, span, renamed)
        first = next(iter(_arranged(node.children)), None)
        if not (shares_line and first and first.partner and first.partner.source is block.ops[0]):
            yield "\n"

    def _is_rewritten(self, node: Node) -> bool:
        """An op's header and the label of its entry block share its parameters."""
        if node.kind is Kind.ENTRY and node.parent and node.parent.kind is Kind.OP:
            return node in self.changed or self._is_rewritten(node.parent)
        if node.partner is None or node in self.changed:
            return True
        if node.kind is not Kind.OP or not node.children:
            return node.kind is Kind.OP and bool(node.partner.children)
        # A region that was written `{}` has no room for what is now in it.
        has_room = [each.token.kind != EMPTY_REGION for each in node.partner.op.syntax.regions]
        needs_room = [len(blocks) > 1 or bool(blocks[0].children) for blocks in node.regions]
        return len(has_room) != len(needs_room) or any(
            needs and not has for needs, has in zip(needs_room, has_room, strict=True)
        )

    def _op(self, node: Node) -> Iterator[str]:
        pause()
        is_kept = not self._is_rewritten(node)
        op = node.partner.op if is_kept and node.partner else node.op
        text = self.old_text if is_kept else self.new_text
        renamed = {} if is_kept else self._names_in(node)
        start = Position(op.row, 0)
        if label := op.syntax.label:
            start = op.syntax.span_of(label.last).end
        for region, written, blocks, later in zip(
            op.regions, op.syntax.regions, node.regions, node.op.regions, strict=True
        ):
            if written.token.kind != EMPTY_REGION:
                span = Span(start, _line_end(text, region.row - 1))
                yield text.slice(span) if is_kept else self._renamed(node, op, span, renamed)
                yield "\n"
                yield from self._region(blocks)
                start = Position(region.row + region.height, 0)
                self.row = later.row + later.height
        if start.row < op.row + op.height:
            span = Span(start, _line_end(text, op.row + op.height - 1))
            yield text.slice(span) if is_kept else self._renamed(node, op, span, renamed)
            yield "\n"

    def _names_in(self, node: Node) -> dict[Token, Value]:
        names = dict(zip(input_tokens(node.op, node.meaning), inputs_of(node), strict=True))
        for owner in (node, *(block for block in node.children if block.kind is Kind.ENTRY)):
            names |= self._definitions(owner, node.op)
        return names

    def _definitions(self, node: Node, statement: Op | Block) -> dict[Token, Value]:
        outputs = enumerate(node.outputs)
        return {each.token: (node, port) for port, each in outputs if each.owner is statement}

    def _renamed(
        self, node: Node, statement: Op | Block, span: Span, values: dict[Token, Value]
    ) -> str:
        syntax, (done, end) = statement.syntax, span
        pieces = []
        if node.partner and node.partner.source and done == (statement.row, 0):
            pieces.append(self.old_text.indent(min(node.partner.source.row, self.old_text.end.row)))
            done = Position(done.row, len(self.new_text.indent(done.row)))
        for token in sorted(values, key=lambda token: token.order):
            place = syntax.span_of(token)
            if done <= place.start < end:
                name = self.names.of(values[token], syntax.text_of(token))
                pieces += [self.new_text.slice(Span(done, place.start)), name]
                done = place.end
        return "".join([*pieces, self.new_text.slice(Span(done, end))])


class _Names:
    """For the later side: its counterpart's name, or else its own, made unique."""

    def __init__(self, comparison: Comparison) -> None:
        self.counterparts = comparison.counterparts
        self.fresh: dict[Value, str] = {}
        self.taken: set[str] = set()
        self.undefined: dict[Node, str] = {}
        for node in paced(comparison.old.nodes):
            self.taken.update(each.name for each in node.outputs)
            if isinstance(node.source, Block) and node.source.name:
                self.taken.add(node.source.name)
            if any(each.parent is None for each in node.inputs):
                for token, each in zip(
                    input_tokens(node.op, node.meaning), node.inputs, strict=True
                ):
                    if each.parent is None:
                        self.taken.add(name := node.op.syntax.text_of(token))
                        self.undefined[each] = name

    def of(self, value: Value, written: str = "^entry") -> str:
        if written[0] == "$":
            return written
        earlier = self.counterparts.of(value)
        name = earlier and (name_of(earlier) or self.undefined.get(earlier[0]))
        if name and name[0] != "$":
            return name
        if value not in self.fresh:
            numbers = count(len(self.fresh) + 1)
            self.fresh[value] = next(fresh_names(written, self.taken.__contains__, numbers))
            self.taken.add(self.fresh[value])
        return self.fresh[value]


def _arranged(nodes: list[Node]) -> list[Node]:
    """Those with no order of their own go where their partners are, and new ones follow suit."""
    written = as_written(nodes)
    if all(node.is_ordered for node in nodes):
        return written
    places: dict[Node, tuple[int, int]] = {}
    latest = latest_ordered = -1
    for position, node in enumerate(paced(written)):
        other = node.partner
        if other and node.parent and other.parent is node.parent.partner:
            latest = other.written_index
        if node.is_ordered:
            latest = latest_ordered = max(latest, latest_ordered)
        places[node] = (-1 if node.kind is Kind.ENTRY else latest), position
    return sorted(written, key=places.__getitem__)


def _line_end(text: Text, row: int) -> Position:
    return Position(row, len(text.line(row)))
