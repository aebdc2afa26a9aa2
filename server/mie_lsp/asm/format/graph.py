"""A format as a graph whose paths are the texts that it accepts, one token to an edge.

A keyword's token is its text. Any other token is named in a way that no keyword can be.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple, Protocol

from mie_lsp.ir.definitions import PartDefinition

ANY_WORD = "a word"
TYPE_TOKENS = frozenset({ANY_WORD, "!type", "?"})


class Sequel(NamedTuple):
    """The tokens that a directive would take as more of its text, and what to write instead."""

    tokens: Set[str]
    advice: str


TYPE_SEQUEL = Sequel({"<"}, "put a keyword between them")


class HasPaths(Protocol):
    @property
    def written(self) -> tuple[str, ...]: ...
    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode: ...
    def sequel(self, parts: Mapping[str, PartDefinition]) -> Sequel | None: ...


class GraphNode:
    def __init__(self, edges: Iterable[Edge] = (), skips: Iterable[GraphNode] = ()) -> None:
        self.edges = list(edges)
        self.skips = list(skips)
        """The nodes that are reached without a token."""


class Edge(NamedTuple):
    tokens: frozenset[str]
    directive: HasPaths
    target: GraphNode


class Decision(NamedTuple):
    """The matcher takes the path from `start` to `end` if it can, and else goes on at `other`."""

    start: GraphNode
    end: GraphNode
    other: GraphNode
    advice: str
    """What to write if that is the wrong path for some text."""
    is_round: bool = False
    """Whether the path is one round of a repetition."""


class FormatGraph:
    def __init__(self, format_: Sequence[HasPaths], parts: Mapping[str, PartDefinition]) -> None:
        self.parts = parts
        self.decisions: list[Decision] = []
        self.ends: list[tuple[HasPaths, GraphNode]] = []
        """Each directive, and the node after it."""
        self.end = GraphNode()
        self.start = self.sequence(format_, self.end)

    def sequence(self, format_: Sequence[HasPaths], after: GraphNode) -> GraphNode:
        for directive in reversed(format_):
            start = directive.add_paths(self, after)
            self.ends.append((directive, after))
            after = start
        return after

    def decide(
        self,
        tried: Sequence[HasPaths],
        after: GraphNode,
        other: GraphNode,
        advice: str,
        is_round: bool = False,
    ) -> GraphNode:
        end = GraphNode(skips=[after])
        start = self.sequence(tried, end)
        self.decisions.append(Decision(start, end, other, advice, is_round))
        return GraphNode(skips=[start, other])

    def decide_round(
        self, tried: Sequence[HasPaths], after: GraphNode, other: GraphNode
    ) -> GraphNode:
        advice = "put the list in brackets, or a keyword after it"
        return self.decide(tried, after, other, advice, is_round=True)


def token_path(directive: HasPaths, tokens: Iterable[str], after: GraphNode) -> GraphNode:
    """Any one of the tokens."""
    return GraphNode([Edge(frozenset(tokens), directive, after)])


def bracketed_path(
    directive: HasPaths, opener: str, items: Iterable[str], closer: str, after: GraphNode
) -> GraphNode:
    inside = token_path(directive, [closer], after)
    inside.edges.append(Edge(frozenset([*items, ","]), directive, inside))
    return token_path(directive, [opener], inside)


def type_path(directive: HasPaths, after: GraphNode) -> GraphNode:
    listed = bracketed_path(directive, "(", TYPE_TOKENS, ")", after)
    return GraphNode([Edge(TYPE_TOKENS, directive, after), *listed.edges])


def reached_freely(node: GraphNode, stop: GraphNode | None = None) -> list[GraphNode]:
    """The node, and those reached from it without a token. `stop` is not gone past."""
    found = {node: None}
    pending = [node]
    while pending:
        each = pending.pop()
        new = [] if each is stop else [other for other in each.skips if other not in found]
        found.update(dict.fromkeys(new))
        pending += new
    return list(found)


def edges_from(node: GraphNode, stop: GraphNode | None = None) -> list[Edge]:
    """Those of the next token."""
    return [edge for each in reached_freely(node, stop) for edge in each.edges]


def nodes_before(start: GraphNode, stops: Callable[[Edge], bool]) -> Iterator[GraphNode]:
    """The nodes that a path from `start` reaches before it meets an edge that `stops`."""
    seen, pending = {start}, [start]
    while pending:
        yield (node := pending.pop())
        for other in [*node.skips, *(edge.target for edge in node.edges if not stops(edge))]:
            if other not in seen:
                seen.add(other)
                pending.append(other)
