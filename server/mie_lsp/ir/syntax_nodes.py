"""The pieces of a statement as they are written. Each refers to its text by tokens."""

from __future__ import annotations

from typing import Literal, NamedTuple

from mie_lsp.ir.attributes import Attribute
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.types import Type
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token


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
    value: Attribute | None = None
    """Of a dialect's attribute that has cases or parameters."""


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
    """Indices of the op's uses."""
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


Style = Literal["none", "custom", "generic", "invalid"]
"""`none` for a blank line or a label alone; `invalid` for a line that is not an operation."""
