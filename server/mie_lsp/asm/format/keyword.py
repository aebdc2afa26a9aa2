"""A word or punctuation in backticks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from mie_lsp.asm.format.directive import Directive, PrintedParameters, SnippetWriter, Spelling
from mie_lsp.asm.format.graph import FormatGraph, GraphNode, token_path
from mie_lsp.asm.format.matcher import Matcher
from mie_lsp.asm.format.placeholders import Placeholders
from mie_lsp.asm.format.spacing import GLUE
from mie_lsp.syntax.tokens import is_word

if TYPE_CHECKING:
    from mie_lsp.asm.format.fitting import Way

_BETWEEN_PARAMETERS = (",", ":", "=", "*", "+", "?", "(", ")", "[", "]", "<", ">", "->")


class Keyword(Directive):
    """An empty one only keeps its neighbours from being spaced apart."""

    text: str
    is_telling: bool = True
    """False for one that is known to make no difference to the op."""

    _uncompared = ("is_telling",)

    def __str__(self) -> str:
        return f"`{self.text}`"

    @property
    def keywords(self) -> tuple[str, ...]:
        return (self.text,)

    def may_start_with_arrow(self, is_before_arrow: bool) -> bool:
        return is_before_arrow if self.text == GLUE else self.text == "->"

    def errors_in_parameters(self) -> Iterator[str]:
        text = self.text
        if text and not (text in _BETWEEN_PARAMETERS or text[0].isalpha() or text[0] == "_"):
            allowed = " ".join(_BETWEEN_PARAMETERS)
            yield f"`{text}` cannot stand here; write a word, or one of `{allowed}`"

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        if self.text == "<<":
            return token_path(self, {"<"}, token_path(self, {"<"}, after))
        return token_path(self, {self.text}, after) if self.text else after

    def parse(self, matcher: Matcher) -> None:
        if self.text:
            matcher.keyword(self.text)

    def print(self, way: Way) -> list[Way]:
        return [way.with_keyword(self.text)]

    def print_parameters(
        self, items: Mapping[str, list[str]], needed: set[str]
    ) -> PrintedParameters:
        return PrintedParameters([self.text], set())

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        return [Spelling(self.text)] if self.text or placeholders.has_glue else []

    def snippet(self, writer: SnippetWriter) -> list[str]:
        return [self.text]


COMMA = Keyword(",")
ARROW = Keyword("->")


def lone_word(directives: Sequence[Directive]) -> str | None:
    """The keyword, if they are only that and it is no punctuation."""
    match directives:
        case [Keyword(text)] if is_word(text):
            return text
    return None
