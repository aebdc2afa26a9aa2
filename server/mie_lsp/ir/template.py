"""The parser's cache entry: what a skeleton means, apart from any place or lexemes.

Every statement with that skeleton shares it, so it must not change. Only `asm/` builds one, and all
other layers see it through `Op` and `Syntax`, whose members say what these fields hold.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Final

from mie_lsp.base.cache import remember
from mie_lsp.ir.definitions import OpDefinition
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
from mie_lsp.ir.types import FUNCTION, STORAGE, Type, function, storage
from mie_lsp.ir.typing import Typing
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token

_MOST_TYPINGS: Final = 256
_EMPTY: Final[Mapping[str, Any]] = {}


class StatementTemplate:
    style: Style = "none"
    tokens: tuple[Token, ...] = ()
    lexeme_count: int = 0
    label: LabelSyntax | None = None
    name: Token | None = None
    definition: OpDefinition | None = None
    intended: OpDefinition | None = None
    fatal_error: ParseError | None = None
    errors: tuple[ParseError, ...] = ()
    has_syntax_error: bool = False

    results: tuple[Token, ...] = ()
    result_types: tuple[Type, ...] = ()
    stated_results: Mapping[str, tuple[Type | None, ...]] = _EMPTY
    result_mentions: tuple[TypeSyntax, ...] = ()
    uses: tuple[OperandSyntax, ...] = ()
    successors: tuple[SuccessorSyntax, ...] = ()
    regions: tuple[RegionSyntax, ...] = ()
    attributes: Mapping[str, AttributeSyntax] = _EMPTY
    loose_attributes: Mapping[str, AttributeSyntax] = _EMPTY
    words: tuple[str, ...] = ()
    numbers: tuple[NumberSyntax, ...] = ()
    signature: Type | None = None
    symbol: Token | None = None
    references: tuple[Token, ...] = ()
    nested_symbols: tuple[Token, ...] = ()
    callee: Token | None = None
    mentions: tuple[TypeSyntax | AttributeSyntax, ...] = ()
    unknown_dialects: tuple[tuple[str, ParseError], ...] = ()

    by_slot: dict[int, Token] | None = None
    """The tokens that are lexemes, once they have been asked for."""
    part_items: object = None
    """The `PartItems` of `asm`, once the type rules have been applied."""

    is_plain: bool = False
    infers: bool = False
    computes_types: bool = False
    has_place: bool = False
    traits: frozenset[str] = frozenset()
    use_slots: tuple[int, ...] = ()
    as_unknown: Callable[[], StatementTemplate] | None = None
    """How the op reads where it is misplaced. None if an earlier error hides its place."""

    def copy(self) -> StatementTemplate:
        """One to change. It has forgotten what was worked out on demand."""
        other = copy(self)
        other.by_slot = other.part_items = None
        return other

    def tokens_by_slot(self) -> dict[int, Token]:
        if self.by_slot is None:
            self.by_slot = {token.slot: token for token in self.tokens}
        return self.by_slot


class TemplateTypes:
    """A shape with one list of types in its holes, and what follows from those."""

    def __init__(
        self, shape: StatementTemplate, placeholders: dict[Type, int], types: tuple[Type, ...]
    ) -> None:
        self.placeholders, self._types = placeholders, types
        stated = [self.actual(use.stated.type) if use.stated else None for use in shape.uses]
        self.stated = tuple(stated)
        """For each use, the type that is written for it."""
        self.signature = self.actual(shape.signature) if shape.signature else None
        self.results = shape.result_types
        self.unknown_dialects = tuple([name for name, _ in shape.unknown_dialects])
        self.is_plain = shape.is_plain
        self.first_actual: tuple[Type, ...] = ()
        self.first_typing: Typing | None = None
        """Valid code seldom needs a second, and a dictionary is bigger than all the rest."""
        self._typings: dict[tuple[Type, ...], Typing] | None = None

    def typing(self, actual: tuple[Type, ...]) -> Typing | None:
        """The outcome for these types of the used registers, if it is remembered."""
        if actual == self.first_actual:
            return self.first_typing
        return self._typings.get(actual) if self._typings else None

    def remember_typing(self, actual: tuple[Type, ...], typing: Typing) -> Typing:
        if self.first_typing is None:
            self.first_actual, self.first_typing = actual, typing
            return typing
        self._typings = self._typings or {}
        return remember(self._typings, actual, typing, _MOST_TYPINGS)

    def actual(self, type_: Type) -> Type:
        """The type that one of the shape stands for."""
        number = self.placeholders.get(type_)
        if number is not None:
            return self._types[number]
        if self._types and type_.name == FUNCTION:
            return function(self._actual_in(type_, "inputs"), self._actual_in(type_, "results"))
        if self._types and type_.name == STORAGE:
            return storage(self._actual_in(type_, "members"))
        return type_

    def _actual_in(self, type_: Type, part: str) -> list[Type]:
        return [self.actual(each) for each in type_.part(part)]


class TemplateInstance:
    """What the statements of one skeleton share. Its tokens are made when they are asked for."""

    def __init__(self, shape: StatementTemplate, types: TemplateTypes) -> None:
        self.shape = shape
        """It has the structure and the slots, but placeholders for types, words and places."""
        self.types = types
        self._written: StatementTemplate | None = None
        self._misplaced: TemplateInstance | None = None
        self._without_holes: TemplateInstance | None = None

    @staticmethod
    def of(template: StatementTemplate) -> TemplateInstance:
        """Of a template that has no holes."""
        return TemplateInstance(template, TemplateTypes(template, {}, ()))

    @property
    def written(self) -> StatementTemplate:
        if self._written is None:
            self._written = self._write_out()
        return self._written

    @property
    def without_holes(self) -> TemplateInstance:
        if self._without_holes is None:
            is_whole = self.written is self.shape
            self._without_holes = self if is_whole else TemplateInstance.of(self.written)
        return self._without_holes

    @property
    def misplaced(self) -> TemplateInstance:
        if self._misplaced is None:
            as_unknown = self.written.as_unknown
            self._misplaced = TemplateInstance.of(as_unknown()) if as_unknown else self
        return self._misplaced

    def token_in(self, slot: int) -> Token:
        return self.written.tokens_by_slot()[slot]

    def _write_out(self) -> StatementTemplate:
        return self.shape


NO_TEMPLATE: Final = TemplateInstance.of(StatementTemplate())
