"""Chooses the inputs to try, the same each time, so that they get deep into a function.

Most inputs *fit*: one size is drawn, and lengths, bounds and indices all follow from it. An input
that takes a comparison a new way is kept, and varied with boundary values and the program's own
constants. Where a comparison has never seen equal operands, an input is steered towards that.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from random import Random

from mie_lsp.asm.meaning import meaning_of
from mie_lsp.base.pausing import pause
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
from mie_lsp.validation.versions import FunctionPair, ProgramVersion, origin_of

_FIRST_SIZES = (3, 4, 1, 2, 5, 8, 0, 7)
_LARGEST_SIZE = 64
_MOST_CANDIDATES = 600
_ELEMENTS_WRITTEN = 64
"""Of a big memref. The last is repeated, so that the command which shows a difference is short."""
_MOST_DIMENSIONS_VARIED = 8
_WIDEST = 4096
_MOST_CONSTANTS = 40
_NUMBERS_STEERED, _NEWTON_STEPS, _STARTS_IF_CHANGED = 6, 2, 4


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
        old, new = (_comparisons_in(each) for each in pair)
        numbers = {key: n for n, key in enumerate(dict.fromkeys([*old.values(), *new.values()]))}
        self._comparisons = {op: numbers[key] for op, key in (old | new).items()}
        """One that the pass has left alone has the same number in both versions."""
        self._changed = {numbers[key] for key in set(old.values()) ^ set(new.values())}
        self._ways: set[tuple[int, int]] = set()
        """The comparisons that have run, each with the sign of its gap."""
        self._gaps: dict[int, Number] = {}
        """Between the operands of each comparison, in the last runs."""
        self._learnt: dict[str, dict[int, Number]] = {}
        self._targets: list[tuple[int, Arguments, Number]] = []
        """The comparisons to steer towards, the most urgent last, each with a start and its gap."""
        self._starts: Counter[int] = Counter()
        self._is_steering = False

    def inputs(self) -> Iterator[Arguments]:
        """Call `learn` after each."""
        for arguments in islice(self._candidates(), _MOST_CANDIDATES if self._space.shapes else 1):
            if repr(arguments) in self._learnt:
                self._gaps = self._learnt[repr(arguments)]
            else:
                yield arguments

    def _candidates(self) -> Iterator[Arguments]:
        random = self._random
        for size in _FIRST_SIZES:
            yield self._fresh(size)
        yield from self._with_new_constants()
        while True:
            yield self._fresh(random.choice((*_FIRST_SIZES, *self._sizes[:8], 9, 17)))
            yield self._varied(self._fresh(random.randint(1, 6)))
            for _ in range(2):
                yield self._varied(random.choice(self._kept or [self._fresh(1)]))
            if self._targets:
                self._is_steering = True
                yield from self._steered(*self._targets.pop())
                self._is_steering = False

    def learn(self, arguments: Arguments, runs: Sequence[FunctionRun]) -> None:
        self._gaps = {number: gap for run in runs for number, gap in self._gaps_in(run)}
        self._learnt[repr(arguments)] = self._gaps
        ways = {(number, _sign(gap)) for number, gap in self._gaps.items()} - self._ways
        self._ways |= ways
        if runs and not runs[0].stop and (ways or not self._kept):
            self._kept.append(arguments)
        for number, gap in self._gaps.items():
            is_changed = number in self._changed
            if not self._starts[number] or (is_changed and not self._is_steering):
                self._starts[number] += 1
                if self._starts[number] <= _STARTS_IF_CHANGED and gap:
                    place = len(self._targets) if is_changed else 0
                    self._targets.insert(place, (number, arguments, gap))

    def _gaps_in(self, run: FunctionRun) -> Iterator[tuple[int, Number]]:
        for code, slots in run.machine.finished.items() if self._comparisons else ():
            for op, _, sources, target in code.steps:
                if op in self._comparisons and target is not None and slots[target] is not None:
                    left, right = (slots[each] for each in sources)
                    if isinstance(left, int) and isinstance(right, int):
                        yield self._comparisons[op], left - right
                    elif isinstance(left, float) and isinstance(right, float):
                        gap = left - right
                        yield self._comparisons[op], gap if math.isfinite(gap) else 1

    def _steered(self, comparison: int, start: Arguments, first_gap: Number) -> Iterator[Arguments]:
        """By Newton's method, on one number at a time. A slope takes one run."""
        numbers = sorted(numbers_in(start), key=lambda each: len(each[0]))
        for position, first in numbers[:_NUMBERS_STEERED]:
            if (comparison, 0) in self._ways and comparison not in self._changed:
                return
            hold, value, gap = holder(self._space.shapes[position[0]].element), first, first_gap
            for _ in range(_NEWTON_STEPS):
                yield replaced(start, position, hold(value + 1))
                step = _quotient(gap, self._gaps.get(comparison, gap) - gap)
                if not step:
                    break
                value = hold(value - (step if isinstance(value, float) else int(step)))
                yield replaced(start, position, value)
                if not (gap := self._gaps.get(comparison, 0)):
                    break
            if value is not first:
                yield from (replaced(start, position, hold(value + each)) for each in (1, -1))
                if not gap:
                    return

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
        pause()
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
        if length > 0 and random.random() < 0.25:
            length -= 1
        held: Number = holder(type_)(length)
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


def _quotient(gap: Number, slope: Number) -> Number:
    """0 where there is none."""
    if isinstance(gap, int) and isinstance(slope, int):
        return gap // slope if slope else 0
    return gap / slope if slope and math.isfinite(gap / slope) else 0


def _comparisons_in(version: ProgramVersion) -> dict[Op, Hashable]:
    """Each with what it compares."""
    return {
        op: (meaning_of(op).key, *(origin_of(each) for each in op.uses if each))
        for op in version.ops
        if op.definition and op.definition.run == "compare"
    }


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


def _sign(number: Number) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0
