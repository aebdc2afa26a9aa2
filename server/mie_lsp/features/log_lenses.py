"""The code lenses of a pass log: above each dump, and each function that changed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mie_lsp.logs.history import History, Note
from mie_lsp.logs.wording import describe, describe_dump, describe_errors

MOST_LINES_COMPARED = 3000
"""Past this, a dump is compared only when an editor is about to show one of its lenses."""


class Lens(NamedTuple):
    row: int
    title: str | None
    """None until `title_at` is asked."""


def log_lenses(history: History) -> Iterator[Lens]:
    pairs = (pair for step in history.steps for pair in step.pairs)
    is_quick = sum(len(p.after.rows) for p in pairs if p.after) <= MOST_LINES_COMPARED
    for dump, step in enumerate(history.steps):
        is_known = is_quick or not step.pairs
        yield Lens(history.log.dumps[dump].row, _dump_title(history, dump) if is_known else None)
        if is_known:
            by_function: dict[int, list[Note]] = {}
            for note in history.notes(dump):
                if note.function_row is not None:
                    by_function.setdefault(note.function_row, []).append(note)
            yield from (Lens(row, describe(notes)) for row, notes in sorted(by_function.items()))
        else:
            versions = (pair.after for pair in step.pairs if pair.after and pair.after.item.name)
            yield from (Lens(version.rows.start, None) for version in versions)


def title_at(history: History, row: int) -> str | None:
    """Of a lens that had none. None if the row has no such lens."""
    dump = history.log.dump_at(row)
    if dump is None:
        return None
    if row == history.log.dumps[dump].row:
        return _dump_title(history, dump)
    pairs = (p for p in history.steps[dump].pairs if p.after and p.after.item.name)
    pair = next((p for p in pairs if p.after and p.after.rows.start == row), None)
    return describe(history.notes_of(pair)) if pair else None


def _dump_title(history: History, dump: int) -> str:
    return "; ".join(filter(None, [describe_dump(history, dump), describe_errors(history, dump)]))
