"""Quick fixes for the spellings of MLIR, and for a line that lacks its `\\`."""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.analysis.target import statements_on
from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.text import BLANKS, Edit, Span, Text
from mie_lsp.checks.habits.line import Habit, Line, TokenChange
from mie_lsp.checks.habits.recognise import Habits
from mie_lsp.features.actions.result_groups import ungroup
from mie_lsp.ir.nodes import Module, Statement
from mie_lsp.rewrite.rewriter import Rewriter
from mie_lsp.syntax.as_meant import SLASHES, WRAPPED, WRAPPED_ABOVE
from mie_lsp.syntax.lines import end_of_code, has_comment, is_continued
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
            return _backslashes(module, statement, diagnostic)
        habits = Habits(statement)
        if habit := habits.reported_as(diagnostic):
            return _rewrite(module, habits, habit, is_batch)
    return None


def _semicolon(text: Text, span: Span) -> HabitFix:
    row, start = span.start
    line = text.line(row)
    end = len(line) - len(line[start:].lstrip("/"))
    return HabitFix("Start the comment with `;`", [Edit(Span.on_row(row, start, end), ";")], True)


def _backslashes(module: Module, statement: Statement, diagnostic: Diagnostic) -> HabitFix:
    row = diagnostic.span.start.row
    wraps = find_wraps(module.text.lines, statement.row, row + 1)
    rows = [each for wrap in wraps if wrap.rest >= row for each in range(wrap.row, wrap.rest)]
    edits = _continuations(module, rows)
    # The next line was surely meant as the rest if the two make an op, be it one of MLIR's.
    label = statement.syntax.label
    error = label.errors[0] if label and label.is_malformed else statement.syntax.fatal_error
    is_certain = error is None or Habits(statement).explain(error) != error
    return HabitFix("Continue the line with `\\`", edits, is_certain)


def _continuations(module: Module, rows: list[int]) -> list[Edit]:
    """A `\\` after a comment would be part of it, so comments move above the whole line."""
    rewriter, text, top = Rewriter(module), module.text, min(rows, default=0)
    while top and is_continued(text.lines[top - 1]):
        top -= 1
    if not rewriter.lift_comments(rows, above=top):
        return []
    for row in rows:
        line = text.line(row)
        if code := line[: end_of_code(line)].rstrip(BLANKS):
            rewriter.replace(Span.on_row(row, len(code), len(line)), " \\")
        else:
            rewriter.erase_span(Span.on_row(row, 0, len(line)))
    return rewriter.edits()


def _rewrite(module: Module, habits: Habits, habit: Habit, is_batch: bool) -> HabitFix:
    line = habits.line
    if habit.group is not None:
        # The definition's fix covers all uses, so working it out for each would be quadratic.
        is_covered = is_batch and line.text(habit.group + 1) == "#"
        edits = [] if is_covered else ungroup(line, habit.group)
        return HabitFix("Name each result of the group", edits, True)
    if is_batch and not (habit.changes and habit.is_certain):
        return HabitFix(_REWRITE, _edits(module, line, habits.changes_elsewhere()), True)
    changes = habits.changes_like(habit) if habit.changes else []
    return HabitFix(_title(line, habit), _edits(module, line, changes), habit.is_certain)


def _title(line: Line, habit: Habit) -> str:
    if len(habit.changes) != 1:
        return _REWRITE
    start, end, new = habit.changes[0]
    if start == end:
        return f"Add `{new.strip()}`"
    if not new:
        return f"Remove `{line.written(start, end)}`"
    return f"Change to `{new}`" if start == habit.start else _REWRITE


def _edits(module: Module, line: Line, changes: list[TokenChange]) -> list[Edit]:
    """None at all if one would take a comment with it."""
    rewriter, syntax, tokens = Rewriter(module), line.syntax, line.tokens
    for start, end, new in changes:
        if start == end:
            rewriter.insert(syntax.span_of(tokens[start - 1]).end, new)
        elif new:
            rewriter.replace(syntax.span_of(tokens[start], tokens[end - 1]), new)
        else:
            rewriter.erase_span(syntax.span_of(tokens[start], tokens[end - 1]))
    edits = rewriter.edits()
    rows = (row for edit in edits for row in range(edit.span.start.row, edit.span.end.row))
    return [] if any(has_comment(module.text.line(row)) for row in rows) else edits
