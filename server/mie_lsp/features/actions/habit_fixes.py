"""Quick fixes for the spellings of MLIR, and for a line that lacks its `\\`."""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.analysis.target import statements_on
from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.text import BLANKS, BOM, Edit, Position, Span, Text
from mie_lsp.checks.habits.line import Habit, Line, TokenChange
from mie_lsp.checks.habits.recognise import Habits
from mie_lsp.features.actions.action import without_overlaps
from mie_lsp.features.actions.result_groups import ungroup
from mie_lsp.ir.nodes import Module, Statement
from mie_lsp.syntax.as_meant import SLASHES, WRAPPED, WRAPPED_ABOVE
from mie_lsp.syntax.lines import end_of_code, is_continued, is_separator
from mie_lsp.syntax.wraps import find_wraps

_REWRITE = "Rewrite as Mie"


class HabitFix(NamedTuple):
    title: str
    edits: list[Edit]
    """Empty if Mie has no spelling that means the same."""
    is_certain: bool


def habit_fix(module: Module, diagnostic: Diagnostic, is_batch: bool = False) -> HabitFix | None:
    """None if it is about no habit. `is_batch` says that all of the file's are being fixed."""
    span = diagnostic.span
    if diagnostic.message == SLASHES:
        return _semicolon(module.text, span)
    for statement in reversed(statements_on(module, span.start.row)):
        if diagnostic.message in (WRAPPED, WRAPPED_ABOVE):
            return _backslashes(module.text, statement, diagnostic)
        habits = Habits(statement)
        if habit := habits.reported_as(diagnostic):
            return _rewrite(module.text, habits, habit, is_batch)
    return None


def _semicolon(text: Text, span: Span) -> HabitFix:
    row, start = span.start
    line = text.line(row)
    end = len(line) - len(line[start:].lstrip("/"))
    return HabitFix("Start the comment with `;`", [Edit(Span.on_row(row, start, end), ";")], True)


def _backslashes(text: Text, statement: Statement, diagnostic: Diagnostic) -> HabitFix:
    row = diagnostic.span.start.row
    wraps = [wrap for wrap in find_wraps(text.lines, statement.row, row + 1) if wrap.rest >= row]
    rows = [each for wrap in wraps for each in range(wrap.row, wrap.rest)]
    edits = sorted(_continuations(text, rows))
    # The next line was surely meant as the rest if the two make an op, be it one of MLIR's.
    label = statement.syntax.label
    error = label.errors[0] if label and label.is_malformed else statement.syntax.fatal_error
    is_certain = error is None or Habits(statement).explain(error) != error
    return HabitFix("Continue the line with `\\`", edits, is_certain)


def _continuations(text: Text, rows: list[int]) -> list[Edit]:
    """A `\\` after a comment would be part of it, so comments move above the whole line."""
    edits, comments, top = [], [], min(rows, default=0)
    while top and is_continued(text.lines[top - 1]):
        top -= 1
    for row in rows:
        line = text.line(row)
        end = end_of_code(line)
        kept = len(line[:end].rstrip(BLANKS))
        if end < len(line):
            # A comment on a line of its own keeps its indentation, as under the formatter.
            comments.append(text.indent(top) + line[end:] if kept else line)
        if kept:
            edits.append(Edit(Span.on_row(row, kept, len(line)), " \\"))
        else:
            edits.append(Edit(Span(Position(row, 0), Position(row + 1, 0)), ""))
    if any(map(is_separator, comments)):  # Alone on its line, it would split the file.
        return []
    if comments:
        start = int(text.lines[top].startswith(BOM))
        moved = "".join(each + text.line_ending(top) for each in comments)
        edits.append(Edit(Span.on_row(top, start, start), moved))
    return edits


def _rewrite(text: Text, habits: Habits, habit: Habit, is_batch: bool) -> HabitFix:
    line = habits.line
    if habit.group is not None:
        # The definition's fix covers all uses, so working it out for each would be quadratic.
        is_covered = is_batch and line.text(habit.group + 1) == "#"
        edits = [] if is_covered else ungroup(line, habit.group)
        return HabitFix("Name each result of the group", edits, True)
    if is_batch and not (habit.changes and habit.is_certain):
        return HabitFix(_REWRITE, _edits(text, line, habits.changes_elsewhere()), True)
    changes = habits.changes_like(habit) if habit.changes else []
    return HabitFix(_title(line, habit), _edits(text, line, changes), habit.is_certain)


def _title(line: Line, habit: Habit) -> str:
    if len(habit.changes) != 1:
        return _REWRITE
    start, end, new = habit.changes[0]
    if start == end:
        return f"Add `{new.strip()}`"
    if not new:
        return f"Remove `{line.written(start, end)}`"
    return f"Change to `{new}`" if start == habit.start else _REWRITE


def _edits(text: Text, line: Line, changes: list[TokenChange]) -> list[Edit]:
    """None at all if one would take a comment with it."""
    edits = [_edit(text, line, change) for change in changes]
    rows = (row for edit in edits for row in range(edit.span.start.row, edit.span.end.row))
    return [] if any(_has_comment(text, row) for row in rows) else list(without_overlaps(edits))


def _edit(text: Text, line: Line, change: TokenChange) -> Edit:
    start, end, new = change
    if start == end:
        place = line.syntax.span_of(line.tokens[start - 1]).end
        return Edit(Span(place, place), new)
    span = line.syntax.span_of(line.tokens[start], line.tokens[end - 1])
    return Edit(span if new else _with_spare_blanks(text, span), new)


def _with_spare_blanks(text: Text, span: Span) -> Span:
    """What is removed takes the blanks on one side with it, or the line that it had to itself."""
    start, end = span
    before, after = text.line(start.row)[: start.column], text.line(end.row)[end.column :]
    kept = before.rstrip(BLANKS)
    if not kept and not after.strip(BLANKS):
        below = min(Position(end.row + 1, 0), text.end)
        return Span(Position(start.row, int(before.startswith(BOM))), below)
    if not kept or before[-1] in "([{":
        return Span(start, Position(end.row, end.column + len(after) - len(after.lstrip(BLANKS))))
    is_parted = after[:1] in BLANKS or after[0] in ",)]}"
    return Span(Position(start.row, len(kept)), end) if is_parted else span


def _has_comment(text: Text, row: int) -> bool:
    return end_of_code(line := text.line(row)) < len(line)
