"""The functions and operators of the expression language, on values that are known."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from mie_lsp.ir.expressions import MOST_BITS, Undefined, Value, equal, every
from mie_lsp.ir.types import Type

LONGEST_RANGE = 256

Items = tuple[Value, ...]


class ExpressionFunction(NamedTuple):
    takes: tuple[str, ...]
    """For each argument: `number`, `bool`, `type`, `list`, `numbers`, `bools` or `any`."""
    gives: str
    """Likewise, or `same` as the first argument."""
    apply: Callable[..., Value]
    """An argument that is unknown never gets here, but an item of a list may be."""


def _bounded(number: float) -> float:
    if isinstance(number, int) and number.bit_length() > MOST_BITS:
        raise Undefined
    return number


def _arithmetic(apply: Callable[[Any, Any], Any]) -> ExpressionFunction:
    def checked(a: float, b: float) -> Value:
        try:
            return _bounded(apply(a, b))
        except ArithmeticError:
            raise Undefined from None

    return ExpressionFunction(("number", "number"), "number", checked)


def _divide(a: float, b: float) -> float:
    return a // b if isinstance(a, int) and isinstance(b, int) else a / b


def _reduction(step: ExpressionFunction, start: int | None) -> ExpressionFunction:
    def reduce(items: Items) -> Value:
        if None in items:
            return None
        result = start if start is not None or not items else items[0]
        for item in items:
            result = step.apply(result, item)
        return result

    return ExpressionFunction(("numbers",), "number", reduce)


def _width(type_: Type) -> int:
    if not (type_.is_integer or type_.is_float):
        raise Undefined
    return type_.width


def _some(items: Items) -> bool | None:
    none = every(None if item is None else not item for item in items)
    return None if none is None else not none


def _distinct(items: Items) -> bool | None:
    known = [item for item in items if equal(item, item)]
    return len(set(known)) == len(known) and (len(known) == len(items) or None)


def _shape(value: Value) -> Items:
    """The length at each depth, by way of the first items."""
    sizes: list[Value] = []
    while isinstance(value, tuple):
        sizes.append(len(value))
        value = value[0] if value else 0
    return tuple(sizes)


def _is_rectangular(value: Value, sizes: Items) -> bool:
    if not isinstance(value, tuple):
        return not sizes
    return sizes[:1] == (len(value),) and all(_is_rectangular(each, sizes[1:]) for each in value)


def _leaves(value: Value) -> Iterator[Value]:
    if isinstance(value, tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _range(count: float) -> Items:
    if not isinstance(count, int) or count > LONGEST_RANGE:
        raise Undefined
    return tuple(range(max(count, 0)))


def _is_power_of_two(number: float) -> bool:
    return isinstance(number, int) and number > 0 and number.bit_count() == 1


def _differ(a: Value, b: Value) -> bool | None:
    return None if (same := equal(a, b)) is None else not same


def _index(items: Items, index: float) -> Value:
    if not (isinstance(index, int) and -len(items) <= index < len(items)):
        raise Undefined
    return items[index]


def _slice(items: Items, start: float, end: float | None = None) -> Items:
    if not (isinstance(start, int) and isinstance(end, int | None)):
        raise Undefined
    return items[start:end]


INDEX = ExpressionFunction(("list", "number"), "any", _index)
SLICE = ExpressionFunction(("list", "number", "number"), "same", _slice)
CONCATENATE = ExpressionFunction(("list", "list"), "same", operator.add)

OPERATORS = {
    "+": _arithmetic(operator.add),
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(_divide),
    "%": _arithmetic(operator.mod),
    "<": ExpressionFunction(("number", "number"), "bool", operator.lt),
    "<=": ExpressionFunction(("number", "number"), "bool", operator.le),
    ">": ExpressionFunction(("number", "number"), "bool", operator.gt),
    ">=": ExpressionFunction(("number", "number"), "bool", operator.ge),
    "==": ExpressionFunction(("any", "any"), "bool", equal),
    "!=": ExpressionFunction(("any", "any"), "bool", _differ),
    "in": ExpressionFunction(
        ("any", "list"), "bool", lambda a, items: _some(tuple(equal(a, b) for b in items))
    ),
    "not": ExpressionFunction(("bool",), "bool", operator.not_),
}

FUNCTIONS = {
    "width": ExpressionFunction(("type",), "number", _width),
    "abs": ExpressionFunction(("number",), "number", abs),
    "power-of-two": ExpressionFunction(("number",), "bool", _is_power_of_two),
    "range": ExpressionFunction(("number",), "numbers", _range),
    "len": ExpressionFunction(("list",), "number", len),
    "reverse": ExpressionFunction(("list",), "same", lambda items: items[::-1]),
    "distinct": ExpressionFunction(("list",), "bool", _distinct),
    "sum": _reduction(OPERATORS["+"], 0),
    "product": _reduction(OPERATORS["*"], 1),
    "min": _reduction(_arithmetic(min), None),
    "max": _reduction(_arithmetic(max), None),
    "all": ExpressionFunction(("bools",), "bool", every),
    "any": ExpressionFunction(("bools",), "bool", _some),
    "shape": ExpressionFunction(("any",), "numbers", _shape),
    "rectangular": ExpressionFunction(
        ("any",), "bool", lambda value: _is_rectangular(value, _shape(value))
    ),
    "flatten": ExpressionFunction(("any",), "list", lambda value: tuple(_leaves(value))),
}
