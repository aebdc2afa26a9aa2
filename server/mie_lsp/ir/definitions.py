"""What a dialect file says, in compiled form."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from mie_lsp.base.record import Record
from mie_lsp.ir.attributes import Attribute
from mie_lsp.ir.expressions import ExpressionInput, Rule
from mie_lsp.ir.types import UNKNOWN, Type, TypeParameter, matches

# The traits and interfaces that the checks implement.
PURE: Final = "builtin.pure"
TERMINATOR: Final = "builtin.terminator"
MAY_TERMINATE: Final = "builtin.may-terminate"
FUNCTION: Final = "builtin.function"
RETURN: Final = "builtin.return"
ISOLATED: Final = "builtin.isolated-from-above"
SYMBOL_TABLE: Final = "builtin.symbol-table"
SYMBOL: Final = "builtin.symbol"
GRAPH_SCOPE: Final = "select.graph-scope"
GRAPH_ONLY: Final = "select.graph-only"
GRAPH_OP: Final = "select.graph-op"

NESTED: Final = "nested"
SYMBOL_NAME: Final = "sym_name"
ALL_RESULTS: Final = "results"

_EMPTY: Final[Mapping[str, Any]] = {}

Role = Literal["operand", "result", "attribute", "successor", "region", "parameter"]
Directives: TypeAlias = tuple[Any, ...]
"""A compiled format. A definition only carries it: its directives are those of `asm/format`."""


class Definition(Record, eq=False, kw_only=True):
    """A named entry of a dialect file."""

    name: str
    summary: str
    status: str
    example: str
    path: Path
    key: tuple[str, ...]
    """The entry's TOML key in the file at `path`."""
    table: Mapping[str, object] = _EMPTY
    """The entry as it was read, for a later file to amend."""
    source: str = ""
    """Where the compiler defines it: a path, and perhaps a `:` and a line."""


class TypeReference(Record):
    """`type(source)`, or `type(source).part` for one of that type's parameters."""

    source: str
    part: str | None = None


class Constraint(Record):
    text: str = "any"
    options: tuple[Type | str, ...] = ()
    """Exact types, `integer`, `float`, or the name of a type with any parameters. Empty: any."""
    reference: TypeReference | None = None

    def admits(self, type_: Type) -> bool:
        return (
            not self.options
            or type_ is UNKNOWN
            or type_ in self.options
            or type_.name in self.options
            or (type_.is_integer and "integer" in self.options)
            or (type_.is_float and "float" in self.options)
            or any(matches(option, type_) for option in self.options)
        )

    @cached_property
    def exact(self) -> Type | None:
        only = self.options[0] if len(self.options) == 1 else None
        return only if isinstance(only, Type) else None


class PartDefinition(Record, kw_only=True):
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
    computed: Rule | None = None
    """How a result's type follows from the other parts."""

    # Attributes, and the parameters of a type
    kind: str = "any"
    values: tuple[str, ...] = ()
    """An enum's cases."""
    numbers: tuple[int, ...] = ()
    """One for each case."""
    dialect_attribute: str | None = None
    """The name in a `kind = "#dialect.name"`. The kind is then `enum` or `dialect`."""
    default_attribute: Attribute | None = None
    default_parameter: TypeParameter | None = None

    # Successors
    is_branch: bool = True

    # Regions
    parameters: tuple[PartDefinition, ...] = ()
    takes_parameters: bool = True
    """False if the entry block's label must not list any either."""
    terminator: str = "never"
    """When the last block needs one: `always`, `with-results` or `never`."""

    _uncompared = (
        "computed",
        "numbers",
        "dialect_attribute",
        "default_attribute",
        "default_parameter",
    )

    @cached_property
    def is_fixed(self) -> bool:
        return not (self.is_optional or self.is_variadic)

    def number_of(self, case: str) -> int:
        return self.numbers[self.values.index(case)]

    def case_of(self, number: int | None) -> str | None:
        return self.values[self.numbers.index(number)] if number in self.numbers else None


