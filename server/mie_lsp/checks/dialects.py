"""Dialects that have no definition."""

from __future__ import annotations

from collections.abc import Iterable

from mie_lsp.analysis.resolver import Scope
from mie_lsp.checks.finding import Problem
from mie_lsp.ir.nodes import Statement


def first_mentions(scope: Scope) -> dict[str, Problem]:
    labels = [b for region in scope.regions for b in region.blocks if b.form.unknown_dialects]
    statements: list[Statement] = [*labels, *scope.notable_ops]
    return earliest(
        (name, Problem.of(fault, statement))
        for statement in statements
        for name, fault in statement.form.unknown_dialects
    )


def earliest(mentions: Iterable[tuple[str, Problem]]) -> dict[str, Problem]:
    """A file gets one warning for each dialect, at its first mention."""
    first: dict[str, Problem] = {}
    for name, problem in mentions:
        if name not in first or problem.order() < first[name].order():
            first[name] = problem
    return first
