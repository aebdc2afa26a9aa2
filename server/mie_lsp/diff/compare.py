"""Finds what changed between two texts, two chunks or two ops."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mie_lsp.base.pausing import paced, paced_sorted
from mie_lsp.base.spelling import counted
from mie_lsp.diff.matching import match
from mie_lsp.diff.messages import difference, quoted, title
from mie_lsp.diff.mistakes import mark_mistakes
from mie_lsp.diff.order import put_in_order
from mie_lsp.diff.tree import Kind, Labels, Node, Pair, Side, Source, Tree
from mie_lsp.diff.values import Counterparts
from mie_lsp.ir.attributes import MessageAttribute, StringAttribute
from mie_lsp.ir.nodes import Block, Op
from mie_lsp.ir.walk import ancestors

ChangeKind = Literal["added", "removed", "changed", "moved"]


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    message: str
    old: Sequence[Node] = field(repr=False)
    """For this package. Ops that moved together are one change."""
    new: Sequence[Node] = field(repr=False)

    @property
    def before(self) -> Source | None:
        """An op, a block or a region; each has a `row` in its own text. None if it was added."""
        return self.old[0].source if self.old else None

    @property
    def after(self) -> Source | None:
        return self.new[0].source if self.new else None

    @property
    def symbol(self) -> str | None:
        """The innermost symbol that is changed or holds the change, with its `@`."""
        around = list(_around((self.new or self.old)[0]))
        outside = [op for node in around[-3:] if node.kind is Kind.OP for op in ancestors(node.op)]
        symbols = (*(node.symbol for node in around), *(op.symbol for op in outside))
        return next(filter(None, symbols), None)

    @property
    def scope(self) -> str:
        """The functions and the like around it, as in `@Person > init(name:)`. It may be empty."""
        first = (self.new or self.old)[0]
        start = first if self.kind == "changed" else first.parent
        scopes = [node for node in _around(start) if node.is_scope]
        return " > ".join(
            _scope_name(node.op) if not node.symbol else node.symbol for node in scopes[-2::-1]
        )


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    """In the order of the later text."""
    old: Tree
    new: Tree
    counterparts: Counterparts


def compare(before: Side, after: Side) -> Comparison:
    """Give two modules or chunks, or two ops. Both sides must be analysed, and stay as they are.

    A register that an op takes from outside is known by the op that defines it.
    """
    labels = Labels()
    old, new = Tree(before, labels), Tree(after, labels)
    for tree in (old, new):
        mark_mistakes(tree, labels)
        put_in_order(tree)
    # Matching breaks ties by side. Sorting the sides makes `diff b a` the mirror of `diff a b`.
    is_swapped = _precedes(new, old)
    pairs = match(new, old) if is_swapped else match(old, new)
    counterparts, moved = Counterparts(pairs), _moved(pairs)
    if is_swapped:
        pairs = [(x, y) for y, x in paced(pairs)]
    changes = [
        *(Change("removed", _whole(node, "removed"), [node], []) for node in _unmatched(old)),
        *(Change("added", _whole(node, "added"), [], [node]) for node in _unmatched(new)),
        *_moves(pairs, moved),
        *(
            Change("changed", message, [x], [y])
            for x, y in paced(pairs)
            if (message := difference(x, y, counterparts))
        ),
    ]
    return Comparison(_in_order(changes, old), old, new, counterparts)


def _precedes(one: Tree, other: Tree) -> bool:
    for x, y in zip(paced(one.nodes), other.nodes, strict=False):
        if x.label is not y.label:
            return x.label.text < y.label.text
        if x.end != y.end:
            return x.end < y.end
    # The roots' ends are the sizes, so the two differ in their edges alone.
    for x, y in zip(paced(one.nodes), other.nodes, strict=True):
        if x.inputs and (ours := _edges(x)) != (theirs := _edges(y)):
            return ours < theirs
    return False


def _edges(node: Node) -> tuple[list[int], Sequence[int]]:
    return [each.index if each.parent else -each.label.digest for each in node.inputs], node.ports


def _unmatched(tree: Tree) -> Iterator[Node]:
    """What is inside an op or a block that has no partner goes with it."""
    for node in paced(tree.nodes):
        if node.partner is None and node.parent and node.parent.partner:
            yield node


def _whole(node: Node, verb: str) -> str:
    count = sum(each.kind is Kind.OP for each in paced(own_descendants(node)))
    return f"{title(node)} {verb}" + (f", with {counted(count, 'op')}" if count else "")


def own_descendants(node: Node) -> Iterator[Node]:
    """Those that come or go with a node, and did not move."""
    pending = node.children[::-1]
    while pending:
        if (each := pending.pop()).partner is None:
            yield each
            pending += reversed(each.children)


def _moved(pairs: Sequence[Pair]) -> set[Node]:
    """The fewest nodes, of both sides, whose moving explains the new order."""
    moved: set[Node] = set()
    staying: dict[Node, list[Pair]] = {}
    for x, y in paced(pairs):
        assert x.parent
        if x.parent.partner is not y.parent or (x.entry and x.entry.partner is not y.entry):
            moved.update((x, y))
        elif x.is_ordered and y.is_ordered and x.kind is not Kind.ENTRY:
            staying.setdefault(x.parent, []).append((x, y))
    for siblings in staying.values():
        places = [y.index for _, y in paced(siblings)]
        if places != sorted(places):
            kept = _longest_increasing(places)
            moved.update(node for pair in siblings if pair[1].index not in kept for node in pair)
    return moved


def _longest_increasing(numbers: Sequence[int]) -> set[int]:
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in paced(numbers):
        length = bisect_left(ends, number)
        previous[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    kept, last = set(), ends[-1] if ends else None
    while last is not None:
        kept.add(last)
        last = previous[last]
    return kept


def _moves(pairs: Sequence[Pair], moved: set[Node]) -> Iterator[Change]:
    runs: list[tuple[list[Node], list[Node]]] = []
    open_runs: dict[tuple[Node | None, int, Node | None, int], tuple[list[Node], list[Node]]] = {}
    for x, y in sorted((pair for pair in pairs if pair[0] in moved), key=lambda p: p[0].index):
        run = open_runs.get((x.parent, x.index, y.parent, y.index))
        if run is None or x.symbol or x.kind is not Kind.OP:
            runs.append(run := ([], []))
        run[0].append(x)
        run[1].append(y)
        if not x.symbol:
            open_runs[x.parent, x.end, y.parent, y.end] = run
    for old, new in paced(runs):
        what = title(new[0]) if len(new) == 1 else counted(len(new), "op")
        source, target = old[0].parent, new[0].parent
        assert source
        assert target
        if new[0].kind is not Kind.OP:
            message = f"{what} moved"
        elif source.partner is target:
            message = f"{what} moved within {_place(target)}"
        else:
            was, now = _place(source), _place(target)
            message = f"{what} moved from {was} to {now if now != was else 'another block'}"
        yield Change("moved", message, old, new)


def _place(block: Node) -> str:
    assert block.parent
    if block.kind is Kind.BLOCK and isinstance(block.source, Block):
        return f"block {quoted(block.source.name or '')}"
    if block.parent.kind is not Kind.OP:
        return "the top level"
    return "the entry block" if block.parent.is_scope else f"a {title(block)}"


def _in_order(changes: list[Change], old: Tree) -> list[Change]:
    """What was removed comes where the op before it now is."""
    rows: dict[Node, float] = {}
    if removed := {change.old[0] for change in changes if not change.new}:
        latest = None
        for node in paced(sorted(old.nodes, key=lambda node: node.written_index)):
            source = node.partner.source if node.partner else None
            if isinstance(source, Op) or (isinstance(source, Block) and source.name):
                latest = source
            elif node in removed:
                rows[node] = latest.row + 0.5 if latest else -1

    def place(change: Change) -> tuple[float, int]:
        row = change.after.row if change.after else rows[change.old[0]]
        return row, change.before.row if change.before else 0

    return paced_sorted(changes, place)


def _around(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _scope_name(op: Op) -> str:
    names = (a for a in op.attributes.values() if isinstance(a, MessageAttribute | StringAttribute))
    return next((str(attribute.value) for attribute in names), op.name)
