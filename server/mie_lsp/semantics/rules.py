"""The rules that an op's `fold` key may name. Each works out a result from constant operands."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from mie_lsp.ir.literals import rounded, signed, wrapped
from mie_lsp.ir.types import Type

Value: TypeAlias = int | float

_MOST_BITS = 4096
"""A type may be millions of bits wide, and a few products would fill it."""


class _FloatFormat(NamedTuple):
    epsilon: float
    least_normal: float


# Python's own floats cannot stand in for wider ones, so those do not fold.
_FLOATS = {
    16: _FloatFormat(2.0**-10, 2.0**-14),
    32: _FloatFormat(2.0**-23, 2.0**-126),
    64: _FloatFormat(2.0**-52, 2.0**-1022),
}


class Constant(NamedTuple):
    value: Value
    """An integer is signed, but for an `i1`, which is 0 or 1."""
    type: Type


class Inputs(NamedTuple):
    """All that a rule sees of an op."""

    operands: tuple[Constant, ...]
    result: Type
    literal: Value | None = None
    """The op's first attribute that is a number."""
    case: str | None = None
    """The case of its first enum attribute."""


Rule: TypeAlias = Callable[[Inputs], Value | None]


def fold(rule: str, inputs: Inputs) -> Constant | None:
    value = FOLD_RULES[rule](inputs) if rule in FOLD_RULES else None
    held = None if value is None else held_by(inputs.result, value)
    return None if held is None else Constant(held, inputs.result)


def held_by(type_: Type, value: Value) -> Value | None:
    """The value, wrapped around or rounded to the type. None if that cannot hold such a value."""
    if type_.is_integer and isinstance(value, int):
        held = wrapped(int(value), type_.width)
        return held if held.bit_length() <= _MOST_BITS else None
    if not type_.is_float or type_.width not in _FLOATS:
        return None
    return rounded(value, type_.width)


def _arithmetic(
    on_integers: Callable[[int, int], int | None], on_floats: Callable[[float, float], float]
) -> Rule:
    def rule(inputs: Inputs) -> Value | None:
        match [operand.value for operand in inputs.operands]:
            case [int(a), int(b)]:
                return on_integers(a, b)
            case [float(a), float(b)]:
                return on_floats(a, b)
        return None

    return rule


def _on_floats(function: Callable[..., Value], *arities: int) -> Rule:
    def rule(inputs: Inputs) -> Value | None:
        values = [operand.value for operand in inputs.operands]
        if len(values) in (arities or (1,)) and all(isinstance(each, float) for each in values):
            return _total(function, *values)
        return None

    return rule


def _total(function: Callable[..., Value], *values: Value) -> Value:
    """`math` raises where IEEE 754 has a result."""
    try:
        return function(*values)
    except ValueError:
        return math.nan
    except OverflowError:
        return math.inf


def _quotient(a: int, b: int) -> int | None:
    """Rounded towards zero."""
    return None if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _remainder(a: int, b: int) -> int | None:
    quotient = _quotient(a, b)
    return None if quotient is None else a - b * quotient


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _power(base: float, exponent: float) -> float:
    magnitude = math.inf if base == 0 and exponent < 0 else _total(math.pow, base, exponent)
    return math.copysign(magnitude, base) if exponent % 2 == 1 else magnitude


def _logarithm(value: float, base: float | None = None) -> float:
    natural = math.log(value) if value else -math.inf
    return natural if base is None else _divide(natural, _logarithm(base))


def _atanh(value: float) -> float:
    return value * math.inf if abs(value) == 1 else math.atanh(value)


_RELATIONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}


def _compare(inputs: Inputs) -> Value | None:
    case = inputs.case or ""
    signedness, relation = case[:-2], _RELATIONS.get(case[-2:])
    if relation is None or len(inputs.operands) != 2:
        return None
    a, b = (operand.value for operand in inputs.operands)
    if not signedness:
        return relation(a, b)
    if not (isinstance(a, int) and isinstance(b, int)):
        return None
    if signedness == "u":
        # Read as unsigned, the negative numbers come after all the others, in the same order.
        return relation((a < 0, a), (b < 0, b))
    width = inputs.operands[0].type.width
    return relation(signed(a, width), signed(b, width)) if signedness == "s" else None


def _truncate(inputs: Inputs) -> Value | None:
    if len(inputs.operands) != 1:
        return None
    value, type_ = inputs.operands[0]
    narrows = type_.is_float == inputs.result.is_float and type_.width >= inputs.result.width
    return value if narrows else None


def _is_normal(inputs: Inputs) -> Value | None:
    match inputs.operands:
        case [Constant(float(value), type_)]:
            return _FLOATS[type_.width].least_normal <= abs(value) < math.inf
    return None


def _epsilon(inputs: Inputs) -> Value | None:
    format_ = _FLOATS.get(inputs.result.width) if inputs.result.is_float else None
    return format_.epsilon if format_ else None


FOLD_RULES: Mapping[str, Rule] = {
    "constant": lambda inputs: inputs.literal,
    "add": _arithmetic(operator.add, operator.add),
    "sub": _arithmetic(operator.sub, operator.sub),
    "mul": _arithmetic(operator.mul, operator.mul),
    "div": _arithmetic(_quotient, _divide),
    "mod": _arithmetic(_remainder, lambda a, b: _total(math.fmod, a, b)),
    "compare": _compare,
    "truncate": _truncate,
    "isfinite": _on_floats(math.isfinite),
    "isinf": _on_floats(math.isinf),
    "isnan": _on_floats(math.isnan),
    "isnormal": _is_normal,
    "signbit": _on_floats(lambda value: math.copysign(1, value) < 0),
    "acosh": _on_floats(math.acosh),
    "asinh": _on_floats(math.asinh),
    "atanh": _on_floats(_atanh),
    "exp": _on_floats(math.exp),
    "exp2": _on_floats(math.exp2),
    "expm1": _on_floats(math.expm1),
    "pow": _on_floats(_power, 2),
    "fabs": _on_floats(math.fabs),
    "ln": _on_floats(_logarithm, 1, 2),
    "epsilon": _epsilon,
    "nan": lambda _: math.nan,
    "inf": lambda _: math.inf,
}
"""A rule gives None where it has no value, and never raises."""
