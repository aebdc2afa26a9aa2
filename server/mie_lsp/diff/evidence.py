"""Scores how likely it is that a node of each side is one op or block, before and after."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from mie_lsp.base.pausing import paced
from mie_lsp.diff.tree import Kind, Node, Tree

_MOST_INPUTS = 12
"""No more are looked at, so that scoring a pair takes a bounded time."""
_MOST_VOTES = 4
_FEW_USERS = 8


class Evidence:
    """For the members of one scope on each side."""

    def __init__(self, one: Tree, other: Tree, left: list[Node], right: list[Node]) -> None:
        self._left_nodes = one.nodes
        self.users: dict[Node, list[tuple[Node, int]]] = defaultdict(list)
        self.previous: dict[Node, Node] = {}
        """Among the ordered ops of a block, and among the entry blocks of an op."""
        self.following: dict[Node, Node] = {}
        self.deep_hashes: dict[Node, int] = {}
        """A hash of all that a node holds, and of all that its operands are computed from."""
        self._context_hashes: dict[Node, int] = defaultdict(int)
        """A hash of the labels of a node's users, and of a block's ops."""
        self._votes: Counter[tuple[Node, Node]] = Counter()
        """For a possible pair, how many of their users and children are partners already."""
        self._voters: Counter[Node] = Counter()
        self._survey(one, left)
        self._survey(other, right)
        self._label_counts = Counter([node.label.digest for node in paced(left + right)])

    def _survey(self, tree: Tree, members: list[Node]) -> None:
        hashes = self.deep_hashes
        latest: dict[Node | None, Node] = {}
        for node in paced(members):
            if node.is_ordered:
                if before := latest.get(node.parent):
                    self.previous[node], self.following[before] = before, node
                latest[node.parent] = node
            digest = deep_hash = node.label.digest
            for slot, source in enumerate(node.inputs):
                self.users[source].append((node, slot))
                self._context_hashes[source] += hash((digest, slot))
                known = hashes.get(source) if source.kind is Kind.OP else None
                deep_hash = hash((deep_hash, known or source.label.digest, node.ports[slot]))
            if node.children:
                if node.kind is Kind.OP and not node.symbol:
                    deep_hash += tree.digest_inside(node)
                elif node.entry:
                    digests = [each.label.digest for each in paced(node.children)]
                    self._context_hashes[node] += hash(tuple(digests))
            hashes[node] = deep_hash
        for node in paced(reversed(members)):
            if node.kind is not Kind.OP:
                inside = [hashes[each] for each in paced(node.children)]
                hashes[node] = hash((hashes[node], *inside))

    def is_left(self, node: Node) -> bool:
        return node.index < len(self._left_nodes) and self._left_nodes[node.index] is node

    def record(self, x: Node, y: Node) -> Iterator[tuple[Node, Node]]:
        """Counts a new pair's votes, and gives the open pairs that it votes for."""
        assert x.parent
        assert y.parent
        for a, b in zip((x.parent, *x.inputs), (y.parent, *y.inputs), strict=False):
            if a.partner is None or b.partner is None:
                self._voters[a] += 1
                self._voters[b] += 1
                if a.partner is b.partner and a in self.deep_hashes and b in self.deep_hashes:
                    self._votes[a, b] += 1
                    yield a, b

    def is_plain_pair(self, x: Node, y: Node) -> bool:
        """Whether two ops have the same label, operands, contents and users, so need no score."""
        if x.label is not y.label or x.partner or y.partner or x.ports != y.ports:
            return False
        for a, b, port in zip(x.inputs, y.inputs, x.ports, strict=True):
            if a.partner is not b and not (port < 0 and a.partner is b.partner):
                return False
        is_same_inside = not x.children or self.deep_hashes[x] == self.deep_hashes[y]
        return is_same_inside and self._have_same_context(x, y)

    def _have_same_context(self, x: Node, y: Node) -> bool:
        return self._context_hashes.get(x) == self._context_hashes.get(y)

    def score(self, x: Node, y: Node) -> int | None:
        """None if the two must not be a pair, at least for now."""
        if x.kind is not y.kind or x.symbol != y.symbol or x.is_scope != y.is_scope:
            return None
        assert x.parent
        parents = _agreement(x.parent, y.parent)
        votes = self._votes.get((x, y), 0)
        dissent = max(self._voters.get(x, 0), self._voters.get(y, 0)) - votes
        score = parents + 2 * min(votes, _MOST_VOTES) - min(dissent, _MOST_VOTES)
        if self.deep_hashes[x] == self.deep_hashes[y]:
            score += 2
        if self._have_same_context(x, y):
            score += 1
        if x.kind is Kind.OP:
            own = self._op_score(x, y, parents, has_votes=votes > 0)
            return None if own is None else score + own
        return score + self._block_score(x, y, has_votes=votes > 0) if parents > 0 else None

    def _block_score(self, x: Node, y: Node, has_votes: bool) -> int:
        """A block with other branches to it, or other ops, waits until all else has been tried."""
        if x.kind is Kind.CHUNK:
            return 0
        score = 2 if x.label is y.label else 0
        if self._is_same_region(x, y):
            score += 2
        if len(self.users.get(x, ())) != len(self.users.get(y, ())):
            score -= 3
        if not self._have_same_context(x, y):
            score -= 1
        # Blocks have no order, so only a branch or an op that is paired can tell which is which.
        if x.kind is Kind.BLOCK and not has_votes:
            score -= 4
        return score

    def _op_score(self, x: Node, y: Node, parents: int, has_votes: bool) -> int | None:
        sides = [self._neighbours(each, x, y, parents) for each in (self.previous, self.following)]
        agreed, disagreed = _compare_inputs(x, y)
        score = sum(sides) + agreed - disagreed
        for a, b in zip(x.inputs[:_MOST_INPUTS], y.inputs, strict=False):
            # An operand that many ops share is weak evidence.
            if a.partner is b and len(self.users[a]) > _FEW_USERS:
                score -= 1
        if x.symbol:
            return score + 8
        is_in_block, is_in_place = parents > 0, min(sides) > 0
        if x.label is y.label:
            if self._label_counts[x.label.digest] == 2:
                return score + 6
            if is_in_block or has_votes:
                return score + 3
            return None if disagreed else score + 1
        if x.meaning.name == y.meaning.name:
            is_plausible = is_in_place or has_votes or (is_in_block and not x.is_scope)
            return score + 1 if is_plausible else None
        has_same_inputs = agreed > 0 and agreed == 2 * max(len(x.inputs), len(y.inputs))
        return score - 2 if is_in_block and (is_in_place or has_votes or has_same_inputs) else None

    def is_displaced(self, x: Node, y: Node) -> bool:
        """Whether pairing the two ops would most likely count as a move."""
        assert x.parent
        if x.parent.partner is not y.parent:
            return True
        sides = [self._neighbours(each, x, y, 1) for each in (self.previous, self.following)]
        return max(sides) < 0

    def _is_same_region(self, x: Node, y: Node) -> bool:
        if x.kind is Kind.BLOCK:
            return x.entry is not None and x.entry.partner is y.entry
        return max(self._neighbours(each, x, y, 1) for each in (self.previous, self.following)) > 0

    def _neighbours(self, table: dict[Node, Node], x: Node, y: Node, parents: int) -> int:
        if not (x.is_ordered and y.is_ordered):
            return 0
        a, b = table.get(x), table.get(y)
        if a is None or b is None:
            return 2 if a is b and parents > 0 else 0
        return 2 if a.partner is b else _agreement(a, b)


def _agreement(a: Node, b: Node | None) -> int:
    """1 for partners, -1 if either has another, and 0 if that is still open."""
    if a.partner is b:
        return 1
    return -1 if a.partner or (b and b.partner) else 0


def _compare_inputs(x: Node, y: Node) -> tuple[int, int]:
    """Points for, two for each input that is the same, and points against."""
    agreed = disagreed = 0
    theirs = list(zip(y.inputs[:_MOST_INPUTS], y.ports, strict=False))
    for a, p, (b, q) in zip(x.inputs, x.ports, theirs, strict=False):
        if a.partner is b and p == q:
            agreed += 2
        elif a.parent is None and b.parent is None:
            agreed += 2 if a.label is b.label else 0
        elif (a.partner, p) in theirs:
            agreed += 1
        elif a.partner or b.partner:
            disagreed += 1
        elif Kind.UNDEFINED in (a.kind, b.kind):
            agreed += 1
    return agreed, disagreed
