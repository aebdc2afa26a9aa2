"""How one statement is written: its tokens, their spellings and their spans."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Final

from mie_lsp.base.text import Span
from mie_lsp.ir.syntax_nodes import (
    AttributeSyntax,
    LabelSyntax,
    NumberSyntax,
    OperandSyntax,
    RegionSyntax,
    Style,
    SuccessorSyntax,
    TypeSyntax,
)
from mie_lsp.ir.template import StatementTemplate, TemplateInstance
from mie_lsp.ir.types import Type
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import REGION, STRING, Token

MANY_LEXEMES: Final = 64
"""A statement with more keeps its `Syntax`, or placing all its tokens would be quadratic."""

_order = attrgetter("order")


class Syntax:
    """A view, made when asked for. A token alone has neither its real text nor its place."""

    __slots__ = ("_instance", "_lengths", "lexemes", "row_of")

    def __init__(
        self, instance: TemplateInstance, lexemes: tuple[str, ...], row_of: Callable[[Token], int]
    ) -> None:
        self._instance = instance
        self.lexemes = lexemes
        """The names, literals and comments of the statement's lines, by their tokens' slots."""
        self.row_of = row_of
        self._lengths: list[int] | None = None

    @property
    def _template(self) -> StatementTemplate:
        """The first use for a skeleton costs time, which a look at its shape can often save."""
        return self._instance.written

    def token_in(self, slot: int) -> Token:
        """The token of one of `lexemes`."""
        return self._instance.token_in(slot)

    def text_of(self, token: Token) -> str:
        return self.lexemes[token.slot] if token.slot >= 0 else token.text

    def symbol_name(self, token: Token) -> str:
        """`@name`, whether the token is a symbol or a string."""
        return symbol_name(token, self.text_of(token))

    def span_of(self, token: Token, last: Token | None = None) -> Span:
        if self._lengths is None:
            self._lengths = lengths = [0]
            for lexeme in self.lexemes:
                lengths.append(lengths[-1] + len(lexeme))
        column = token.column + self._lengths[token.end_slot] - self._lengths[token.first_slot]
        span = Span.on_row(self.row_of(token), column, column + len(self.text_of(token)))
        return span if last is None or last is token else Span(span.start, self.span_of(last).end)

    def token_spans(self) -> Iterator[tuple[Token, Span]]:
        return ((token, self.span_of(token)) for token in self.tokens)

    def tokens_between(self, first: Token, last: Token) -> Sequence[Token]:
        tokens = self.tokens
        start = bisect_left(tokens, first.order, key=_order)
        return tokens[start : bisect_right(tokens, last.order, key=_order)]

    def one_line(self, tokens: Sequence[Token]) -> str:
        """Their text, with one space wherever anything parts two of them, and no region's body."""
        pieces: list[str] = []
        for token in tokens:
            text = "{...}" if token.kind == REGION else self.text_of(token)
            pieces.append(f" {text}" if token.is_spaced and pieces else text)
        return "".join(pieces)

    @property
    def op_tokens(self) -> Sequence[Token]:
        """Without those of a label on the op's line."""
        tokens, label = self.tokens, self.label
        return tokens[bisect_right(tokens, label.last.order, key=_order) :] if label else tokens

    @property
    def spelling(self) -> str:
        """The op's name as it is written, with its prefix."""
        shape = self._instance.shape
        name = shape.name if shape.intended else self._template.name
        return name.text if name else ""

    @property
    def key(self) -> Hashable:
        """Statements with equal keys differ only in their names, literals and comments."""
        return self._instance

    @property
    def style(self) -> Style:
        return self._instance.shape.style

    @property
    def tokens(self) -> tuple[Token, ...]:
        """Of the statement's own lines. A label and an op on one line share theirs."""
        return self._template.tokens

    @property
    def label(self) -> LabelSyntax | None:
        return self._instance.shape.label and self._template.label

    @property
    def label_errors(self) -> tuple[ParseError, ...]:
        in_shape = self._instance.shape.label
        label = self.label if in_shape and in_shape.errors else None
        return label.errors if label else ()

    @property
    def name(self) -> Token | None:
        return self._template.name

    @property
    def fatal_error(self) -> ParseError | None:
        """The first of syntax, limit, unknown-op, bad-form and arity. It breaks the op."""
        return self._instance.shape.fatal_error

    @property
    def errors(self) -> tuple[ParseError, ...]:
        """The other mistakes that show in the op's own text."""
        return self._instance.shape.errors and self._template.errors

    @property
    def has_syntax_error(self) -> bool:
        return self._instance.shape.has_syntax_error

    @property
    def results(self) -> tuple[Token, ...]:
        """The named results."""
        return self._template.results

    @property
    def stated_results(self) -> Mapping[str, tuple[Type | None, ...]]:
        """For each of the definition's results, one entry for each item."""
        return self._template.stated_results

    @property
    def result_mentions(self) -> tuple[TypeSyntax, ...]:
        """Where result types are written."""
        return self._template.result_mentions

    @property
    def uses(self) -> tuple[OperandSyntax, ...]:
        """One for each of `Op.uses`."""
        return self._template.uses

    @property
    def successors(self) -> tuple[SuccessorSyntax, ...]:
        return self._instance.shape.successors and self._template.successors

    @property
    def regions(self) -> tuple[RegionSyntax, ...]:
        return self._instance.shape.regions and self._template.regions

    @property
    def attributes(self) -> Mapping[str, AttributeSyntax]:
        return self._instance.shape.attributes and self._template.attributes

    @property
    def loose_attributes(self) -> Mapping[str, AttributeSyntax]:
        """The dictionary of an unknown op in custom form, which no check judges."""
        return self._instance.shape.loose_attributes and self._template.loose_attributes

    @property
    def numbers(self) -> tuple[NumberSyntax, ...]:
        return self._instance.shape.numbers and self._template.numbers

    @property
    def symbol(self) -> Token | None:
        """The symbol that the op defines."""
        return self._instance.shape.symbol and self._template.symbol

    @property
    def references(self) -> tuple[Token, ...]:
        """The symbols that the line names."""
        return self._instance.shape.references and self._template.references

    @property
    def nested_symbols(self) -> tuple[Token, ...]:
        """The last of `references`: those inside a `<...>`. They define nothing."""
        return self._instance.shape.nested_symbols and self._template.nested_symbols

    @property
    def callee(self) -> Token | None:
        return self._instance.shape.callee and self._template.callee

    @property
    def mentions(self) -> tuple[TypeSyntax | AttributeSyntax, ...]:
        """Every type and attribute that is written, inner ones first."""
        return self._template.mentions

    @property
    def unknown_dialects(self) -> tuple[tuple[str, ParseError], ...]:
        return self._template.unknown_dialects if self._instance.types.unknown_dialects else ()


def symbol_name(token: Token, text: str) -> str:
    return f"@{text[1:-1]}" if token.kind == STRING else text
