"""Brings an analysis from one dump's lines to another's, by as small edits as are quick to find."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.base.text import Text, Unchanged
from mie_lsp.incremental.file_analysis import FileAnalysis
from mie_lsp.syntax.chatter import MASK


def follow(analysis: FileAnalysis, lines: Sequence[str]) -> None:
    # `old` is the analysis's own list, so it follows each edit.
    old, new = analysis.module.text.lines, list(lines)
    (old_start, old_end), (start, end) = _extent_of_code(old), _extent_of_code(new)
    # The chatter around a module changes too, and one edit that reached it would span the module.
    if old_start < old_end and start < end and old[old_end - 1].endswith("\n"):
        if old[:old_start] != new[:start]:
            _edit(analysis, [*new[:start], *old[old_start:]])
            old_end += start - old_start
        if old[old_end:] != new[end:]:
            _edit(analysis, [*old[:old_end], *new[end:]])
    _edit(analysis, new)
    analysis.analyse_stale()


def unchanged_between(old: list[str], new: list[str], known: Unchanged) -> Unchanged:
    """As many lines as can be. They do not overlap."""
    common = min(len(old), len(new))
    head = min(known.head, common)
    tail = min(known.tail, common - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    room = common - head - tail
    more = _equal_lines(old, new, room)
    return Unchanged(head + more, tail + _equal_lines(old[::-1], new[::-1], room - more))


def _equal_lines(old: list[str], new: list[str], most: int) -> int:
    count = 0
    for step in (256, 16, 1):
        while count + step <= most and old[count : count + step] == new[count : count + step]:
            count += step
    return count


def _edit(analysis: FileAnalysis, lines: list[str]) -> None:
    text = Text()
    text.lines = lines
    analysis.update(text, unchanged_between(analysis.module.text.lines, lines, Unchanged(0, 0)))


def _extent_of_code(lines: list[str]) -> tuple[int, int]:
    """Without the chatter and the blank lines at either end."""
    start, end = 0, len(lines)
    while start < end and _is_empty(lines[start]):
        start += 1
    while start < end and _is_empty(lines[end - 1]):
        end -= 1
    return start, end


def _is_empty(line: str) -> bool:
    return line == MASK or not line.strip()
