"""Tells a dump that was damaged on its way into the log from one that a pass broke.

Two streams share a log, so one's text may land in the middle of the other's line:

    %0 = arith.aRunning pass 3
    ddi %a, %b : i32

A crash or a full disk cuts a dump short. Nothing is concluded from a symbol with such a row.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from mie_lsp.base.text import BLANKS, LINE_ENDS
from mie_lsp.ir.log import Log, LogChunk
from mie_lsp.syntax.banners import has_banner_piece
from mie_lsp.syntax.chatter import MASK, holds_message
from mie_lsp.syntax.lines import indentation

_has_indented_op = re.compile(r"(?:\t|  )(?:%[\w.]+ ?[=,]|[A-Za-z]\w*\.[A-Za-z])").search
_is_end_of_header = re.compile(r"(?![%^}]|\S*\.[A-Za-z]).*\{").fullmatch
_MISSPELT = ("bad-form", "unknown-op")
_ELIDED_REGION = "{...}"


def garbled_rows(log: Log) -> dict[LogChunk, list[int]]:
    """For each chunk that has any, in order and counted from the chunk's first."""
    odd = {chunk: list(_odd_errors(log, chunk)) for chunk in log.log_chunks}
    repeats = Counter(
        line for chunk, rows in odd.items() for line in {chunk.lines[row].strip() for row in rows}
    )
    found = {}
    for chunk, odd_rows in odd.items():
        rows = {row for row in odd_rows if not _was_printed_so(chunk.lines[row].strip(), repeats)}
        rows.update(row for row, _ in chunk.errors.get("limit", ()))
        rows.update(_ir_in_chatter(log, chunk))
        if rows:
            found[chunk] = sorted(rows)
    return found


def _odd_errors(log: Log, chunk: LogChunk) -> Iterator[int]:
    """The rows of the errors that a compiler would hardly print."""
    for code, errors in chunk.errors.items():
        for row, _ in errors:
            line = chunk.lines[row]
            is_unreadable = code == "syntax" or line[-1:] not in LINE_ENDS or holds_message(line)
            is_half = code in _MISSPELT and _is_half_a_line(chunk, row)
            if is_unreadable or is_half or _is_torn(log, chunk, row):
                yield row


def _was_printed_so(line: str, repeats: Counter[str]) -> bool:
    """A line that two dumps have is an error like any other, unless it lacks part of a region."""
    lacks_region = line.endswith(("{", _ELIDED_REGION)) or line.startswith("}")
    return repeats[line] > 1 and not lacks_region


def _is_torn(log: Log, chunk: LogChunk, row: int) -> bool:
    """Whether the rest of a line seems to be on the next, or lost with the end of the log."""
    line = chunk.lines[row]
    below = "".join(log.text.lines[chunk.offset + row + 1 : chunk.offset + row + 2])
    is_above_chatter = row + 1 < len(chunk.lines) and chunk.lines[row + 1] == MASK
    if _is_inside_op(chunk, row + 1):
        is_op = below.lstrip()[:1] not in "^};"
        return is_above_chatter or (is_op and indentation(below) < indentation(line))
    is_item = any(row in item.rows for item in chunk.top.inner or ())
    is_whole = line.rstrip().endswith("}")
    return is_item and not is_whole and (is_above_chatter or not below)


def _is_half_a_line(chunk: LogChunk, row: int) -> bool:
    """Whether all that is left of the other half is a line break, or the end of a header."""
    lines = [each.strip() for each in chunk.lines[row : row + 2]]
    if lines[1:] == [""] and (_is_inside_op(chunk, row + 1) or lines[0].startswith("}")):
        return True
    return any(map(_is_end_of_header, lines))


def _ir_in_chatter(log: Log, chunk: LogChunk) -> Iterator[int]:
    """The rows of the chatter that took some of the dump with it."""
    last_item = chunk.top.inner[-1].rows.start if chunk.top.inner else 0
    for row in chunk.chatter:
        line = log.text.lines[chunk.offset + row]
        if not _is_inside_op(chunk, row):
            # Below a broken banner is the IR of another dump.
            has_ir = row < last_item and has_banner_piece(line)
            has_ir = has_ir or _opens_ir(chunk, row, line)
        elif line[:1] in BLANKS:
            # A message starts at the margin, and only what it quotes is indented.
            has_ir = holds_message(line) and chunk.lines[row - 1] != MASK
        else:
            has_ir = bool(_has_indented_op(line))
        if has_ir:
            yield row


def _opens_ir(chunk: LogChunk, row: int, line: str) -> bool:
    """As what is left of a function's header does."""
    return line.rstrip().endswith("{") and chunk.top.other_row == row + 1


def _is_inside_op(chunk: LogChunk, row: int) -> bool:
    items = chunk.top.inner or ()
    index = bisect_left(items, row, key=lambda item: item.rows.start) - 1
    return index >= 0 and row in items[index].rows
