"""Mends the pairing of ops that only their users can tell apart, once those are paired."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mie_lsp.base.pausing import paced
from mie_lsp.diff.evidence import Evidence
from mie_lsp.diff.tree import Kind, Node


def exchange_twins(left: Sequence[Node], evidence: Evidence) -> None:
    """Two ops that compute the same trade partners, if that leaves fewer changes."""
    uses: Counter[tuple[Node, Node]] = Counter()
    for x in paced(left):
        if (y := x.partner) and x.inputs:
            uses.update(zip(x.inputs, y.inputs, strict=False))

    def worth(x: Node | None, y: Node | None) -> int:
        return uses[x, y] - evidence.is_displaced(x, y) if x and y else 0

    disputed = [(x, y) for x, y in paced(uses) if x.partner is not y and x.label is y.label]
    for x, y in sorted(disputed, key=uses.__getitem__, reverse=True):
        ours, theirs = y.partner, x.partner
        if theirs is y or not (x in evidence.depths and y in evidence.depths):
            continue
        if not (_are_twins(x, y) and (not (ours and theirs) or _are_twins(ours, theirs))):
            continue
        if worth(x, y) + worth(ours, theirs) > worth(x, theirs) + worth(ours, y):
            x.partner, y.partner = y, x
            if ours:
                ours.partner = theirs
            if theirs:
                theirs.partner = ours


def _are_twins(x: Node, y: Node) -> bool:
    if x.kind is not Kind.OP or x.label is not y.label or x.children or x.ports != y.ports:
        return False
    return all(a.partner is b for a, b in zip(x.inputs, y.inputs, strict=True))
