"""Pairs two functions node for node, if they are equal or differ by one edit, as most do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mie_lsp.base.pausing import paced, paced_sorted
from mie_lsp.diff.tree import Node, Pair, Tree


def match_equal(one: Tree, x: Node, other: Tree, y: Node) -> list[Pair] | None:
    """Pairs all that two scopes hold if they are equal, and gives None if they are not.

    It gives the pairs that use a name which neither side defines: those may still differ.
    """
    shift = y.index - x.index
    if x.end + shift != y.end:
        return None
    left, right = one.nodes[x.index + 1 : x.end], other.nodes[y.index + 1 : y.end]
    loose: dict[Pair, None] = {}
    for a, b in zip(paced(left), right, strict=True):
        if a.label is not b.label or a.ports != b.ports or a.end + shift != b.end:
            return None
        for p, q in zip(a.inputs, b.inputs, strict=True):
            if x.index < p.index < x.end:
                if p.index + shift != q.index:
                    return None
            elif p.parent is None and p.label is q.label:
                loose[a, b] = None
            elif p.partner is not q:
                return None
    _pair_all(left, right)
    return list(loose)


def match_all_but_one(one: Tree, left: list[Node], other: Tree, right: list[Node]) -> bool:
    """Pairs two scopes in the order of the text, or the canonical one, if one change results.

    No pairing gives fewer changes, and where many ops are alike, scoring might give more.
    """
    if len(left) != len(right):
        return False
    written = [paced_sorted(nodes, lambda node: node.written_index) for nodes in (left, right)]
    for ours, theirs in (written, [left, right]):
        if _differ_at_most_once(one, ours, other, theirs):
            _pair_all(ours, theirs)
            return True
    return False


def _differ_at_most_once(one: Tree, left: list[Node], other: Tree, right: list[Node]) -> bool:
    partners: dict[Node | None, Node] = dict(zip(left, right, strict=True))

    def agree(a: Node, b: Node | None) -> bool:
        if a.parent is None and a.index < 0:
            return b is not None and a.label is b.label
        return partners.get(a, a.partner) is b

    differing = rewired = 0
    for a, b in zip(paced(left), right, strict=True):
        if (a.kind, a.symbol, a.is_scope) != (b.kind, b.symbol, b.is_scope):
            return False
        if not (a.parent and agree(a.parent, b.parent)):
            return False
        is_same = a.label is b.label and all(map(agree, a.inputs, b.inputs))
        if is_same and a.is_scope and not a.symbol:
            is_same = one.digest_inside(a) == other.digest_inside(b)
        if is_same:
            if a.ports != b.ports:
                rewired += 1
        else:
            differing += 1
            if differing > 1 or (a.is_scope and a.label is not b.label):
                return False
    return differing + rewired <= 1 or (not differing and _is_one_permutation(left, right))


def _is_one_permutation(left: list[Node], right: list[Node]) -> bool:
    """Whether all that differs is the order of one block's parameters, or of one op's results."""
    uses = Counter(
        use
        for a, b in zip(paced(left), right, strict=True)
        for use in zip(a.inputs, a.ports, b.ports, strict=True)
    )
    moved = {(node, p, q): count for (node, p, q), count in paced(uses.items()) if p != q}
    before, after = {use[:2] for use in paced(uses)}, {use[::2] for use in paced(uses)}
    is_one_to_one = len(uses) == len(before) == len(after)
    is_one_node = len({node for node, _, _ in moved}) == 1
    return is_one_to_one and is_one_node and sum(moved.values()) > len(moved)


def _pair_all(left: Sequence[Node], right: Sequence[Node]) -> None:
    for a, b in zip(paced(left), right, strict=True):
        a.partner, b.partner = b, a
