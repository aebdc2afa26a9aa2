"""Dialects that have no definition."""

from __future__ import annotations

from collections.abc import Iterable

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.checks.finding import Finding
from mie_lsp.ir.nodes import Statement


def first_mentions(resolution: Resolution) -> dict[str, Finding]:
    labels = [
        b for region in resolution.regions for b in region.blocks if b.syntax.unknown_dialects
    ]
    statements: list[Statement] = [*labels, *resolution.nontrivial_ops]
    return earliest(
        (name, Finding.of(error, statement))
        for statement in statements
        for name, error in statement.syntax.unknown_dialects
    )


def earliest(mentions: Iterable[tuple[str, Finding]]) -> dict[str, Finding]:
    """A file gets one warning for each dialect, at its first mention."""
    first: dict[str, Finding] = {}
    for name, finding in mentions:
        if name not in first or finding.order() < first[name].order():
            first[name] = finding
    return first
