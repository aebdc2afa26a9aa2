"""Arguments to try a function on: boundary values, then seeded random ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

from mie_lsp.asm.type_rules import typing_of
from mie_lsp.ir import types
from mie_lsp.ir.attributes import FloatAttribute, IntegerAttribute
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import Type
from mie_lsp.ir.walk import ops_in
from mie_lsp.semantics.arithmetic import FLOATS, Number
from mie_lsp.semantics.functions import parameters_of
from mie_lsp.semantics.rules import holder, is_number
from mie_lsp.semantics.values import element_of, is_pointer, size_of, sizes_of, spell

_RUNS, _FEWEST_RUNS = 200, 3
_ELEMENTS_IN_ALL = 500_000
"""Big memrefs get fewer runs."""
_ELEMENTS_WRITTEN = 64
"""The last of them is repeated, so that the command which shows a difference stays short."""
_OPEN_SIZE = 8
_WIDEST = 4096
_MOST_CONSTANTS = 30


def inputs_for(versions: Sequence[Op]) -> list[tuple[str, ...]]:
    """The same each time. The shortest come first, as they are the easiest to follow."""
    parameters = parameters_of(versions[0])
    memrefs = [each.type for each in parameters if each.type.name == types.MEMREF]
    size = sum(size_of(tuple(n or _OPEN_SIZE for n in sizes_of(each) or ())) for each in memrefs)
    runs = max(_FEWEST_RUNS, min(_RUNS, _ELEMENTS_IN_ALL // (size or 1)))
    chooser = _Chooser(_constants_in(versions))
    found: dict[tuple[str, ...], None] = {}
    for attempt in range(2 * runs):
        if len(found) < runs:
            found[tuple(chooser.argument(each, attempt) for each in parameters)] = None
    return sorted(found, key=lambda texts: sum(map(len, texts)))


class _Chooser:
    def __init__(self, constants: Sequence[Number]) -> None:
        self._constants, self._random = constants, Random(0)
        self._boundaries: dict[Type, list[Number]] = {}

    def argument(self, parameter: Register, attempt: int) -> str:
        type_ = parameter.type
        if is_pointer(type_):
            pointee = _loaded_type(parameter)
            return f"[{self._number(pointee, attempt)}:{pointee}]" if pointee else "[]"
        if type_.name == types.MEMREF:
            sizes = [_OPEN_SIZE if size is None else size for size in sizes_of(type_) or ()]
            most = max(2, round(_ELEMENTS_WRITTEN ** (1 / max(1, len(sizes)))))
            return self._elements(element_of(type_), sizes, most, is_small=attempt % 2 == 0)
        return self._number(type_, attempt)

    def _elements(self, type_: Type, sizes: Sequence[int], most: int, is_small: bool) -> str:
        if not sizes and is_small and is_number(type_):
            return spell(holder(type_)(self._random.randint(0, 9)), type_)
        if not sizes:
            return self._number(type_)
        # Each further dimension multiplies the text, and the rank has no limit.
        count = min(sizes[0], most if len(sizes) <= _OPEN_SIZE else 1)
        rows = [self._elements(type_, sizes[1:], most, is_small) for _ in range(count)]
        return f"[{','.join(rows)}{',...' * (count < sizes[0])}]"

    def _number(self, type_: Type, attempt: int | None = None) -> str:
        """In the first attempts, each boundary in turn."""
        if not is_number(type_):
            return "?"
        random, width = self._random, min(type_.width, _WIDEST)
        if type_ not in self._boundaries:
            self._boundaries[type_] = self._boundaries_of(type_, width)
        boundaries, share = self._boundaries[type_], random.random()
        value: Number
        if attempt is not None and attempt < len(boundaries):
            value = boundaries[attempt]
        elif share < 0.3:
            value = random.choice(boundaries)
        elif share < 0.8:
            value = random.randint(-4, 12)
        elif type_.is_float:
            value = random.uniform(-1, 1) * 10 ** random.randint(-2, 6)
        else:
            value = random.getrandbits(random.randint(1, width)) * random.choice((1, -1))
        return spell(holder(type_)(value), type_)

    def _boundaries_of(self, type_: Type, width: int) -> list[Number]:
        """With the function's own constants and their neighbours, where its comparisons turn."""
        usable = [each for each in self._constants if type_.is_float or isinstance(each, int)]
        near = [each + step for each in usable for step in (0, -1, 1)]
        if type_.is_integer:
            half = 1 << (width - 1)
            return [0, 1, -1, 2, half - 1, -half, *near]
        _, least, greatest = FLOATS[width]
        return [0.0, 1.0, -1.0, -0.0, 0.5, least, greatest, math.inf, -math.inf, math.nan, *near]


def _constants_in(functions: Sequence[Op]) -> list[Number]:
    """Those that only one version has come first."""
    found = [
        dict.fromkeys(
            attribute.value
            for op in ops_in(function.regions)
            for attribute in op.attributes.values()
            if isinstance(attribute, IntegerAttribute | FloatAttribute)
        )
        for function in functions
    ]
    every = dict.fromkeys(value for each in found for value in each)
    return sorted(every, key=lambda value: all(value in each for each in found))[:_MOST_CONSTANTS]


def _loaded_type(pointer: Register) -> Type | None:
    """A `ptr` does not say what it points to."""
    results = (each for user in pointer.users for each in typing_of(user).results)
    return next(filter(is_number, results), None)
