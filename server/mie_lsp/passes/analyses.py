"""The passes that change nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from mie_lsp.base import limits
from mie_lsp.base.diagnostics import Diagnostic, Severity
from mie_lsp.incremental.report import diagnose
from mie_lsp.passes.scope import Scope
from mie_lsp.workspace.document import Document


class Interrupted(Exception):
    """A pass ends the run."""

    def __init__(self, errors: list[Diagnostic]) -> None:
        self.errors = errors


def verify(scope: Scope) -> list[str]:
    errors = errors_of(scope.document)
    rows = {row for op in scope.roots if errors for row in range(op.row, op.row + op.height)}
    if errors := [each for each in errors if scope.is_whole or each.span.start.row in rows]:
        raise Interrupted(errors)
    return []


def op_stats(scope: Scope) -> list[str]:
    counts = Counter(op.name for op in scope.all_ops)
    rows = [*sorted(counts.items()), ("total", counts.total())]
    width, digits = max(len(name) for name, _ in rows), len(str(counts.total()))
    return [f"{name:{width}}  {count:{digits}}" for name, count in rows]


def errors_of(
    document: Document, also: Collection[str | None] = (), at_most: int | None = limits.DIAGNOSTICS
) -> list[Diagnostic]:
    """Those that `check` reports, even in an excluded file. `also` has codes of any severity."""
    severities = {
        code: severity if severity == Severity.ERROR or code in also else None
        for code, severity in document.project.severities.items()
    }
    return diagnose(document.analyse(), severities, at_most, document.expectations)
