"""For editors: two versions side by side, and the way from one change to the next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from mie_lsp.base.spelling import counted
from mie_lsp.diff.compare import Comparison
from mie_lsp.diff.line_up import LinedText, line_up
from mie_lsp.incremental.log.versions import SymbolVersion, VersionPair
from mie_lsp.logs.history import History, Note
from mie_lsp.logs.wording import NO_CHANGE, describe, describe_dump


class Pane(NamedTuple):
    title: str
    text: str
    lines: Sequence[int | None] = ()
    """In a log, the row there of each of its lines."""


class SideBySide(NamedTuple):
    summary: str
    panes: tuple[Pane, Pane] | None = None
    """Lined up, so that a line diff marks only real changes. None if there are none."""

    def first_change(self) -> int:
        """Its line in the later pane."""
        old, new = (pane.text.split("\n") for pane in self.panes) if self.panes else ([], [])
        differing = (row for row, line in enumerate(new) if old[row : row + 1] != [line])
        return max(0, min(next(differing, len(new)), len(new) - 2))

    def as_json(self) -> dict[str, Any]:
        before, after = (pane._asdict() for pane in self.panes) if self.panes else (None, None)
        focus = self.first_change()
        return {"summary": self.summary, "before": before, "after": after, "focus": focus}


class Jump(NamedTuple):
    row: int | None
    """None if no dump in that direction has a change."""
    message: str

    def as_json(self) -> dict[str, Any]:
        return {"line": self.row, "message": self.message}


def texts_side_by_side(comparison: Comparison, before: str, after: str) -> SideBySide:
    """`before` and `after` are the titles."""
    if not comparison.changes:
        return SideBySide(NO_CHANGE)
    old, new = line_up(comparison)
    panes = Pane(before, old), Pane(after, new)
    return SideBySide(counted(len(comparison.changes), "change"), panes)


def side_by_side(history: History, row: int) -> SideBySide:
    """Of the outermost symbol at the row; or, anywhere else, of all that its dump changed."""
    dump = history.log.dump_at(row)
    if dump is None:
        return SideBySide("this line is above the first dump")
    symbol = _symbol_at(history, row)
    pairs = [pair for pair in _pairs(history, dump, symbol) if history.notes_of(pair)]
    if symbol is None:
        summary = describe_dump(history, dump)
    elif pairs:
        summary = describe(history.notes_of(pairs[0]))
    elif symbol.before:
        summary = f"{NO_CHANGE} in {symbol.name}"
    else:
        summary = f"first dump of {symbol.name}"
    return SideBySide(summary, panes_of(history, dump, pairs) if pairs else None)


def panes_of(history: History, dump: int, pairs: Sequence[VersionPair]) -> tuple[Pane, Pane]:
    old, new = zip(*map(history.lined_up, pairs), strict=True)
    earlier = {pair.before.dump for pair in pairs if pair.before} or {dump - 1}
    title = history.title(min(earlier)) if len(earlier) == 1 else "earlier dumps"
    return _pane(title, old), _pane(history.title(dump), new)


def _pane(title: str, texts: Sequence[LinedText]) -> Pane:
    """With a blank line between the symbols."""
    rows = [row for each in texts for row in (*each.rows, None)]
    return Pane(title, "\n".join(each.text for each in texts), rows[:-1])


def changed_dump(history: History, row: int, is_forward: bool) -> Jump:
    """The first change that the next or previous dump made to the function at the row.

    Outside every symbol, the banner of the next or previous dump with any change.
    """
    start = history.log.dump_at(row)
    symbol = _symbol_at(history, row)
    start = -1 if start is None else start
    for dump in range(start + 1, len(history.steps)) if is_forward else range(start - 1, -1, -1):
        notes: list[Note] = []
        for pair in _pairs(history, dump, symbol):
            notes += history.notes_of(pair)
        if notes:
            rows = [note.row for note in notes if note.row is not None] if symbol else []
            found = min(rows, default=history.log.dumps[dump].row)
            return Jump(found, f"{describe(notes)}, in {history.title(dump)}")
    direction = "later" if is_forward else "earlier"
    return Jump(None, f"no {direction} dump changes {symbol.name if symbol else 'anything'}")


def _symbol_at(history: History, row: int) -> SymbolVersion | None:
    log = history.log
    version = history.model.version_at(log.log_chunks[log.chunk_index(row)], row)
    return version if version and version.item.name else None


def _pairs(history: History, dump: int, symbol: SymbolVersion | None) -> Sequence[VersionPair]:
    pairs = history.steps[dump].pairs
    return [pair for pair in pairs if symbol is None or pair.latest.path == symbol.path]
