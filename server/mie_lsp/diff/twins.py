"""Mends the pairing of twins: ops that say the same and use the same, such as two loads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mie_lsp.base.pausing import paced
from mie_lsp.diff.evidence import Evidence
from mie_lsp.diff.tree import Kind, Node


def exchange_twins(left: Sequence[Node], evidence: Evidence) -> None:
    """Two twins trade partners, if that leaves fewer changes."""
    uses: Counter[tuple[Node, Node]] = Counter()
    for x in paced(left):
        if (y := x.partner) and x.inputs:
            uses.update(zip(x.inputs, y.inputs, strict=False))

    def worth(x: Node | None, y: Node | None) -> int:
        """The uses that would not change, less one for a move."""
        if not (x and y):
            return 0
        return uses[x, y] - 1 if evidence.is_displaced(x, y) else uses[x, y]

    disputed = [(x, y) for x, y in paced(uses) if x.partner is not y and x.label is y.label]
    for x, y in sorted(disputed, key=uses.__getitem__, reverse=True):
        ours, theirs = y.partner, x.partner
        if theirs is y or not (x in evidence.deep_hashes and y in evidence.deep_hashes):
            continue
        if not (_are_twins(x, y) and (not (ours and theirs) or _are_twins(ours, theirs))):
            continue
        if worth(x, y) + worth(ours, theirs) > worth(x, theirs) + worth(ours, y):
            x.partner, y.partner = y, x
            if ours:
                ours.partner = theirs
            if theirs:
                theirs.partner = ours


def prefer_twins_in_place(members: Sequence[Node]) -> None:
    """If two twins became one op, pairs that op with the twin that stood in its place.

    Its users may be those of the other twin, but pairing by them would add a move to the removal.
    """
    for block in paced(members):
        if block.entry and block.partner and not all(op.partner for op in block.children):
            _prefer_in_block(block, block.partner)


def _prefer_in_block(block: Node, other: Node) -> None:
    ours = [op for op in block.children if op.is_ordered]
    theirs = [op for op in other.children if op.is_ordered and op.partner]
    following: dict[Node | None, Node] = dict(zip([None, *theirs], theirs, strict=False))
    paired_ahead = [op for op in reversed(ours) if op.partner]
    latest = None
    for x in paced(ours):
        if paired_ahead and paired_ahead[-1] is x:
            paired_ahead.pop()
        y = None if x.partner else following.get(latest)
        if y and y.partner and [y.partner] != paired_ahead[-1:] and _are_twins(x, y):
            y.partner.partner = None
            x.partner, y.partner = y, x
        if x.partner and x.partner.parent is other:
            latest = x.partner


def _are_twins(x: Node, y: Node) -> bool:
    if x.kind is not Kind.OP or x.label is not y.label or x.children or x.ports != y.ports:
        return False
    return all(a.partner is b for a, b in zip(x.inputs, y.inputs, strict=True))
