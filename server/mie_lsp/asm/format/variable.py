"""`$name`: an operand, attribute, successor or region, or a parameter of a region or a type."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from mie_lsp.asm.format.directive import Directive, PrintedParameters, SnippetWriter, Spelling
from mie_lsp.asm.format.graph import (
    ANY_WORD,
    TYPE_SEQUEL,
    TYPE_TOKENS,
    FormatGraph,
    GraphNode,
    Sequel,
    bracketed_path,
    token_path,
    type_path,
)
from mie_lsp.asm.format.groups import Repeat
from mie_lsp.asm.format.matcher import Matcher
from mie_lsp.asm.format.placeholders import Placeholders
from mie_lsp.ir.definitions import PartDefinition

if TYPE_CHECKING:
    from mie_lsp.asm.format.fitting import Way

_NUMBER = {"1", "1.0"}
_TOKENS = {
    "operand": {"%register"},
    "parameter": {"%register"},
    "successor": {"^block"},
    "region": {"{}"},
    "integer": {"1"},
    "float": _NUMBER,
    "number": _NUMBER,
    "string": {'""'},
    "symbol": {"@symbol"},
    "symbol-name": {"@symbol"},
    "name": {"@symbol"},
    "word": {ANY_WORD},
    "message": {ANY_WORD},
    "shape": {"1", "?", "*"},
    "any": {*TYPE_TOKENS, *_NUMBER, '""', "@symbol", "["},
}
"""What an item starts with, by its part's role, or an attribute's kind."""


class Variable(Directive):
    name: str
    is_list: bool
    """Whether it stands for all of a variadic's items, with commas between them."""

    def __str__(self) -> str:
        return f"`${self.name}`"

    @property
    def written(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def required(self) -> tuple[str, ...]:
        return () if self.is_list else (self.name,)

    @cached_property
    def _one_or_more(self) -> Repeat:
        return Repeat((Variable(self.name, is_list=False),), with_commas=True)

    def errors_in_parameters(self) -> Iterator[str]:
        yield from ()

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        if self.is_list:
            items = self._one_or_more
            # A list may be empty, so its first item is a decision too.
            paths = [items.add_paths(graph, after), graph.decide_round(items.body, after, after)]
            return GraphNode(skips=paths)
        part = graph.parts[self.name]
        if part.role != "attribute":
            integer = _TOKENS["integer"] if part.takes_integer else set()
            return token_path(self, _TOKENS[part.role] | integer, after)
        if part.kind in ("type", "function-type"):
            return type_path(self, after)
        if part.kind in ("enum", "flag"):
            return token_path(self, part.values or [part.name], after)
        if part.kind == "dialect":
            return token_path(self, [f"#{part.dialect_attribute}"], after)
        if part.kind in ("array", "numbers"):
            start = bracketed_path(self, "[", _TOKENS["any"], "]", after)
            if part.kind == "numbers":
                start.edges += token_path(self, _NUMBER, after).edges
            return start
        return token_path(self, _TOKENS[part.kind], after)

    def sequel(self, parts: Mapping[str, PartDefinition]) -> Sequel | None:
        part = parts[self.name]
        if part.role == "successor":
            return Sequel({"("}, "a successor already holds its arguments, as in `^next(%a: i32)`")
        if part.role == "attribute" and part.kind in ("number", "any"):
            advice = (
                "a number states its own type: drop the `:` and tie the result to "
                f'"type({part.name})", or write `kind = "integer"` or `"float"`'
            )
            return Sequel({":"}, advice)
        return TYPE_SEQUEL if part.kind in ("type", "dialect") else None

    def parse(self, matcher: Matcher) -> None:
        if self.is_list:
            matcher.attempt((self._one_or_more,))
        else:
            matcher.item(self.name)

    def print(self, way: Way) -> list[Way]:
        if self.is_list:
            return [way.then(self._one_or_more), way]
        return way.with_items(self.name, 1, "".join)

    def print_parameters(
        self, items: Mapping[str, list[str]], needed: set[str]
    ) -> PrintedParameters | None:
        own = items[self.name]
        if not (own or self.is_list):
            return None
        return PrintedParameters([", ".join(own)] if any(own) else [], {self.name})

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        item = placeholders.of_item(placeholders.parts[self.name])
        return self.slot(f"{item}, ..." if self.is_list else item)

    def snippet(self, writer: SnippetWriter) -> list[str]:
        return writer.items(self.name, self.is_list)
