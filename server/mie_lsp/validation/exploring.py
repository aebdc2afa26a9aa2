"""Chooses the inputs to try, the same each time, so that they get deep into a function.

Most inputs *fit*: one size is drawn, and lengths, bounds and indices all follow from it. An input
that takes a comparison a new way is kept, and varied with boundary values and the program's own
constants. Where a comparison has never seen equal operands, an input is steered towards that.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from random import Random

from mie_lsp.ir.attributes import FloatAttribute, IntegerAttribute
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import INDEX, Type
from mie_lsp.semantics.arguments import SAME
from mie_lsp.semantics.arithmetic import FLOATS, Number
from mie_lsp.semantics.rules import holder, is_number
from mie_lsp.validation.inputs import (
    Argument,
    Arguments,
    InputShape,
    InputSpace,
    numbers_in,
    replaced,
)
from mie_lsp.validation.outcome import FunctionRun
from mie_lsp.validation.versions import FunctionPair

_FIRST_SIZES = (3, 4, 1, 2, 5, 8, 0, 7)
_LARGEST_SIZE = 64
_ELEMENTS_WRITTEN = 64
"""Of a big memref. The last is repeated, so that the command which shows a difference is short."""
_MOST_DIMENSIONS_VARIED = 8
_WIDEST = 4096
_MOST_CONSTANTS = 40
_NUMBERS_STEERED = 6


class Explorer:
    def __init__(self, pair: FunctionPair, space: InputSpace) -> None:
        self._space, self._random = space, Random(0)
        self._constants, self._new_constants = _constants_in(pair)
        stated = [size for shape in space.shapes if shape.is_memory for size in shape.sizes]
        self._stated_sizes = [size for size in stated if size and size > 1]
        near = (each + step for each in self._constants for step in (0, 1))
        self._sizes = [x for x in near if isinstance(x, int) and 0 < x <= _LARGEST_SIZE]
        self._boundaries: dict[Type, list[Number]] = {}
        self._kept: list[Arguments] = []
        self._ways: set[tuple[Op, int]] = set()
        """The comparisons that have run, each with the sign of its gap."""
        self._gaps: dict[Op, Number] = {}
        """Between the operands of each comparison, in the last runs."""
        self._unequal: list[tuple[Op, Arguments, Number]] = []
        self._comparisons = {
            op: None for version in pair for op in version.ops if _is_comparison(op)
        }

    def inputs(self) -> Iterator[Arguments]:
        """It has no end, and may repeat itself. Call `learn` after each."""
        random = self._random
        for size in _FIRST_SIZES:
            yield self._fresh(size)
        yield from self._with_new_constants()
        while True:
            yield self._fresh(random.choice((*_FIRST_SIZES, *self._sizes[:8], 9, 17)))
            yield self._varied(self._fresh(random.randint(1, 6)))
            for _ in range(2):
                yield self._varied(random.choice(self._kept or [self._fresh(1)]))
            if self._unequal:
                yield from self._steered(*self._unequal.pop(random.randrange(len(self._unequal))))

    def learn(self, arguments: Arguments, runs: Sequence[FunctionRun]) -> None:
        self._gaps = {op: gap for run in runs for op, gap in self._gaps_in(run)}
        ways = {(op, (gap > 0) - (gap < 0)) for op, gap in self._gaps.items()} - self._ways
        is_sound = bool(runs) and not runs[0].stop
        if is_sound and (ways or not self._kept):
            self._kept.append(arguments)
        for op, gap in self._gaps.items():
            if all((op, sign) not in self._ways for sign in (-1, 0, 1)):
                self._unequal.append((op, arguments, gap))
        self._ways |= ways

    def _gaps_in(self, run: FunctionRun) -> Iterator[tuple[Op, Number]]:
        for code, slots in run.machine.finished.items() if self._comparisons else ():
            for op, rule, sources, target in code.steps:
                if rule == "compare" and target is not None and slots[target] is not None:
                    left, right = (slots[each] for each in sources)
                    if isinstance(left, int) and isinstance(right, int):
                        yield op, left - right
                    elif isinstance(left, float) and isinstance(right, float):
                        yield op, left - right if math.isfinite(left - right) else 1

    def _steered(self, op: Op, arguments: Arguments, gap: Number) -> Iterator[Arguments]:
        """It takes the gap to be linear in one number, and so finds its slope with one run."""
        numbers = sorted(numbers_in(arguments), key=lambda each: len(each[0]))
        for position, value in numbers[:_NUMBERS_STEERED]:
            if (op, 0) in self._ways:
                return
            hold = holder(self._space.shapes[position[0]].element)
            yield replaced(arguments, position, hold(value + 1))
            if slope := self._gaps.get(op, gap) - gap:
                are_whole = isinstance(gap, int) and isinstance(slope, int)
                step = gap // slope if are_whole else gap / slope
                if isinstance(step, int) or math.isfinite(step):
                    aim = value - (step if isinstance(value, float) else int(step))
                    for near in (aim, aim + 1, aim - 1):
                        yield replaced(arguments, position, hold(near))

    def _with_new_constants(self) -> Iterator[Arguments]:
        for constant in self._new_constants[:4]:
            arguments = self._random.choice(self._kept or [self._fresh(1)])
            scalars = [each for each, _ in numbers_in(arguments) if len(each) == 1]
            for position in scalars[:4]:
                type_ = self._space.shapes[position[0]].element
                if type_.is_float or isinstance(constant, int):
                    yield replaced(arguments, position, holder(type_)(constant))

    def _fresh(self, size: int) -> Arguments:
        found: list[Argument] = []
        shapes, random = self._space.shapes, self._random
        are_indices = random.random() < 0.4
        for position, shape in enumerate(shapes):
            earlier = range(min(position, self._space.parameters))
            alike = [
                n for n in earlier if _may_alias(shapes[n], shape) and isinstance(found[n], tuple)
            ]
            if alike and random.random() < 0.3:
                found.append(f"{SAME}{random.choice(alike) + 1}")
            elif shape.is_memory:
                found.append(self._memory(shape, shape.sizes, size, are_indices))
            elif is_number(shape.type):
                found.append(self._fitting(shape.type, size, are_indices))
            else:
                found.append(self._token())
        return tuple(found)

    def _memory(
        self, shape: InputShape, sizes: Sequence[int | None], size: int, are_indices: bool
    ) -> Argument:
        if not sizes:
            if not is_number(shape.element):
                return self._token()
            is_index = are_indices or shape.element is INDEX
            return self._index(shape.element, size) if is_index else self._small(shape.element)
        rank = len(shape.sizes)
        most = max(2, round(_ELEMENTS_WRITTEN ** (1 / rank)))
        # Each further dimension multiplies the text, and the rank has no limit.
        most = most if rank <= _MOST_DIMENSIONS_VARIED else 1
        count = min(size if sizes[0] is None else sizes[0], most)
        return tuple(self._memory(shape, sizes[1:], size, are_indices) for _ in range(count))

    def _fitting(self, type_: Type, size: int, is_index: bool) -> Number:
        random = self._random
        if type_.is_float or type_.width == 1 or not (is_index or type_ is INDEX):
            return self._small(type_)
        if random.random() < 0.5:
            return self._index(type_, size)
        length = random.choice([size, size, size, *self._stated_sizes[:2]])
        held: Number = holder(type_)(length - (length > 0 and random.random() < 0.25))
        return held

    def _index(self, type_: Type, size: int) -> Number:
        held: Number = holder(type_)(self._random.randrange(max(size, 1)))
        return held

    def _small(self, type_: Type) -> Number:
        value: Number = self._random.randint(-4, 12)
        if type_.is_float and self._random.random() < 0.3:
            value /= 10
        held: Number = holder(type_)(value)
        return held

    def _token(self) -> str:
        return self._random.choice("abcdefgh")

    def _varied(self, arguments: Arguments) -> Arguments:
        random, numbers = self._random, list(numbers_in(arguments))
        by_argument: dict[int, list[tuple[int, ...]]] = {}
        for position, _ in numbers:
            by_argument.setdefault(position[0], []).append(position)
        for _ in range(random.choice((1, 1, 2, 4)) if numbers else 0):
            positions = random.choice(list(by_argument.values()))
            position = random.choice(positions[: random.choice((2, 8, _ELEMENTS_WRITTEN))])
            type_ = self._space.shapes[position[0]].element
            value = self._any(type_, random.choice(numbers)[1])
            arguments = replaced(arguments, position, holder(type_)(value))
        return arguments

    def _any(self, type_: Type, other: Number) -> Number:
        random, width = self._random, min(type_.width, _WIDEST)
        share = random.random()
        if share < 0.55:
            if type_ not in self._boundaries:
                self._boundaries[type_] = self._boundaries_of(type_, width)
            # Each comes once before any comes twice.
            boundaries = self._boundaries[type_]
            boundaries.append(boundaries.pop(0))
            return boundaries[-1]
        if share < 0.7 and (type_.is_float or isinstance(other, int)):
            return other + random.choice((0, 0, 1, -1))
        if share < 0.85:
            return random.randint(-4, 12)
        if type_.is_float:
            return float(random.uniform(-1, 1) * 10 ** random.randint(-2, 9))
        return random.getrandbits(random.randint(1, width)) * random.choice((1, -1))

    def _boundaries_of(self, type_: Type, width: int) -> list[Number]:
        """With the program's own constants and their neighbours, where its comparisons turn."""
        usable = [each for each in self._constants if type_.is_float or isinstance(each, int)]
        near = [each + step for step in (0, 1, -1) for each in usable]
        if type_.is_integer:
            half = 1 << (width - 1)
            edges: list[Number] = [0, -1, half - 1, -half, 1]
        else:
            _, least, greatest = FLOATS[width]
            edges = [0.0, -0.0, math.nan, math.inf, -math.inf, greatest, least, 1.0, -1.0]
        return [*edges, *dict.fromkeys(near)]


def _may_alias(one: InputShape, other: InputShape) -> bool:
    return one.is_memory and other.is_memory and one.type is other.type


def _is_comparison(op: Op) -> bool:
    return op.definition is not None and op.definition.run == "compare"


def _constants_in(pair: FunctionPair) -> tuple[list[Number], list[Number]]:
    """With those of callees. Those that only one version has come first, and again alone."""
    old, new = (
        dict.fromkeys(
            attribute.value
            for op in version.ops
            for attribute in op.attributes.values()
            if isinstance(attribute, IntegerAttribute | FloatAttribute)
        )
        for version in pair
    )
    changed = [each for each in old | new if each not in old or each not in new]
    return list(dict.fromkeys([*changed, *old]))[:_MOST_CONSTANTS], changed
