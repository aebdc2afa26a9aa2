"""Pairs the nodes of two trees, one function at a time.

A pair is evidence for the pairs around it: the next ops, the definitions of their operands, their
users, their blocks. The pair with the most evidence is taken first, so an edited op is decided
last, when all around it is paired. Names of registers and blocks only break ties.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from heapq import heappop, heappush
from itertools import product

from mie_lsp.base.pausing import paced, pause
from mie_lsp.diff.evidence import Evidence
from mie_lsp.diff.lockstep import match_all_but_one, match_equal
from mie_lsp.diff.tree import Kind, Node, Pair, Tree
from mie_lsp.diff.twins import exchange_twins, prefer_twins_in_place

_STRONG, _ANY = 7, -100
"""Scores. Pairs below the first wait until all others have been looked for."""
_MOST_COMBINATIONS = 9
_MOST_ROUNDS = 4


def match(one: Tree, other: Tree) -> list[Pair]:
    """Sets the partners. It gives the pairs that may differ: those outside equal functions."""
    one.root.partner, other.root.partner = other.root, one.root
    doubtful: list[Pair] = []
    scopes = [(one.root, other.root)]
    while scopes:
        pause()
        x, y = scopes.pop()
        if (loose := match_equal(one, x, other, y)) is not None:
            doubtful += loose
            continue
        left, right = _members(one, x), _members(other, y)
        pause()
        if not match_all_but_one(one, left, other, right):
            evidence = Evidence(one, other, left, right)
            _Matcher(left, right, evidence).run(x, y)
            exchange_twins(left, evidence)
            prefer_twins_in_place(left)
            prefer_twins_in_place(right)
        pairs = [(node, node.partner) for node in paced(left) if node.partner]
        doubtful += pairs
        scopes += [(a, b) for a, b in paced(pairs) if a.is_scope]
    return doubtful


def _members(tree: Tree, scope: Node) -> list[Node]:
    """The nodes in a scope, without the insides of inner scopes."""
    members, index = [], scope.index + 1
    while index < scope.end:
        members.append(node := tree.nodes[index])
        index = node.end if node.is_scope else index + 1
    return members


def _is_named_alike(x: Node, y: Node) -> bool:
    return bool(x.outputs and y.outputs) and x.outputs[0].name == y.outputs[0].name


class _Matcher:
    def __init__(self, left: list[Node], right: list[Node], evidence: Evidence) -> None:
        self.left, self.right, self.evidence = left, right, evidence
        self.proposed: dict[Pair, None] = {}
        self.rejected: dict[Pair, None] = {}
        """They get another chance when more is known."""
        self.matched: list[Pair] = []
        """Those whose users have not been proposed yet."""
        self.heap: list[tuple[int, bool, int, int, Node, Node]] = []
        self.queued: dict[Pair, int] = {}
        """The score with which each pair is in the heap."""

    def run(self, x: Node, y: Node) -> None:
        self._propose_children(x, y)
        self._drain(_STRONG)
        for _ in range(_MOST_ROUNDS):
            self.left = [node for node in paced(self.left) if node.partner is None]
            self.right = [node for node in paced(self.right) if node.partner is None]
            if not (self.left and self.right):
                return
            self._propose_leftovers()
            if not self._drain(_STRONG) and not self._drain(_ANY):
                return
        self._drain(_ANY)

    def _drain(self, least: int) -> bool:
        """Takes pairs, the best first, down to a score. It tells whether there was any."""
        heap, took = self.heap, False
        while True:
            pause()
            self._queue_proposed()
            if not heap or -heap[0][0] < least:
                return took
            *_, x, y = heappop(heap)
            if x.partner or y.partner or (x, y) not in self.queued:
                continue
            score = self.evidence.score(x, y)
            if score is not None and score >= self.queued[x, y]:
                self._take(x, y)
                took = True
            else:
                del self.queued[x, y]
                self.proposed[x, y] = None

    def _queue_proposed(self) -> None:
        for x, y in paced(self.matched):
            self._propose_users(x, y)
        for x, y in paced(self.proposed):
            if not (x.partner or y.partner):
                score = self.evidence.score(x, y)
                if score is None:
                    self.rejected[x, y] = None
                elif score != self.queued.get((x, y)):
                    self.queued[x, y] = score
                    heappush(self.heap, (-score, not _is_named_alike(x, y), x.index, y.index, x, y))
        self.matched, self.proposed = [], {}

    def _take(self, x: Node, y: Node) -> None:
        """With the ops that follow, for as long as they plainly go together."""
        evidence, proposed = self.evidence, self.proposed
        if (a := evidence.previous.get(x)) and (b := evidence.previous.get(y)):
            proposed[a, b] = None
        while True:
            pause()
            x.partner, y.partner = y, x
            self.matched.append((x, y))
            for pair in evidence.record(x, y):
                proposed[pair] = None
            if x.children and not x.is_scope:
                self._propose_children(x, y)
            a, b = evidence.following.get(x), evidence.following.get(y)
            if a is None or b is None:
                return
            if not evidence.is_plain_pair(a, b):
                proposed[a, b] = None
                return
            x, y = a, b

    def _propose_children(self, x: Node, y: Node) -> None:
        left = [child for child in paced(x.children) if child.is_ordered]
        right = [child for child in paced(y.children) if child.is_ordered]
        if x.kind is not Kind.OP and left and right:
            if x.kind is not Kind.CHUNK and self.evidence.is_plain_pair(left[0], right[0]):
                self._take(left[0], right[0])
            self.proposed[left[0], right[0]] = self.proposed[left[-1], right[-1]] = None
        elif len(left) == len(right) == 1:
            if not (left[0].partner or right[0].partner):
                self._take(left[0], right[0])
        else:
            self._propose_all(left, right)

    def _propose_users(self, x: Node, y: Node) -> None:
        users = self.evidence.users
        left = {user: slot for user, slot in reversed(users.get(x, ())) if user.partner is None}
        if not left:
            return
        right = {user: slot for user, slot in reversed(users.get(y, ())) if user.partner is None}
        if len(left) * len(right) <= _MOST_COMBINATIONS:
            self._propose_all([*left], [*right])
        else:
            slots = left | right
            self._propose_alike(left, right, self.evidence.deep_hashes.get)
            self._propose_alike(left, right, lambda node: (node.label.digest, slots[node]))

    def _propose_leftovers(self) -> None:
        """Those that no pair leads to: alike ones in the same gap, block or function."""
        evidence = self.evidence

        def place(node: Node | None) -> Node | None:
            """The same for partners."""
            return node if node is None or evidence.is_left(node) else node.partner or node

        gaps: dict[Node, Node | None] = {}
        for node in paced((*self.left, *self.right)):
            before = evidence.previous.get(node)
            gaps[node] = gaps[before] if before in gaps else place(before or node.parent)
        keys: list[Callable[[Node], Hashable]] = [
            evidence.deep_hashes.get,
            lambda node: node.label.digest,
            lambda node: (place(node.parent), node.label.digest),
            lambda node: (place(node.parent), node.symbol or node.meaning.name),
            lambda node: (gaps[node], node.label.digest),
            lambda node: (gaps[node], node.meaning.name),
            lambda node: node.symbol or node,
            gaps.get,
        ]
        self.proposed, self.rejected = self.rejected, {}
        for key in keys:
            self._propose_alike(self.left, self.right, key)

    def _propose_alike(
        self, left: Iterable[Node], right: Iterable[Node], key: Callable[[Node], Hashable]
    ) -> None:
        groups: dict[Hashable, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
        for side, nodes in enumerate((left, right)):
            for node in paced(nodes):
                groups[key(node)][side].append(node)
        for ours, theirs in paced(groups.values()):
            self._propose_all(ours, theirs)

    def _propose_all(self, left: Sequence[Node], right: Sequence[Node]) -> None:
        """If there are too many combinations, only those in order, from either end."""
        if len(left) * len(right) <= _MOST_COMBINATIONS:
            self.proposed.update(dict.fromkeys(product(left, right)))
        else:
            self.proposed.update(dict.fromkeys(zip(left, right, strict=False)))
            self.proposed[left[-1], right[-1]] = None
