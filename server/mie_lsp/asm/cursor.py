"""A place in a statement's tokens, with what was expected there and what was noted on the way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple, NoReturn, Protocol

from mie_lsp.base import limits
from mie_lsp.base.spelling import did_you_mean, is_slip, nearest, one_of
from mie_lsp.ir.definitions import AttributeDefinition, Definition, OpDefinition, TypeDefinition
from mie_lsp.ir.types import Type
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import END, END_TOKEN, PUNCTUATION, REGIONS, WORD, Token

# What was expected, as a message says it. Completion goes by the same words.
A_REGISTER: Final = "a register"
A_BLOCK: Final = "a block"
A_SYMBOL: Final = "a symbol"
A_REGION: Final = "a region"
A_TYPE: Final = "a type"


class Vocabulary(Protocol):
    """The known dialects and their definitions, by their full names."""

    @property
    def dialects(self) -> Mapping[str, Definition]: ...
    @property
    def ops(self) -> Mapping[str, OpDefinition]: ...
    @property
    def types(self) -> Mapping[str, TypeDefinition]: ...
    @property
    def attributes(self) -> Mapping[str, AttributeDefinition]: ...
    @property
    def unloaded(self) -> set[str]: ...
    def knows(self, dialect: str) -> bool: ...


class Mismatch(Exception):
    """The tokens do not fit. The cursor knows where, and what would have."""


class PastLimit(Exception):
    def __init__(self, token: Token, message: str) -> None:
        self.error = ParseError("limit", token, token, message)


class NeedsLiterals(Exception):
    """A type holds a literal or a name that the skeleton has only a placeholder for."""


class UnknownDialect(NamedTuple):
    name: str
    token: Token


class NestedSymbol(NamedTuple):
    """A symbol inside the `<...>` of a type or an attribute."""

    token: Token


class Cursor:
    def __init__(
        self,
        tokens: Sequence[Token],
        vocabulary: Vocabulary,
        has_literals: bool = True,
        type_variables: Mapping[int, Type] | None = None,
    ) -> None:
        self.tokens = [*tokens, END_TOKEN]
        self.index = 0
        self.vocabulary = vocabulary
        self.has_literals = has_literals
        self.type_variables = type_variables or {}
        """The types that the cache's placeholders stand for, by the order of their first tokens."""
        self.notes: list[object] = []
        """Errors, mentions and matched parts. Backing up forgets them."""
        self.farthest = 0
        self.expected: list[str] = []
        """What would have fitted at `farthest`."""
        self.depth = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    @property
    def previous(self) -> Token:
        return self.tokens[self.index - 1]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)]

    def advance(self) -> Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def sees(self, text: str) -> bool:
        token = self.tokens[self.index]
        return token.text == text and token.kind in (PUNCTUATION, WORD)

    def accept(self, text: str) -> bool:
        if self.sees(text):
            self.index += 1
            return True
        self.note_expected(f"`{text}`")
        return False

    def expect(self, text: str) -> Token:
        if not self.accept(text):
            raise Mismatch
        return self.previous

    def take(self, kinds: Sequence[str], description: str) -> Token:
        if self.token.kind not in kinds:
            self.fail(description)
        return self.advance()

    def expect_end(self) -> None:
        if self.token.kind != END:
            self.fail("the end of the line")

    def fail(self, *descriptions: str) -> NoReturn:
        for description in descriptions:
            self.note_expected(description)
        raise Mismatch

    def note_expected(self, description: str) -> None:
        if self.index > self.farthest:
            self.farthest, self.expected = self.index, []
        if self.index == self.farthest:
            self.expected.append(description)

    def mark(self) -> tuple[int, int, int]:
        return self.index, len(self.notes), self.depth

    def back_up(self, mark: tuple[int, int, int]) -> None:
        self.index, notes, self.depth = mark
        del self.notes[notes:]

    def enter(self) -> None:
        """Go one level deeper into a type or an attribute. The caller lowers `depth` after it."""
        self.depth += 1
        if self.depth > limits.NESTING:
            token = self.token if self.token.kind != END else self.previous
            raise PastLimit(token, f"types nest more than {limits.NESTING} deep")

    def literal(self, token: Token) -> str:
        if token.slot >= 0 and not self.has_literals:
            raise NeedsLiterals
        return token.text

    def report(self, code: str, first: Token, message: str, replacement: str | None = None) -> None:
        """Note an error in the tokens from `first` to the one just read."""
        self.notes.append(ParseError(code, first, self.previous, message, replacement))

    def mismatch(self, code: str, at_end: Token) -> ParseError:
        """The error for the first token that does not fit, or for `at_end` if the line ran out."""
        token = self.tokens[self.farthest]
        expected = list(dict.fromkeys(self.expected))
        if token.kind == END:
            message = f"expected {one_of(expected)}, found the end of the line"
            return ParseError(code, at_end, at_end, message)
        words = [text[1:-1] for text in expected if text[0] == "`" and text[1].isalpha()]
        suggestion = nearest(token.text, words) if token.kind == WORD else None
        replacement = suggestion if suggestion and is_slip(token.text, suggestion, words) else None
        if token.text in self.vocabulary.types:
            suggestion = replacement = f"!{token.text}"
        found = "a region" if token.kind in REGIONS else "`{found}`"
        message = f"expected {one_of(expected)}, found {found}{did_you_mean(suggestion)}"
        return ParseError(code, token, token, message, replacement)
