"""The values of number tokens."""

from __future__ import annotations

import re

from mie_lsp.base import limits
from mie_lsp.ir.types import Type

UNSHOWN_VALUES = ("INF", "NaN")
"""What upstream prints for a value of any type that it cannot show."""

_is_integer = re.compile(r"-?(?:[0-9]+|0[xX][0-9A-Fa-f]+)").fullmatch


def integer_value(text: str) -> int | None:
    """None for a float, a placeholder such as `INF`, or a literal past the limit."""
    if len(text) > limits.LITERAL_CHARACTERS or not _is_integer(text):
        return None
    return int(text, 16 if "x" in text or "X" in text else 10)


def as_intended(value: int, type_: Type) -> int:
    """Upstream prints a negative attribute as its unsigned 64-bit value."""
    return value - 2**64 if type_.width < 64 and 2**63 <= value < 2**64 else value


def fits(value: int, type_: Type) -> bool:
    value = as_intended(value, type_)
    bits = value.bit_length() if value >= 0 else (~value).bit_length() + 1
    return bits <= type_.width
