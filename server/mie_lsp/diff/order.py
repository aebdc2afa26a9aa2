"""Puts what has no order of its own in one that depends on the structure alone."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.analysis.order import postorder, reverse_postorder
from mie_lsp.analysis.placement import is_graph
from mie_lsp.base.pausing import paced, pause
from mie_lsp.diff.refinement import distinct_colours
from mie_lsp.diff.tree import Kind, Node, Tree
from mie_lsp.ir.definitions import MAY_TERMINATE, TERMINATOR
from mie_lsp.ir.nodes import Block


def put_in_order(tree: Tree) -> None:
    """Sorts the children of each node, and numbers the nodes."""
    sorter = _Sorter(tree)
    orders = [
        (node, sorter.sorted_children(node))
        for node in paced(tree.nodes)
        if node.children and not all(child.is_ordered for child in node.children)
    ]
    for node, children in orders:
        node.children = children
    tree.nodes = []
    _number(tree.root, tree.nodes)


def _number(node: Node, nodes: list[Node]) -> None:
    pause()
    node.index = len(nodes)
    nodes.append(node)
    for child in node.children:
        _number(child, nodes)
    node.end = len(nodes)


class _Sorter:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.colours: dict[Node, int] = {}
        """They take long to find, so that is done only if there is a tie to break."""

    def sorted_children(self, node: Node) -> list[Node]:
        if node.kind in (Kind.OP, Kind.CHUNK):
            return [each for blocks in node.regions for each in self._blocks(blocks)]
        if isinstance(node.source, Block) and is_graph(node.source.region):
            return self._graph(node.children)
        return self._table(node.children)

    def _sorted(self, nodes: Sequence[Node]) -> list[Node]:
        keys = {node: (node.symbol or "", node.label.text) for node in nodes}
        if len(set(keys.values())) == len(nodes):
            return sorted(nodes, key=keys.__getitem__)
        self.colours = self.colours or distinct_colours(self.tree.nodes)
        return sorted(nodes, key=lambda node: (keys[node], self.colours[node]))

    def _blocks(self, blocks: list[Node]) -> list[Node]:
        """In reverse postorder, which puts a block after those that dominate it."""
        seen: set[Node] = set()

        def targets(block: Node) -> list[Node]:
            ops = [op for op in block.children if op.meaning.successors]
            named = (pair for op in ops for pair in zip(op.inputs, op.ports, strict=True))
            return [each for each, port in named if port < 0 and each.parent][::-1]

        order = reverse_postorder(blocks[0], targets, seen)
        if unreached := [block for block in blocks if block not in seen]:
            named = {target for block in unreached for target in targets(block)}
            for root in sorted(self._sorted(unreached), key=named.__contains__):
                order += reverse_postorder(root, targets, seen)
        # Only the last block may do without a terminator.
        return [order[0], *sorted(order[1:], key=is_open_ended)]

    def _graph(self, ops: list[Node]) -> list[Node]:
        """Each op after its operands, starting from those that nothing uses."""
        own, seen = set(ops), set[Node]()

        def operands(op: Node) -> list[Node]:
            return [each for each in op.inputs if each in own]

        used = {each for op in ops for each in op.inputs}
        order = postorder(self._sorted([op for op in ops if op not in used]), operands, seen)
        cyclic = self._sorted([op for op in ops if op not in seen])
        return order + postorder(cyclic, operands, seen)

    def _table(self, ops: list[Node]) -> list[Node]:
        """Symbols by name: last, or first if they define registers, and after what they use."""
        symbols = self._sorted([op for op in ops if not op.is_ordered])
        others = [op for op in ops if op.is_ordered]
        ending = [others.pop()] if others and _is_terminator(others[-1]) else []
        defining = [op for op in paced(symbols) if op.meaning.results]
        rest = [op for op in symbols if not op.meaning.results]
        if not defining:
            return [*others, *rest, *ending]
        rank = {op: rank for rank, op in enumerate([*defining, *others, *rest, *ending])}
        earlier = dict(zip(others[1:], others, strict=False))

        def needed(op: Node) -> list[Node]:
            used = {each for each in op.all_inputs() if each in rank}
            if op.is_ordered:
                used = {each for each in used if not each.is_ordered}
            return sorted(used.union([earlier[op]] if op in earlier else []), key=rank.__getitem__)

        order = postorder(rank, needed, set())
        # A use before its definition makes a cycle, which must not reorder the other ops.
        fixed = iter([*others, *ending])
        return [next(fixed) if op.is_ordered else op for op in order]


def _is_terminator(op: Node) -> bool:
    return TERMINATOR in op.op.traits


def is_open_ended(block: Node) -> bool:
    """Whether it surely lacks a terminator."""
    last = next((op for op in reversed(block.children) if op.is_ordered), None)
    if last is None:
        return True
    return bool(last.op.definition) and last.op.traits.isdisjoint((TERMINATOR, MAY_TERMINATE))
