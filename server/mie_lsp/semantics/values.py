"""What a register holds during a run, and how that is written."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TypeAlias

from mie_lsp.ir import types
from mie_lsp.ir.literals import rounded, wrapped
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.semantics.arithmetic import FLOATS
from mie_lsp.semantics.rules import is_number

_DOUBLE_DIGITS = 17
_LEAST_WITH_EXPONENT = 1e16
_MOST_IN_BRIEF = 8


@dataclass(slots=True, eq=False)
class Buffer:
    """What a memref refers to."""

    shape: tuple[int, ...]
    element: Type
    items: list[Value | None]
    """Row by row. None where nothing was stored."""
    guess: str | None = None
    """The op with no meaning that may write to it."""
    is_filled: bool = False
    """Whether values have been made up for what was never stored."""


@dataclass(slots=True, eq=False)
class Cell:
    """What a pointer points to."""

    value: Value | None = None
    type: Type = UNKNOWN
    """That of the last store."""
    is_freed: bool = False
    guess: str | None = None


@dataclass(frozen=True, slots=True)
class TokenValue:
    """Of a type with no arithmetic. All that is known of it is which others it equals."""

    name: str
    guess: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.name


class _GuessedInteger(int):
    guess: str


class _GuessedFloat(float):
    guess: str


Value: TypeAlias = int | float | Buffer | Cell | TokenValue
"""An integer is signed, but for an `i1`, which is 0 or 1."""


def guessed(value: Value, guess: str) -> Value:
    """The same number or token, resting on a guess about the op of that name."""
    if isinstance(value, TokenValue):
        return TokenValue(value.name, guess)
    if not isinstance(value, int | float):
        return value
    number = _GuessedInteger(value) if isinstance(value, int) else _GuessedFloat(value)
    number.guess = guess
    return number


def guess_of(value: Value | None) -> str | None:
    return getattr(value, "guess", None)


def first_guess(values: Iterable[Value | None]) -> str | None:
    return next(filter(None, map(guess_of, values)), None)


def copy_of(value: Value | None) -> Value | None:
    if isinstance(value, Buffer):
        return Buffer(value.shape, value.element, value.items[:], value.guess)
    return replace(value) if isinstance(value, Cell) else value


def is_pointer(type_: Type) -> bool:
    return type_.name == types.LONG_NAMES["ptr"]


def is_token_type(type_: Type) -> bool:
    return not (is_number(type_) or is_pointer(type_) or type_.name == types.MEMREF)


def element_of(memref: Type) -> Type:
    return next(iter(memref.part("element")), UNKNOWN)


def sizes_of(memref: Type) -> tuple[int | None, ...] | None:
    """None for each size that the type leaves open, or for all if it tells no rank."""
    shape = memref.parameters.get("shape")
    if not isinstance(shape, tuple):
        return None
    return tuple(size if isinstance(size, int) else None for size in shape)


def size_of(shape: tuple[int, ...]) -> int:
    """What a buffer counts for against the limit on memory. An empty row takes room to write."""
    return math.prod(max(size, 1) for size in shape)


def row_of(buffer: Buffer, index: int) -> tuple[Value | None, Type]:
    """An element or, if there are more dimensions, a copy of that row. With its type."""
    if not (rest := buffer.shape[1:]):
        return buffer.items[index], buffer.element
    size = math.prod(rest)
    row = Buffer(rest, buffer.element, buffer.items[index * size : (index + 1) * size])
    return row, types.memref(rest, buffer.element)


def has_type(value: Value, type_: Type) -> bool:
    if type_ is UNKNOWN:
        return True
    if isinstance(value, int):
        return type_.is_integer and wrapped(value, type_.width) == value
    if isinstance(value, float):
        is_float = type_.is_float and type_.width in FLOATS
        return is_float and (math.isnan(value) or rounded(value, type_.width) == value)
    if isinstance(value, Cell):
        return is_pointer(type_)
    if isinstance(value, TokenValue):
        return is_token_type(type_)
    if type_.name != types.MEMREF or not types.matches(element_of(type_), value.element):
        return False
    sizes = sizes_of(type_)
    return sizes is None or (
        len(sizes) == len(value.shape)
        and all(size in (None, actual) for size, actual in zip(sizes, value.shape, strict=True))
    )


def spell(value: Value | None, type_: Type) -> str:
    """As an argument is written. `?` stands for what was never stored."""
    if value is None:
        return "?"
    if isinstance(value, int):
        # `str` refuses an integer of more than 4,300 digits.
        return str(Decimal(value))
    if isinstance(value, float):
        return _shortest(value, type_.width if type_.is_float else 64)
    if isinstance(value, TokenValue):
        return value.name
    if isinstance(value, Cell):
        if isinstance(value.value, TokenValue):
            return f"[{value.value}]"
        return "[]" if value.value is None else f"[{_inner(value.value, value.type)}:{value.type}]"
    rows = [_inner(item, value.element) for item in value.items]
    for axis in reversed(range(len(value.shape))):
        size, count = value.shape[axis], math.prod(value.shape[:axis])
        rows = [f"[{','.join(rows[n * size : (n + 1) * size])}]" for n in range(count)]
    return rows[0]


def brief(value: Value | None, type_: Type) -> str:
    """Like `spell`, but of a big memref only the first elements."""
    if not isinstance(value, Buffer) or size_of(value.shape) <= 2 * _MOST_IN_BRIEF:
        return spell(value, type_)
    first = "".join(f"{_inner(item, value.element)}," for item in value.items[:_MOST_IN_BRIEF])
    return f"[{first}...] of {'*'.join(map(str, value.shape))}"


def _inner(value: Value | None, type_: Type) -> str:
    # Memory may refer to itself.
    return "[...]" if isinstance(value, Buffer | Cell) else spell(value, type_)


def _shortest(value: float, width: int) -> str:
    """A whole number in full; else the fewest digits that give the same float of its width."""
    is_whole = value % 1 == 0 and abs(value) < _LEAST_WITH_EXPONENT
    if width >= 64 or is_whole or not math.isfinite(value):
        return repr(value)
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, _DOUBLE_DIGITS + 1))
    return repr(next(each for each in candidates if rounded(each, width) == value))
