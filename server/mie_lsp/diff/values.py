"""Which register or block of one side stands for which of the other, once nodes are paired."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from mie_lsp.base.pausing import paced
from mie_lsp.diff.tree import Kind, Node, Pair

Value = tuple[Node, int]
"""A node and one of its ports."""


def inputs_of(node: Node) -> list[Value]:
    return list(zip(node.inputs, node.ports, strict=True))


class Counterparts:
    """`of` takes a value of either side, and gives that of the other."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._exceptions: dict[Value, Value | None] = {}
        self.reordered: set[Node] = set()
        """The nodes whose results or parameters are paired out of order."""
        loose: Counter[tuple[Value, Value]] = Counter()
        ports: dict[Node, Counter[tuple[int, int]]] = defaultdict(Counter)
        for x, y in paced(pairs):
            if len(x.inputs) != len(y.inputs):
                continue
            for a, b, p, q in zip(x.inputs, y.inputs, x.ports, y.ports, strict=True):
                if a.partner is b:
                    if p >= 0 and q >= 0 and max(len(a.outputs), len(b.outputs)) > 1:
                        ports[a][p, q] += 1
                elif a.partner is b.partner and (p < 0) == (q < 0) and _may_stand_for(a, b):
                    loose[(a, p), (b, q)] += 1
        for (one, other), _ in loose.most_common():
            self._pair(one, other)
        for node, votes in ports.items():
            if any(p != q for p, q in votes):
                self._pair_ports(node, votes)

    def of(self, value: Value) -> Value | None:
        if value in self._exceptions:
            return self._exceptions[value]
        node, port = value
        return (node.partner, port) if node.partner else None

    def agree(self, one: Value, other: Value) -> bool:
        is_machine = one[0].kind is Kind.OUTSIDE and one[0].meaning.name[0] == "$"
        return one[0].label is other[0].label if is_machine else self.of(one) == other

    def have_same_inputs(self, x: Node, y: Node) -> bool:
        is_same_output = x not in self.reordered
        return is_same_output and all(map(self.agree, inputs_of(x), inputs_of(y)))

    def _pair(self, one: Value, other: Value) -> None:
        if one not in self._exceptions and other not in self._exceptions:
            self._exceptions[one], self._exceptions[other] = other, one

    def _pair_ports(self, node: Node, votes: Counter[tuple[int, int]]) -> None:
        """A parameter that is added, or two that are swapped, must not change all their users."""
        other = node.partner
        assert other
        mapping = _one_to_one(pair for pair, _ in votes.most_common())
        saved = sum(votes[pair] for pair in mapping.items())
        saved -= sum(count for (p, q), count in votes.items() if p == q)
        is_resized = len(node.outputs) != len(other.outputs)
        if not is_resized and node.label is other.label and saved <= _displaced(mapping):
            return
        taken = set(mapping.values())
        unused = [port for port in range(len(node.outputs)) if port not in mapping]
        free = [port for port in range(len(other.outputs)) if port not in taken]
        if not is_resized:
            mapping.update(zip(unused, free, strict=True))
        for p, q in mapping.items():
            self._pair((node, p), (other, q))
        for each in (node, other):
            for port in range(len(each.outputs)):
                self._exceptions.setdefault((each, port), None)
        if not is_resized and any(p != q for p, q in mapping.items()):
            self.reordered.update((node, other))


def _displaced(mapping: dict[int, int]) -> int:
    """How many ports move. If no more uses follow them, one op's operands were just swapped."""
    return sum(p != q for p, q in mapping.items())


def _one_to_one(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    mapping: dict[int, int] = {}
    taken: set[int] = set()
    for p, q in pairs:
        if p not in mapping and q not in taken:
            mapping[p] = q
            taken.add(q)
    return mapping


def _may_stand_for(a: Node, b: Node) -> bool:
    """Where a definition was removed or added, that is the change, and its users have none."""
    if a.parent is None and b.parent is None:
        return a.label is b.label
    return Kind.OUTSIDE not in (a.kind, b.kind)
