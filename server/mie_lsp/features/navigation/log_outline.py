"""The outline of a pass log: an entry for each dump, with what the dump holds below it."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import Position, Span, Text
from mie_lsp.features.navigation.outline import LONGEST_DETAIL, Entry, Kind, entries_in
from mie_lsp.ir.log import Dump, Log, LogChunk, is_long_log
from mie_lsp.ir.log_item import DumpItem


def log_outline(log: Log) -> Iterator[Entry]:
    """In the order of the text. A long log lists only each dump's outermost symbols."""
    for chunk in log.preamble:
        yield from _entries(log, chunk, None)
    for number, dump in enumerate(log.dumps, 1):
        yield (entry := _dump_entry(log.text, dump, number))
        for chunk in dump.chunks:
            yield from _entries(log, chunk, entry)


def last_appearances(log: Log) -> Iterator[Entry]:
    """The entries of each outermost symbol, from the last dump that holds it."""
    seen: set[str] = set()
    for chunk in reversed(log.log_chunks):
        new = {item.name for item in chunk.items} - seen
        seen |= new
        rows = {row for item in chunk.items if item.name in new for row in item.rows}
        entries = entries_in(log, [chunk.loaded()]) if new else ()
        yield from (each for each in entries if each.name_span.start.row - chunk.offset in rows)


def _entries(log: Log, chunk: LogChunk, dump: Entry | None) -> Iterator[Entry]:
    if is_long_log(log):
        return (_item_entry(log.text, chunk, item, dump) for item in chunk.items)
    return entries_in(log, [chunk.loaded()], dump)


def _dump_entry(text: Text, dump: Dump, number: int) -> Entry:
    column = text.line(dump.row).rfind(dump.title)
    title = Span.on_row(dump.row, column, column + len(dump.title))
    if column < 0:  # Its blanks are not written as the title has them.
        title = _lines(text, dump.rows[:1])
    name, span = shortened(dump.title, LONGEST_DETAIL), _lines(text, dump.rows)
    return Entry(name, "dump", f"dump {number}", span, title, is_named=False)


def _item_entry(text: Text, chunk: LogChunk, item: DumpItem, dump: Entry | None) -> Entry:
    is_function = item.signature or not item.is_certain
    kind: Kind = "function" if is_function else "class" if len(item.rows) > 1 else "variable"
    detail = shortened(item.signature.text, LONGEST_DETAIL) if item.signature else ""
    span, name_span = _lines(text, chunk.rows_of(item)), chunk.name_span_of(item)
    return Entry(item.name, kind, detail, span, name_span, is_named=True, parent=dump)


def _lines(text: Text, rows: range) -> Span:
    return Span(Position(rows[0], 0), Position(rows[-1], len(text.line(rows[-1]))))
