"""The code actions for a selection: quick fixes, refactorings and fixing the whole file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial

from mie_lsp.analysis.target import statements_on
from mie_lsp.base.diagnostics import Diagnostic, Severity
from mie_lsp.base.text import Span
from mie_lsp.compiler.lit_tests.directives import is_run_line
from mie_lsp.features.actions.action import FIX_ALL, QUICK_FIX, REWRITE, Action
from mie_lsp.features.actions.expectations import mark_edit
from mie_lsp.features.actions.fix_all import from_mlir
from mie_lsp.features.actions.fixes import quick_fixes
from mie_lsp.features.actions.habit_fixes import habit_fix
from mie_lsp.features.actions.legacy import modernise_document
from mie_lsp.features.actions.renumber import function_around, renumber
from mie_lsp.features.actions.simplify import simplifications
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir.log import is_long_log
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.walk import locate, statements_between
from mie_lsp.rewrite.conversion.convert import Converted, convert_ops, keeping_nesting
from mie_lsp.syntax.expect_comments import passage
from mie_lsp.workspace.document import Document

_TRANSLATE = "Rewrite all MLIR and legacy spellings"
_MOST_DIAGNOSTICS = 50
_MOST_ROWS_UNASKED = 1000
"""An editor asks at each move of the cursor. More rows than this wait until the user asks."""
_MOST_ROWS_TRANSLATED_UNASKED = 100
"""Rewriting MLIR's spellings analyses the text several times."""
_MOST_ROWS_CONVERTED = 10_000
"""The edits are made before the user chooses any. `mie-lsp print` converts more."""
_MOST_CHARACTERS_FIXED = 50_000
"""A fix reads its op again, so a huge line has fixes for only its first few diagnostics."""


def code_actions(
    document: Document, span: Span, only: Sequence[str] = (), is_automatic: bool = False
) -> Iterator[Action]:
    """`only` lists the kinds that are wanted; each stands for those below it too."""
    analysis = document.analyse()
    if analysis.refusal:
        return

    def is_wanted(kind: str) -> bool:
        return not only or any(not each or f"{kind}.".startswith(f"{each}.") for each in only)

    is_hurried = not only and (is_automatic or is_long_log(analysis.module))
    most_rows = _MOST_ROWS_UNASKED if is_hurried else len(document.text.lines)
    most_translated = _MOST_ROWS_TRANSLATED_UNASKED if is_automatic else _MOST_ROWS_UNASKED
    is_short = len(document.text.lines) <= most_translated
    translation = cache(partial(from_mlir, document))
    if is_wanted(QUICK_FIX):
        diagnostics = _diagnostics_at(document.diagnostics(), span)
        yield from _fixes(analysis, diagnostics)
        yield from _drafts(analysis, span, diagnostics)
        yield from _marks(analysis, diagnostics)
        # Editors keep `source.fixAll` out of the menu of quick fixes.
        if is_short and any(habit_fix(analysis.module, each) for each in diagnostics):
            yield from [Action(_TRANSLATE, translation())] if translation() else []
    if is_wanted(REWRITE):
        if is_run_line(document.text.lines[span.start.row]):
            yield Action("Update CHECK lines", [], REWRITE, updates_checks=True)
        yield from _conversions(analysis, span, most_rows)
        if function := _function_at(analysis, span):
            yield from _renumbering(function, most_rows)
            yield from simplifications(document, function, is_asked=bool(only) or not is_automatic)
    if is_wanted(FIX_ALL) and len(document.text.lines) <= most_rows:
        if (only or is_short) and translation():
            yield Action(_TRANSLATE, translation(), FIX_ALL)
        elif edits := modernise_document(document):
            yield Action("Rewrite all legacy spellings", edits, FIX_ALL)


def _diagnostics_at(diagnostics: list[Diagnostic], span: Span) -> list[Diagnostic]:
    """Errors first. Those that the selection touches, or with none such, those on its lines."""
    rows = span.rows
    near = [d for d in diagnostics if d.span.start.row < rows.stop and d.span.end.row >= rows.start]
    chosen = [d for d in near if d.span.start <= span.end and span.start <= d.span.end] or near
    if not any(map(_is_error, chosen)):
        chosen = [*filter(_is_error, near), *chosen]
    return sorted(chosen, key=lambda each: each.severity)[:_MOST_DIAGNOSTICS]


