"""The values of number tokens."""

from __future__ import annotations

import math
import re
import struct

from mie_lsp.base import limits
from mie_lsp.ir.types import Type

UNSHOWN_VALUES = ("INF", "NaN")
"""What upstream prints for a value of any type that it cannot show."""
FLOAT_CODES = {16: "<e", 32: "<f", 64: "<d"}
"""For `struct`, by width. Python's own floats cannot stand in for wider ones."""

_is_integer = re.compile(r"-?(?:[0-9]+|0[xX][0-9A-Fa-f]+)").fullmatch


def integer_value(text: str) -> int | None:
    """None for a float, a placeholder such as `INF`, or a literal past the limit."""
    if len(text) > limits.LITERAL_CHARACTERS or not _is_integer(text):
        return None
    return int(text, 16 if "x" in text or "X" in text else 10)


def float_value(text: str, width: int) -> float | None:
    """A hexadecimal number is the float's bit pattern. None if the text tells no value."""
    if len(text) > limits.LITERAL_CHARACTERS or text in UNSHOWN_VALUES:
        return None
    if "x" not in text.lower():
        return rounded(float(text), min(width, 64))
    bits = int(text, 16)
    if width not in FLOAT_CODES or text[0] == "-" or bits.bit_length() > width:
        return None
    return float(struct.unpack(FLOAT_CODES[width], bits.to_bytes(width // 8, "little"))[0])


def rounded(value: float, width: int) -> float:
    """To the nearest float of one of the widths in `FLOAT_CODES`."""
    code = FLOAT_CODES[width]
    try:
        return float(struct.unpack(code, struct.pack(code, value))[0])
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def signed(value: int, width: int) -> int:
    """The low bits of the value, read as a signed number."""
    if value.bit_length() < width:
        return value
    half = 1 << (width - 1)
    return (value + half) % (2 * half) - half


def wrapped(value: int, width: int) -> int:
    """As an integer of that width is held: signed, but for an `i1`, which is 0 or 1."""
    return value & 1 if width == 1 else signed(value, width)


def fits(value: int, type_: Type) -> bool:
    # Upstream prints a negative attribute as its unsigned 64-bit value.
    if type_.width < 64 and 2**63 <= value < 2**64:
        value -= 2**64
    bits = value.bit_length() if value >= 0 else (~value).bit_length() + 1
    return bits <= type_.width
