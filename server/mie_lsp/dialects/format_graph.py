"""A format as a graph whose paths are the texts that it accepts, one token to an edge."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.formats import (
    Choice,
    Element,
    Format,
    Keyword,
    Message,
    Repeat,
    Returns,
    Types,
    Variable,
)

# A keyword's token is its text. Any other token is named in a way that no keyword can be.
ANY_WORD = "a word"
_TYPE = frozenset({ANY_WORD, "!type", "?"})
_NUMBER = frozenset({"1", "1.0"})
_TOKENS = {
    "operand": frozenset({"%register"}),
    "parameter": frozenset({"%register"}),
    "successor": frozenset({"^block"}),
    "region": frozenset({"{}"}),
    "integer": frozenset({"1"}),
    "float": _NUMBER,
    "number": _NUMBER,
    "string": frozenset({'""'}),
    "symbol": frozenset({"@symbol"}),
    "symbol-name": frozenset({"@symbol"}),
    "name": frozenset({"@symbol"}),
    "word": frozenset({ANY_WORD}),
    "message": frozenset({ANY_WORD}),
    "array": frozenset({"["}),
    "shape": frozenset({"1", "?", "*"}),
    "any": _TYPE | _NUMBER | {'""', "@symbol", "["},
}


@dataclass(eq=False)
class Node:
    edges: list[Edge] = field(default_factory=list)
    skips: list[Node] = field(default_factory=list)
    """The nodes that are reached without a token."""


class Edge(NamedTuple):
    tokens: frozenset[str]
    element: Element
    target: Node


class Decision(NamedTuple):
    """The matcher takes the path from `start` to `end` if it can, and else goes on at `other`."""

    start: Node
    end: Node
    other: Node
    element: Element


class FormatGraph:
    def __init__(self, format_: Format, parts: Mapping[str, PartDefinition]) -> None:
        self.parts = parts
        self.decisions: list[Decision] = []
        self.leaves: list[tuple[Element, Node]] = []
        """Each element that holds no other, and the node after it."""
        self.end = Node()
        self.start = self._sequence(format_, self.end)

    def _sequence(self, format_: Format, after: Node) -> Node:
        for element in reversed(format_):
            after = self._element(element, after)
        return after

    def _element(self, element: Element, after: Node) -> Node:
        match element:
            case Choice(options, is_optional):
                start = after if is_optional else self._sequence(options[-1], after)
                for option in reversed(options if is_optional else options[:-1]):
                    start = self._decide(option, after, start, element)
                return start
            case Repeat(body, with_commas):
                loop = Node()
                again = (Keyword(","), *body) if with_commas else body
                loop.skips.append(self._decide(again, loop, after, element))
                return self._sequence(body, loop) if with_commas else loop
            case Variable(name, is_list=True):
                items = Repeat((Variable(name, is_list=False),), with_commas=True)
                return Node(skips=[self._element(items, after), self._skippable(items, after)])
        self.leaves.append((element, after))
        match element:
            case Keyword(text) if text:
                for token in ["<", "<"] if text == "<<" else [text]:
                    after = _step({token}, element, after)
                return after
            case Variable(name):
                return self._item(self.parts[name], element, after)
            case Types(is_list=True, parenthesized=False):
                loop, end = Node(), Node()
                more = _step({","}, element, _type(element, end))
                end.skips, loop.skips = [loop], [more, after]
                self.decisions.append(Decision(more, end, after, element))
                return _type(element, loop)
            case Types(parenthesized=True):
                return _parenthesized(element, after)
            case Types() | Returns():
                return _type(element, after)
            case Message():
                return _step({ANY_WORD}, element, after)
        return after

    def _skippable(self, items: Repeat, after: Node) -> Node:
        """A list may be empty, so its first item is a decision too."""
        return self._decide(items.body, after, after, items)

    def _decide(self, taken: Format, after: Node, other: Node, element: Element) -> Node:
        end = Node(skips=[after])
        start = self._sequence(taken, end)
        self.decisions.append(Decision(start, end, other, element))
        return Node(skips=[start, other])

    def _item(self, part: PartDefinition, element: Element, after: Node) -> Node:
        if part.role != "attribute":
            return _step({*_TOKENS[part.role], *["1"] * part.takes_integer}, element, after)
        if part.kind in ("type", "function-type"):
            return _type(element, after)
        if part.kind in ("enum", "flag"):
            return _step({*(part.values or [part.name])}, element, after)
        if part.kind == "dialect":
            return _step({f"#{part.dialect_attribute}"}, element, after)
        if part.kind in ("array", "numbers"):
            inside = Node()
            inside.edges = [
                Edge(_TOKENS["any"] | {","}, element, inside),
                Edge(frozenset({"]"}), element, after),
            ]
            alone = [Edge(_NUMBER, element, after)] * (part.kind == "numbers")
            return Node([Edge(frozenset({"["}), element, inside), *alone])
        return _step({*_TOKENS[part.kind]}, element, after)


def reached_freely(node: Node, stop: Node | None = None) -> list[Node]:
    """The node, and those reached from it without a token. `stop` is not gone past."""
    found = {node: None}
    pending = [node]
    while pending:
        each = pending.pop()
        new = [] if each is stop else [other for other in each.skips if other not in found]
        found.update(dict.fromkeys(new))
        pending += new
    return list(found)


def nodes_before(start: Node, stops: Callable[[Element], bool]) -> Iterator[Node]:
    """The nodes that a path from `start` reaches before it meets an element that `stops`."""
    seen, pending = {start}, [start]
    while pending:
        yield (node := pending.pop())
        for other in [*node.skips, *(e.target for e in node.edges if not stops(e.element))]:
            if other not in seen:
                seen.add(other)
                pending.append(other)


def _step(tokens: set[str], element: Element, after: Node) -> Node:
    return Node([Edge(frozenset(tokens), element, after)])


def _type(element: Element, after: Node) -> Node:
    return Node([Edge(_TYPE, element, after), *_parenthesized(element, after).edges])


def _parenthesized(element: Element, after: Node) -> Node:
    inside = _step({")"}, element, after)
    inside.edges.append(Edge(_TYPE | {","}, element, inside))
    return _step({"("}, element, inside)