def _is_error(diagnostic: Diagnostic) -> bool:
    return diagnostic.severity == Severity.ERROR


def _fixes(analysis: Analysis, diagnostics: list[Diagnostic]) -> Iterator[Action]:
    lines, characters = analysis.module.text.lines, 0
    for diagnostic in diagnostics:
        if characters > _MOST_CHARACTERS_FIXED:
            break
        first, last = passage(lines, diagnostic.span.start.row)
        characters += sum(map(len, lines[first : last + 1]))
        # An editor may apply a preferred fix unseen, which must not remove an op that has an error.
        may_prefer = _is_error(diagnostic) or not _is_error(diagnostics[0])
        for rank, fix in enumerate(quick_fixes(analysis, diagnostic)):
            yield fix._replace(diagnostic=diagnostic, is_preferred=may_prefer and rank == 0)


def _drafts(analysis: Analysis, span: Span, diagnostics: list[Diagnostic]) -> Iterator[Action]:
    """On every mention of an unknown dialect, though only the first has the warning."""
    module = analysis.module
    warnings = {
        module.text.slice(each.span).lstrip("~+*!#").partition(".")[0]: each
        for each in diagnostics
        if each.code == "unknown-dialect"
    }
    statements = statements_on(module, span.start.row)
    mentioned = (name for each in statements for name in each.unknown_dialects)
    for dialect in dict.fromkeys([*warnings, *mentioned]):
        title = f"Draft a dialect file for `{dialect}`"
        yield Action(title, [], diagnostic=warnings.get(dialect), dialect_to_draft=dialect)


def _marks(analysis: Analysis, diagnostics: list[Diagnostic]) -> Iterator[Action]:
    for diagnostic in diagnostics:
        if edit := mark_edit(analysis.module, diagnostic):
            yield Action(f"Mark `{diagnostic.code}` as expected", [edit], diagnostic=diagnostic)


def _conversions(analysis: Analysis, span: Span, most_rows: int) -> Iterator[Action]:
    module, rows = analysis.module, span.rows
    own = [each for each in statements_on(module, rows.start) if isinstance(each, Op)]
    is_short = len(rows) <= min(most_rows, _MOST_ROWS_CONVERTED)
    selected = statements_between(module, rows.start, rows[-1]) if is_short else ()
    ops = dict.fromkeys([*own, *(op for op in selected if isinstance(op, Op) and op.row in rows)])
    for form, to_generic in (("generic", True), ("custom", False)):
        converted = convert_ops(module, analysis.registry, ops, to_generic)
        for op in filter(converted.__contains__, own):
            if _safe(analysis, {op: converted[op]}, most_rows):
                yield Action(
                    f"Convert `{op.syntax.spelling}` to {form} form", converted[op], REWRITE
                )
        if converted.keys() - own and (safe := _safe(analysis, converted, most_rows)):
            every = [edit for edits in safe.values() for edit in edits]
            yield Action(f"Convert the selected ops to {form} form", every, REWRITE)


def _safe(analysis: Analysis, converted: Converted, most_rows: int) -> Converted:
    """The conversions that leave all braces paired as they are."""
    if not any(op.regions for op in converted) or not any(analysis.findings("syntax")):
        return converted
    if len(analysis.module.text.lines) > most_rows:
        return {}
    return keeping_nesting(analysis.module, analysis.registry, converted)


def _function_at(analysis: Analysis, span: Span) -> Op | None:
    region, _, op = locate(analysis.module, span.start.row)
    inner = op or region.op
    return function_around(inner) if inner else None


def _renumbering(function: Op, most_rows: int) -> Iterator[Action]:
    if function.height <= most_rows and (edits := renumber(function)):
        yield Action("Renumber the function's numeric registers", edits, REWRITE)
