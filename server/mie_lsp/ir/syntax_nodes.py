"""What a statement's skeleton means, apart from any place or names.

A form is worked out once and shared by every statement with that skeleton, so it must not change.
It refers to text by tokens; a statement turns a token into its real text and its span.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mie_lsp.ir import definitions
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
from mie_lsp.ir.types import Type
from mie_lsp.syntax.tokens import Token


class ParseError(NamedTuple):
    """A mistake in the tokens from `first` to `last`. In `message`, `{found}` is their text."""

    code: str
    first: Token
    last: Token
    message: str
    replacement: str | None = None
    related: tuple[Token, str] | None = None


class TypeSyntax(NamedTuple):
    """One place where a type is written."""

    type: Type
    first: Token
    last: Token


class AttributeSyntax(NamedTuple):
    kind: str
    """integer, float, string, array, type, symbol, word, message, flag, dialect or error."""
    token: Token
    """The literal itself, where there is one; else `first`."""
    first: Token
    last: Token
    type: Type | None = None
    """Of a number; for the kind `type`, the value."""
    items: tuple[AttributeSyntax, ...] = ()
    key: Token | None = None
    """Its name, if it stands in a dictionary."""


class OperandSyntax(NamedTuple):
    token: Token
    part: PartDefinition | None = None
    """None for a successor's argument, and in an unknown op."""
    stated: TypeSyntax | None = None
    as_parameter: Type | None = None
    """In an unknown op's header, a register that cannot be used there is a parameter of the op's
    regions, of this type."""


class ParameterSyntax(NamedTuple):
    token: Token
    stated: Type | None
    part: PartDefinition | None = None


class SuccessorSyntax(NamedTuple):
    token: Token
    arguments: tuple[int, ...]
    """Indices of the op's operands."""
    last: Token
    part: PartDefinition | None = None


class RegionSyntax(NamedTuple):
    token: Token
    part: PartDefinition | None = None
    parameters: tuple[ParameterSyntax, ...] = ()


class NumberSyntax(NamedTuple):
    """A literal whose value must fit a type, and perhaps an enum."""

    token: Token
    type: Type
    enum: PartDefinition | None = None


class LabelSyntax(NamedTuple):
    name: Token
    parameters: tuple[ParameterSyntax, ...]
    last: Token
    is_malformed: bool
    errors: tuple[ParseError, ...]


class Typing(NamedTuple):
    """An op's rules applied to the types of its operands."""

    misstated: tuple[int, ...]
    """The operands whose stated type is not their own."""
    error: ParseError | None
    """The first rule that is broken."""
    results: tuple[Type, ...]
    parameters: tuple[tuple[Type, ...], ...]
    """For each region, the types of the parameters in the op's header."""
    entries: tuple[tuple[Type, ...] | None, ...]
    """For each region, the types that its entry block must have, if the rules say."""


Style = Literal["none", "custom", "generic", "invalid"]


@dataclass(slots=True, eq=False)
class StatementTemplate:
    style: Style = "none"
    """`none` for a blank line or a label alone; `invalid` for a line that is not an operation."""
    tokens: tuple[Token, ...] = ()
    lexeme_count: int = 0
    """How many values a statement of this form has."""
    label: LabelSyntax | None = None
    name: Token | None = None
    definition: OpDefinition | None = None
    """None if the op is unknown, or is broken and so counts as unknown."""
    intended: OpDefinition | None = None
    """What the name refers to, even if the op is broken."""
    fatal_error: ParseError | None = None
    """The first of syntax, limit, unknown-op, bad-form, misplaced-op and arity."""
    errors: tuple[ParseError, ...] = ()
    """The other mistakes that show in the skeleton alone."""
    has_syntax_error: bool = False

    results: tuple[Token, ...] = ()
    """The named results."""
    result_types: tuple[Type, ...] = ()
    """Of all results, named or not, as far as the skeleton tells."""
    stated_results: Mapping[str, tuple[Type | None, ...]] = field(default_factory=dict)
    """For each of the definition's results, one entry for each item."""
    result_mentions: tuple[TypeSyntax, ...] = ()
    """Where result types are written."""
    operands: tuple[OperandSyntax, ...] = ()
    """Every use of a register, in the order of the text; the arguments of successors too."""
    successors: tuple[SuccessorSyntax, ...] = ()
    regions: tuple[RegionSyntax, ...] = ()
    attributes: Mapping[str, AttributeSyntax] = field(default_factory=dict)
    words: tuple[str, ...] = ()
    """The keywords of a known op that say something that none of its parts holds."""
    numbers: tuple[NumberSyntax, ...] = ()
    signature: Type | None = None
    """A function's type, if it declares one."""
    symbol: Token | None = None
    """The symbol that the op defines."""
    references: tuple[Token, ...] = ()
    """The symbols that it names."""
    nested_symbols: tuple[Token, ...] = ()
    """Those in the `<...>` of a type or an attribute. They come last, and define nothing."""
    callee: Token | None = None
    mentions: tuple[TypeSyntax | AttributeSyntax, ...] = ()
    """Every type and attribute that is written, inner ones first."""
    unknown_dialects: tuple[tuple[str, ParseError], ...] = ()

    is_plain: bool = False
    """Whether the op is sound, and has nothing to it but typed operands and results."""
    infers: bool = False
    """Whether a result or a parameter takes its type from a register."""
    has_place: bool = False
    """Whether it needs a certain parent, a function or a graph around it."""
    traits: frozenset[str] = frozenset()
    operand_slots: tuple[int, ...] = ()
    typings: dict[tuple[Type, ...], Typing] = field(default_factory=dict)
    """Remembers the outcome for each list of operand types."""
    as_unknown: Callable[[], StatementTemplate] | None = None
    """How the op reads where it is misplaced. None if an earlier breakage hides its place."""

    @property
    def is_broken(self) -> bool:
        return self.fatal_error is not None or self.intended is not self.definition

    @property
    def is_function(self) -> bool:
        return definitions.FUNCTION in self.traits


NO_TEMPLATE = StatementTemplate()
