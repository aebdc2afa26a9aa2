"""Dialects that have no definition, and ops that upstream does not register."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.base.diagnostics import UNREGISTERED
from mie_lsp.checks.finding import Finding
from mie_lsp.ir.nodes import Region, Statement

_WHY_UNREGISTERED = {
    "sampled": "only upstream's samples have it",
    "assumed": "it is assumed from the ops beside it",
}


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


def check_registered(regions: Iterable[Region]) -> Iterator[Finding]:
    for op in (op for region in regions for block in region.blocks for op in block.ops):
        reason = op.intended and _WHY_UNREGISTERED.get(op.intended.status)
        if reason and not op.is_broken:
            message = f"upstream does not register `{op.name}`; {reason}"
            yield Finding.at_name(UNREGISTERED, op, message)
