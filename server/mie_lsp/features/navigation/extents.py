"""The stretches of text that belong together: folding ranges and selection ranges."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from mie_lsp.analysis.target import own_tokens, target_at
from mie_lsp.base.pausing import paced, pause
from mie_lsp.base.text import BLANKS, Position, Span
from mie_lsp.ir.log import Log, is_long_log, walked_chunks
from mie_lsp.ir.nodes import Block, Module, Op, Region, Statement
from mie_lsp.ir.walk import locate, statements_in
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.lines import SEPARATOR
from mie_lsp.syntax.tokens import Token

_MOST_STEPS = 100
"""Each step of a selection nests in the next, and JSON readers limit nesting."""


class Fold(NamedTuple):
    first_row: int
    """It stays in view."""
    last_row: int
    is_comment: bool = False


def folds(module: Module) -> list[Fold]:
    """Regions, labelled blocks and runs of comment lines. A `}` stays in view, with its clause."""
    found = list(
        _log_folds(module) if isinstance(module, Log) else _comment_folds(module.text.lines)
    )
    for statement in statements_in(walked_chunks(module)):
        if isinstance(statement, Block):
            found.append(Fold(statement.row, statement.last_row))
        else:
            found += [Fold(r.row - 1, r.row + r.height - 1) for r in statement.regions if r.height]
    folded = {fold for fold in found if fold.last_row > fold.first_row}
    return sorted(folded, key=lambda fold: (fold.first_row, -fold.last_row))


def selection_steps(module: Module, position: Position) -> list[Span]:
    """From the token at the position out to the document. Each holds the one before it."""
    steps: list[Span] = []
    for span in _around(module, position):
        inner = steps[-1] if steps else Span(position, position)
        if span.touches(inner.start) and span.touches(inner.end) and span not in steps[-1:]:
            steps.append(span)
    return steps[:-1][:_MOST_STEPS] + steps[-1:]


def span_of_block(module: Module, block: Block) -> Span:
    """From its label, or its first op, to the end of its last op."""
    label = block.syntax.label
    first = block.syntax.span_of(label.name, label.last) if label else block.ops[0].span
    if not block.ops:
        return first
    end, last_row = block.ops[-1].span.end, block.last_row
    # A malformed label may hold a region, whose op then has no token and no span.
    return Span(first.start, end if end > first.start else _end_of_row(module, last_row))


def _end_of_row(module: Module, row: int) -> Position:
    return Position(row, len(module.text.line(row)))


def _log_folds(log: Log) -> Iterator[Fold]:
    """Its dumps; and its chatter with its comments, or in a long log, its outermost symbols."""
    yield from (Fold(dump.row, dump.rows[-1]) for dump in log.dumps)
    for chunk in log.log_chunks:
        pause()
        if is_long_log(log):
            yield from (Fold(rows[0], rows[-1] - 1) for rows in map(chunk.rows_of, chunk.items))
        else:
            yield from _comment_folds(chunk.lines, chunk.offset)


def _comment_folds(lines: Iterable[str], row: int = 0) -> Iterator[Fold]:
    for is_comment, run in groupby(paced(lines), _is_comment):
        count = sum(1 for _ in run)
        if is_comment:
            yield Fold(row, row + count - 1, is_comment=True)
        row += count


def _is_comment(line: str) -> bool:
    return line.lstrip(BLANKS).startswith(";") and line.strip(BLANKS + "\r\n") != SEPARATOR


def _around(module: Module, position: Position) -> Iterator[Span]:
    """Candidates from the inside out. Not all of them hold the position."""
    if target := target_at(module, position):
        spans = [target.span, *_groups(target.statement, target.token)]
        yield from sorted(sorted(spans, key=lambda span: span.start, reverse=True), key=_end)
    region, block, op = locate(module, position.row)
    while True:
        if op:
            yield op.span
        if block:
            yield span_of_block(module, block)
        if region.blocks:
            first, last = (span_of_block(module, region.blocks[index]) for index in (0, -1))
            yield Span(first.start, last.end)
        if region.op is None:
            break
        yield from _braces(module, region, region.op)
        op = region.op
        region, block = op.region, op.block
    if isinstance(module, Log) and (index := module.dump_at(position.row)) is not None:
        rows = module.dumps[index].rows
        yield Span(Position(rows[0], 0), _end_of_row(module, rows[-1]))
    yield Span(Position(0, 0), module.text.end)


def _end(span: Span) -> Position:
    return span.end


def _braces(module: Module, region: Region, op: Op) -> Iterator[Span]:
    if region.is_closed:
        opening = op.syntax.span_of(op.syntax.regions[op.regions.index(region)].token)
        row = region.row + region.height
        yield Span(opening.start, Position(row, module.text.line(row).find("}") + 1))


def _groups(statement: Statement, token: Token) -> Iterator[Span]:
    """The types, attributes, successors, brackets and label that a token is part of."""
    syntax = statement.syntax
    groups = [
        *((mention.first, mention.last) for mention in syntax.mentions),
        *((each.key, each.last) for each in syntax.attributes.values() if each.key),
        *((successor.token, successor.last) for successor in syntax.successors),
        *([(syntax.label.name, syntax.label.last)] if syntax.label else []),
        *_brackets(statement),
    ]
    for first, last in groups:
        if first.order <= token.order <= last.order:
            yield statement.syntax.span_of(first, last)


def _brackets(statement: Statement) -> Iterator[tuple[Token, Token]]:
    opened: list[Token] = []
    for token in own_tokens(statement):
        if token.kind != kinds.PUNCTUATION:
            continue
        if token.text in ("(", "[", "{"):
            opened.append(token)
        elif opened and opened[-1].text + token.text in ("()", "[]", "{}"):
            yield opened.pop(), token
