"""What a dialect file says, in compiled form."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from mie_lsp.ir.formats import Format, written_names
from mie_lsp.ir.types import UNKNOWN, Type, matches

# The traits and interfaces that the checks implement.
PURE = "builtin.pure"
TERMINATOR = "builtin.terminator"
MAY_TERMINATE = "builtin.may-terminate"
FUNCTION = "builtin.function"
RETURN = "builtin.return"
ISOLATED = "builtin.isolated-from-above"
SYMBOL_TABLE = "builtin.symbol-table"
SYMBOL = "builtin.symbol"
GRAPH_SCOPE = "select.graph-scope"
GRAPH_ONLY = "select.graph-only"
GRAPH_OP = "select.graph-op"

SYMBOL_NAME = "sym_name"

Role = Literal["operand", "result", "attribute", "successor", "region", "parameter"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Definition:
    """A named entry of a dialect file."""

    name: str
    summary: str
    status: str
    example: str
    path: Path
    key: tuple[str, ...]
    """The entry's TOML key in the file at `path`."""
    source: str = ""
    """Where the compiler defines it: a path, and perhaps a `:` and a line."""


@dataclass(frozen=True)
class TypeReference:
    """`type(source)`, or `type(source).part` for one of that type's parameters."""

    source: str
    part: str | None = None


@dataclass(frozen=True)
class Constraint:
    text: str = "any"
    options: tuple[Type | str, ...] = ()
    """Exact types, `integer`, `float`, or the name of a type with any parameters. Empty: any."""
    reference: TypeReference | None = None

    def admits(self, type_: Type) -> bool:
        return (
            not self.options
            or type_ is UNKNOWN
            or any(matches(option, type_) for option in self.options)
            or type_.name in self.options
            or (type_.is_integer and "integer" in self.options)
            or (type_.is_float and "float" in self.options)
        )

    @property
    def exact(self) -> Type | None:
        only = self.options[0] if len(self.options) == 1 else None
        return only if isinstance(only, Type) else None


@dataclass(frozen=True, kw_only=True)
class PartDefinition:
    """An operand, result, attribute, successor, region or region parameter of an op."""

    name: str
    role: Role
    summary: str = ""
    is_optional: bool = False
    is_variadic: bool = False

    # Operands, results and parameters
    constraint: Constraint = Constraint()
    default: Type | None = None
    """The type where none is stated."""
    count: TypeReference | None = None
    """A variadic or optional part has as many items as this does."""
    takes_integer: bool = False
    must_dominate: bool = True

    # Attributes, and the parameters of a type
    kind: str = "any"
    values: tuple[str, ...] = ()
    """An enum's cases, numbered from 0."""

    # Successors
    is_branch: bool = True

    # Regions
    parameters: tuple[PartDefinition, ...] = ()
    takes_parameters: bool = True
    """False if the entry block's label must not list any either."""
    terminator: str = "never"
    """When the last block needs one: `always`, `with-results` or `never`."""

    @property
    def is_fixed(self) -> bool:
        return not (self.is_optional or self.is_variadic)


@dataclass(frozen=True, eq=False, kw_only=True)
class OpDefinition(Definition):
    """`name` has the op's `+` or `*`, if it is written with one."""

    parts: Mapping[str, PartDefinition]
    format: Format | None
    """None if the op has only the generic form."""
    traits: frozenset[str] = frozenset()
    """With the interfaces, by their full names."""
    aliases: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    yields_to: tuple[str, ...] = ()
    """The parents whose results the op's operands must match."""
    calls: str | None = None
    """The attribute that names the function whose type the op must match."""
    signature: Type | str | None = None
    """A function's type, or the attribute that holds it."""
    fold: str | None = None
    run: str | None = None
    """The rule that says what the op does. It is `fold`, if the op has that."""
    is_opaque: bool = False
    """Whether only its name and traits are known, so that it is read as an unknown op is."""
    allows_unsplit: bool = False
    """Whether the generic form may leave it open which part an operand or a successor is."""
    legacy_words: Mapping[str, str] = field(default_factory=dict)
    type_prefixed_format: Format | None = None
    """The form of the legacy spelling that has the result type for a dialect: `i32.constant`."""

    def with_role(self, role: Role) -> tuple[PartDefinition, ...]:
        return self._by_role.get(role, ())

    @cached_property
    def in_format(self) -> frozenset[str]:
        """The names of the parts that the custom form writes."""
        return frozenset(written_names(self.format or ()))

    @cached_property
    def _by_role(self) -> dict[Role, tuple[PartDefinition, ...]]:
        parts = self.parts.values()
        roles = {part.role for part in parts}
        return {role: tuple(part for part in parts if part.role == role) for role in roles}


@dataclass(frozen=True, eq=False, kw_only=True)
class TypeDefinition(Definition):
    parameters: tuple[PartDefinition, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class AttributeDefinition(Definition):
    kind: str = "any"
    """The kind of attribute between its `<` and `>`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TraitDefinition(Definition):
    is_interface: bool = False
