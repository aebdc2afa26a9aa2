"""Applies every rewrite that is certain: of MLIR's spellings, then of legacy ones."""

from __future__ import annotations

from collections import defaultdict

from mie_lsp.base.text import Edit, Position, Span, Text, Unchanged, apply_edits
from mie_lsp.checks.habits.recognise import HABIT_CODES
from mie_lsp.features.actions.habit_fixes import habit_fix
from mie_lsp.features.actions.legacy import modernise_document
from mie_lsp.incremental.reparse import differing_lines
from mie_lsp.incremental.report import diagnose
from mie_lsp.workspace.document import Document

_MOST_PASSES = 30
"""An op shows one habit at a time, and each pass rewrites all of one kind in it."""


def fix_all(document: Document) -> list[Edit]:
    """The edits are in order, and do not overlap."""
    return from_mlir(document) or modernise_document(document)


def from_mlir(document: Document) -> list[Edit]:
    """As `fix_all`, but nothing unless there is a habit to rewrite."""
    edits = _one_pass(document)
    if not edits:
        return []
    draft = document
    for _ in range(_MOST_PASSES):
        draft = Document(apply_edits(str(draft.text), edits), document.project)
        if not (edits := _one_pass(draft)):
            break
    fixed = apply_edits(str(draft.text), modernise_document(draft))
    return [_difference(document.text, Text(fixed))]


def _one_pass(document: Document) -> list[Edit]:
    """A line with a mark is as it is on purpose. A fix that touches another waits for its turn."""
    analysis, severities = document.analyse(), document.project.severities
    wanted = {code: level if code in HABIT_CODES else None for code, level in severities.items()}
    marks = document.expectations.marks
    marked = {row for mark in marks for row in range(mark.first_row, mark.last_row + 1)}
    taken: dict[int, list[Span]] = defaultdict(list)
    edits: list[Edit] = []
    for diagnostic in diagnose(analysis, wanted, None, document.expectations):
        fix = habit_fix(analysis.module, diagnostic, is_batch=True)
        if fix is None or not fix.is_certain:
            continue
        places = [(row, edit.span) for edit in fix.edits for row in edit.span.rows]
        if not any(row in marked or _touches(span, taken[row]) for row, span in places):
            edits += fix.edits
            for row, span in places:
                taken[row].append(span)
    return edits


def _touches(span: Span, others: list[Span]) -> bool:
    return any(span.start <= other.end and other.start <= span.end for other in others)


def _difference(old: Text, new: Text) -> Edit:
    start, end, lines = differing_lines(old.lines, new.lines, Unchanged(0, 0))
    first, last = (min(Position(row, 0), old.end) for row in (start, end))
    return Edit(Span(first, last), "".join(lines))