class Formula(Record):
    """A nested `fold`: a rule with its arguments, an operand by its place, or a whole number."""

    rule: str = ""
    arguments: tuple[Formula, ...] = ()
    operand: int | None = None
    number: int | None = None


class Flow(NamedTuple):
    """Where a terminator's operands go, if it stands in that parent."""

    parent: str
    destinations: tuple[str, ...] = (ALL_RESULTS,)
    """The parent's results, regions or regions' parameters. Each gets all the values."""
    region: str | None = None
    """The region that the terminator ends. None for any."""
    operand: str | None = None
    """The operand that holds the values. None for all."""


class OpDefinition(Definition, kw_only=True):
    """`name` has the op's `+` or `*`, if it is written with one."""

    parts: Mapping[str, PartDefinition]
    format: Directives | None
    """None if the op has only the generic form."""
    in_format: frozenset[str] = frozenset()
    """The names of the parts that the custom form writes."""
    traits: frozenset[str] = frozenset()
    """With the interfaces, by their full names."""
    aliases: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    flows: tuple[Flow, ...] = ()
    operand_flows: tuple[Flow, ...] = ()
    """To the op's own parameters and results. Only navigation reads them."""
    rules: tuple[Rule, ...] = ()
    calls: str | None = None
    """The attribute that names the function whose type the op must match."""
    signature: Type | str | None = None
    """A function's type, or the attribute that holds it."""
    fold: str | Formula | None = None
    run: str | None = None
    """The rule that says what the op does: `fold` if the op has that, or `NESTED` if it nests."""
    is_opaque: bool = False
    """Whether only its name and traits are known, so that it is read as an unknown op is."""
    allows_unsplit: bool = False
    """Whether the generic form may leave it open which part an operand or a successor is."""
    legacy_words: Mapping[str, str] = _EMPTY
    type_prefixed_format: Directives | None = None
    """The form of the legacy spelling that has the result type for a dialect: `i32.constant`."""

    def with_role(self, role: Role) -> tuple[PartDefinition, ...]:
        return self._by_role.get(role, ())

    @cached_property
    def rule_inputs(self) -> tuple[ExpressionInput, ...]:
        return tuple(dict.fromkeys(each for rule in self.rules for each in rule.inputs))

    @cached_property
    def computes_types(self) -> bool:
        return any(part.computed for part in self.parts.values())

    @cached_property
    def defaults(self) -> Mapping[str, Attribute]:
        parts = self.parts.values()
        return {part.name: part.default_attribute for part in parts if part.default_attribute}

    @cached_property
    def typed_parts(self) -> list[PartDefinition]:
        """Those that type rules judge, in the order of blame: results come last."""
        parts = [part for part in self.parts.values() if part.role != "attribute"]
        return sorted(parts, key=lambda part: part.role == "result")

    @cached_property
    def _by_role(self) -> dict[Role, tuple[PartDefinition, ...]]:
        parts = self.parts.values()
        roles = {part.role for part in parts}
        return {role: tuple(part for part in parts if part.role == role) for role in roles}


class ParametrizedDefinition(Definition, kw_only=True):
    """A type or an attribute."""

    parameters: tuple[PartDefinition, ...] = ()
    format: Directives | None = None
    """Of what stands between `<` and `>`. None for the parameters with commas between them."""
    has_cross: bool = False
    """Whether the format has the keyword `x`, which the lexer joins to a number before it."""
    shapes_before_types: frozenset[str] = frozenset()
    """The parameters that are written as in `2x3xf32`, with an `x` after each size."""
    rules: tuple[Rule, ...] = ()

    @cached_property
    def parts(self) -> Mapping[str, PartDefinition]:
        return {part.name: part for part in self.parameters}


class TypeDefinition(ParametrizedDefinition, kw_only=True):
    pass


class AttributeDefinition(ParametrizedDefinition, kw_only=True):
    kind: str = "any"
    """The kind of attribute between its `<` and `>`; or `enum`, or `parameters`."""


class TraitDefinition(Definition, kw_only=True):
    is_interface: bool = False
