"""Finds the compiler's final output, which `2>&1` puts below the last dump with no banner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mie_lsp.ir.log import Dump, Log
from mie_lsp.ir.log_item import DumpItem
from mie_lsp.syntax.chatter import MASK


def output_row(log: Log) -> int:
    """Its first row, or else the end of the log."""
    last = log.dumps[-1]
    if log.banners.read_title(last.title).is_omitted:
        return last.row + 1
    # What the dump before has twice as well is in the program twice.
    if len(log.dumps) > 1 and _outline(last) and _outline(last) == _outline(log.dumps[-2]):
        return last.rows.stop
    if row := _second_copy(last):
        return row
    for chunk in last.chunks:
        items = chunk.top.inner or ()
        if first := _second_module(items) or _second_functions(items):
            return chunk.rows_of(first).start
    return last.rows.stop


def _outline(dump: Dump) -> list[str]:
    return [item.name for chunk in dump.chunks for item in chunk.top.inner or ()]


def _second_copy(dump: Dump) -> int | None:
    """Where the dump's lines all come again. Two parts that are alike are no such thing."""
    rows: list[int] = []
    lines, starts = [], set()
    for chunk in dump.chunks:
        starts.add(len(rows))
        for row, line in enumerate(chunk.lines, chunk.offset):
            if line != MASK and line.strip():
                rows.append(row)
                lines.append(line.strip())
    half = len(lines) // 2
    is_copy = half not in starts and lines[:half] == lines[half:] and len(set(lines)) > 1
    return rows[half] if is_copy else None


def _second_module(items: Sequence[DumpItem]) -> DumpItem | None:
    """One that follows nothing but functions, or that has a symbol from above it again."""
    above: set[str] = set()
    follows_functions = bool(items) and items[0].signature is not None
    for item in items:
        names = {each.name for each in item.symbols()}
        if not item.name and (follows_functions or names & above):
            return item
        above |= names | {item.name}
        follows_functions = follows_functions and item.signature is not None
    return None


def _second_functions(items: Sequence[DumpItem]) -> DumpItem | None:
    """With no modules, the dump is the first symbols, as far as each of them comes again."""
    counts = Counter(item.name for item in items)
    dumped: set[str] = set()
    for item in items:
        if not item.name or counts[item.name] < 2 or item.name in dumped:
            return item if dumped else None
        dumped.add(item.name)
    return None
