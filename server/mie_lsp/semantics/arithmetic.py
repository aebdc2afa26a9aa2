"""Integer and float operations as machines do them, where Python's own differ or raise."""

from __future__ import annotations

import math
from collections.abc import Callable
from struct import Struct
from typing import NamedTuple, TypeAlias

from mie_lsp.ir.literals import FLOAT_CODES, rounded, wrapped

Number: TypeAlias = int | float

_DOUBLE_BITS = 53
_WIDEST_MASK = 1024


class FloatFormat(NamedTuple):
    epsilon: float
    least_normal: float
    greatest: float


FLOATS = {
    16: FloatFormat(2.0**-10, 2.0**-14, (2 - 2.0**-10) * 2.0**15),
    32: FloatFormat(2.0**-23, 2.0**-126, (2 - 2.0**-23) * 2.0**127),
    64: FloatFormat(2.0**-52, 2.0**-1022, (2 - 2.0**-52) * 2.0**1023),
}
"""By width. Python's own floats cannot stand in for wider ones."""


def unsigned(value: int, width: int) -> int:
    return value if value >= 0 else value + (1 << width)


def quotient(a: int, b: int) -> int:
    """Rounded towards zero. Raises `ZeroDivisionError`."""
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def remainder(a: int, b: int) -> int:
    return a - b * quotient(a, b)


def to_float(value: Number, width: int) -> float:
    """Rounded once, even from an integer that a double cannot hold."""
    if isinstance(value, int) and width < 64 and (lost := value.bit_length() - _DOUBLE_BITS) > 0:
        # Rounding to odd keeps the first rounding from making a tie for the second.
        value = (value >> lost | bool(value & ((1 << lost) - 1))) << lost
    try:
        return rounded(float(value), width)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def wrapper(width: int) -> Callable[[int], int]:
    """`wrapped` for one width, made to be called often."""
    if width > _WIDEST_MASK:
        return lambda value: wrapped(int(value), width)
    least, mask = 0 if width == 1 else -1 << (width - 1), (1 << width) - 1
    return lambda value: ((value - least) & mask) + least


def rounder(width: int) -> Callable[[Number], float]:
    """`to_float` for one width, made to be called often."""
    layout = Struct(FLOAT_CODES[width])
    pack, unpack, greatest = layout.pack, layout.unpack, FLOATS[width].greatest

    def round_(value: Number) -> float:
        if type(value) is float and -greatest <= value <= greatest:
            return value if width == 64 else unpack(pack(value))[0]
        return to_float(value, width)

    return round_


def saturated(value: float, least: int, most: int) -> int:
    """Rounded towards zero, and into the range. A NaN gives 0."""
    return 0 if math.isnan(value) else int(min(max(value, least), most))


def total(function: Callable[..., Number], *values: float) -> Number:
    """`math` raises where IEEE 754 has a result."""
    try:
        return function(*values)
    except ValueError:
        return math.nan
    except OverflowError:
        return math.inf


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def minimum(a: float, b: float) -> float:
    """As in IEEE 754: a NaN wins, and -0 is less than 0."""
    if a == b:
        return a if math.copysign(1, a) < 0 else b
    return a if a < b or math.isnan(a) else b


def maximum(a: float, b: float) -> float:
    return -minimum(-a, -b)


def power(base: float, exponent: float) -> float:
    magnitude = math.inf if base == 0 and exponent < 0 else total(math.pow, base, exponent)
    return math.copysign(magnitude, base) if exponent % 2 == 1 else magnitude


def logarithm(value: float, base: float | None = None) -> float:
    natural = math.log(value) if value else -math.inf
    return natural if base is None else divide(natural, logarithm(base))


def atanh(value: float) -> float:
    return value * math.inf if abs(value) == 1 else math.atanh(value)
