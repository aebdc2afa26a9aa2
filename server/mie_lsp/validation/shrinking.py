"""Makes an input as plain as it can be while it still shows a difference."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

from mie_lsp.ir.types import INDEX
from mie_lsp.semantics.arithmetic import Number
from mie_lsp.validation.inputs import Argument, Arguments, InputShape, numbers_in, replaced

_MOST_TRIES = 600


def shrunk(
    arguments: Arguments, shapes: Sequence[InputShape], still_shows: Callable[[Arguments], bool]
) -> Arguments:
    tried = {repr(arguments)}
    while True:
        for candidate in _simpler(arguments, shapes):
            if len(tried) > _MOST_TRIES:
                return arguments
            if repr(candidate) not in tried:
                tried.add(repr(candidate))
                if still_shows(candidate):
                    arguments = candidate
                    break
        else:
            return arguments


def _simpler(arguments: Arguments, shapes: Sequence[InputShape]) -> Iterator[Arguments]:
    """Sizes and indices go down first, since memory can only then be cut."""
    numbers = list(numbers_in(arguments))
    for position, value in numbers:
        if len(position) == 1:
            yield from (replaced(arguments, position, each) for each in _smaller(value))
    for index, (argument, shape) in enumerate(zip(arguments, shapes, strict=True)):
        for axis in range(len(shape.sizes)) if isinstance(argument, tuple) else ():
            for cut, skipped in _cuts(argument, axis):
                yield (shorter := replaced(arguments, (index,), cut))
                yield _with_lower_indices(shorter, shapes, skipped)
    for position, value in numbers:
        if len(position) > 1:
            yield from (replaced(arguments, position, each) for each in _smaller(value))
    # Two numbers may have to stay equal.
    for position, value in numbers:
        twins = [each for each, other in numbers if repr(other) == repr(value)]
        for smaller in _smaller(value) if len(twins) > 1 and position == twins[0] else ():
            candidate = arguments
            for each in twins:
                candidate = replaced(candidate, each, smaller)
            yield candidate


def _cuts(memory: Argument, axis: int) -> Iterator[tuple[Argument, int]]:
    """With only its first or its last rows along the axis, and how many it skips at the start."""
    rows = memory
    for _ in range(axis):
        rows = rows[0] if isinstance(rows, tuple) and rows else ()
    length = len(rows) if isinstance(rows, tuple) else 0
    for count in sorted({1, 2, length // 2, length - 1}):
        if 0 < count < length:
            yield _sliced(memory, axis, slice(count)), 0
            yield _sliced(memory, axis, slice(-count, None)), length - count


def _with_lower_indices(arguments: Arguments, shapes: Sequence[InputShape], by: int) -> Arguments:
    for position, value in numbers_in(arguments):
        if shapes[position[0]].element is INDEX and value >= by:
            arguments = replaced(arguments, position, value - by)
    return arguments


def _sliced(memory: Argument, axis: int, kept: slice) -> Argument:
    assert isinstance(memory, tuple)
    return tuple(_sliced(row, axis - 1, kept) for row in memory) if axis else memory[kept]


def _smaller(value: Number) -> list[Number]:
    candidates: list[Number] = [0, 1, 2, 3, -1]
    if isinstance(value, int):
        size, sign = abs(value), 1 if value > 0 else -1
        steps = (size >> shift for shift in range(1, min(size.bit_length(), 64)))
        candidates += [size] if size.bit_length() < 7 else []
        candidates += [sign * (size - step) for step in steps]
    else:
        candidates = [float(each) for each in candidates]
        if math.isfinite(value) and abs(value) < 2**24:
            candidates += [float(int(value / 2)), float(int(value))]
    return [each for each in candidates if _plainness(each) < _plainness(value)]


def _plainness(value: Number) -> tuple[bool, Number, bool]:
    if isinstance(value, int):
        return False, abs(value), value < 0
    if not math.isfinite(value):
        return True, math.inf, False
    return value % 1 != 0, abs(value), math.copysign(1, value) < 0
