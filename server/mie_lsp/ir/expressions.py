"""The compiled expressions of a dialect file, and the values that they work on.

`None` is a value that is not known. It passes every rule.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from mie_lsp.base.cache import remember
from mie_lsp.base.record import Record
from mie_lsp.base.spelling import shortened
from mie_lsp.ir import attributes, types
from mie_lsp.ir.attributes import Attribute, DialectAttribute
from mie_lsp.ir.types import UNKNOWN, Type, TypeParameter, Verbatim

Value: TypeAlias = "int | float | str | Type | DialectAttribute | tuple[Value, ...] | None"

MOST_BITS = 4096
FREE_STEPS = 2_000
STEPS_FOR_EACH_ITEM = 100
"""With these, an expression's cost is linear in the size of the text that it judges."""
_REMEMBERED = 1024


class ExpressionInput(NamedTuple):
    """What an expression reads of a part: `name`, `type(name)` or `has(name)`."""

    name: str
    aspect: Literal["value", "type", "has"]


Inputs: TypeAlias = Mapping[ExpressionInput, Value]


class Undefined(Exception):
    """There is no value, as for an index out of range. All of the expression is then unknown."""


class Evaluation:
    """One run of an expression, with the steps that it has left."""

    __slots__ = ("_is_extended", "_steps", "inputs", "variables")

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.variables: dict[str, Value] = {}
        self._steps, self._is_extended = FREE_STEPS, False

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0 and not self._is_extended:
            self._is_extended = True
            self._steps += STEPS_FOR_EACH_ITEM * sum(map(_size, self.inputs.values()))
        if self._steps < 0:
            raise Undefined

    def spend_on(self, value: Value) -> None:
        """Pay for looking at all of a value. Lists share their items, so pay on the way."""
        if isinstance(value, tuple):
            self.spend(len(value))
            for item in value:
                if not isinstance(item, int):
                    self.spend_on(item)
        elif isinstance(value, Type | DialectAttribute):
            self.spend(len(value.text))


class Expression(Record, eq=False):
    text: str
    inputs: tuple[ExpressionInput, ...]
    """In the order of the text."""
    run: Callable[[Evaluation], Value]

    @cached_property
    def _by_types(self) -> dict[tuple[Value, ...], Value]:
        return {}

    @cached_property
    def _reads_values(self) -> bool:
        return any(each.aspect == "value" for each in self.inputs)

    def evaluate(self, inputs: Inputs) -> Value:
        if self._reads_values:
            return self._evaluate(inputs)
        # Many ops have the same types, while their literals and names seldom repeat.
        key = tuple([inputs[each] for each in self.inputs])
        if key not in self._by_types:
            return remember(self._by_types, key, self._evaluate(inputs), _REMEMBERED)
        return self._by_types[key]

    def _evaluate(self, inputs: Inputs) -> Value:
        try:
            return self.run(Evaluation({each: inputs[each] for each in self.inputs}))
        except Undefined:
            return None


class Rule(Record, eq=False):
    """What must hold, or how a result's type is computed."""

    name: str
    expression: Expression
    message: tuple[str | Expression, ...]
    """Empty if the author gave none."""
    culprit: str | None = None
    """The part to blame."""

    @cached_property
    def inputs(self) -> tuple[ExpressionInput, ...]:
        shown = (each for each in self.message if isinstance(each, Expression))
        return tuple(dict.fromkeys(i for each in (self.expression, *shown) for i in each.inputs))

    def explain(self, inputs: Inputs) -> str:
        pieces = (
            each if isinstance(each, str) else shortened(show(each.evaluate(inputs)))
            for each in self.message
        )
        return "".join(pieces) or f"expected `{self.expression.text}` to hold"


def first_broken(rules: Iterable[Rule], inputs: Inputs) -> Rule | None:
    return next((rule for rule in rules if rule.expression.evaluate(inputs) is False), None)


def of_attribute(attribute: Attribute | None) -> Value:
    match attribute:
        case attributes.IntegerAttribute() | attributes.FloatAttribute():
            return attribute.value
        case attributes.ArrayAttribute():
            return tuple(map(of_attribute, attribute.value))
        case attributes.TypeAttribute():
            return of_parameter(attribute.value)
        case attributes.StringAttribute() | attributes.SymbolAttribute():
            return attribute.value
        case attributes.EnumAttribute() | attributes.FlagAttribute():
            return attribute.value
        case attributes.MessageAttribute():
            return str(attribute.value)
        case DialectAttribute():
            return attribute
    return None


def of_parameter(parameter: TypeParameter) -> Value:
    if isinstance(parameter, tuple):
        return tuple(map(of_parameter, parameter))
    if isinstance(parameter, Verbatim):
        return "".join(parameter.tokens)
    if isinstance(parameter, str):
        if parameter in (types.UNKNOWN_SIZE, types.UNKNOWN_SHAPE):
            return None
        return parameter[1:-1] if parameter[0] == '"' else parameter
    return None if parameter is UNKNOWN else parameter


def equal(a: Value, b: Value) -> bool | None:
    """None if that depends on something unknown, such as the `?` of a shape."""
    if a is None or b is None:
        return None
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and every(map(equal, a, b))
    if isinstance(a, Type | DialectAttribute) and isinstance(b, Type | DialectAttribute):
        if type(a) is not type(b) or a.name != b.name:
            return False
        ours, theirs = a.parameters, b.parameters
        return every(
            equal(of_parameter(ours[name]), of_parameter(theirs[name]))
            if name in ours and name in theirs
            else None
            for name in {**ours, **theirs}
        )
    return a == b


def every(outcomes: Iterable[Value]) -> bool | None:
    """False if one is false, else unknown if one is unknown."""
    result: bool | None = True
    for outcome in outcomes:
        if outcome is None:
            result = None
        elif not outcome:
            return False
    return result


def show(value: Value) -> str:
    if isinstance(value, tuple):
        # No message has room for more, and lists that share their items may be huge.
        items: list[str] = []
        for item in value:
            if sum(map(len, items)) > 80:
                break
            items.append(show(item))
        return f"[{', '.join(items)}]"
    if isinstance(value, int) and value.bit_length() > MOST_BITS:
        return hex(value)  # Python refuses to print thousands of decimal digits.
    return "?" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _size(value: Value) -> int:
    if isinstance(value, tuple):
        return 1 + sum(map(_size, value))
    return len(value.text) if isinstance(value, Type | DialectAttribute) else 1
