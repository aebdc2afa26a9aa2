"""Lines up the uses of one op, so that what differs between them shows as lists and options."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from mie_lsp.tools.inference.uses import BRACKETS, Piece, Use

_LONGEST_UNIT = 12


class Layout(IntEnum):
    """From the neatest to the one that follows the uses most closely."""

    ALIGNED = 0
    OPEN_LISTS = 1
    """Aligned, with any number of operands wherever there is one."""
    OPTIONS = 2
    """One option for each shape of use."""
    SPELLED_OUT = 3
    """Options, with nothing taken for a repetition."""


class Unit(NamedTuple):
    """The kinds of the pieces in one round of a repetition."""

    kinds: tuple[str, ...]
    with_commas: bool


@dataclass(eq=False)
class Column:
    """What the uses have at one place: a piece, or a repetition of the columns in `body`."""

    kind: str | Unit
    found: dict[Use, list[Piece]]
    """For a repetition, the first piece of each round."""
    body: list[Column] = field(default_factory=list)

    def absorb(self, other: Column) -> None:
        self.found |= other.found
        for own, theirs in zip(self.body, other.body, strict=True):
            own.absorb(theirs)


_OPERANDS = Unit(("operand",), with_commas=True)
_PARAMETERS = Unit(("parameter", ":", "own-type"), with_commas=True)


def lay_out(uses: list[Use], layout: Layout, is_function: bool) -> list[list[Column]]:
    """The options of a format. A function takes any number of parameters."""
    lists = {_OPERANDS} if layout is Layout.OPEN_LISTS else set()
    lists |= {_PARAMETERS} if is_function and layout is not Layout.SPELLED_OUT else set()
    shapes = dict.fromkeys(tuple(piece.kind for piece in use.pieces) for use in uses)
    units = {*lists}
    if len(shapes) > 1 and layout is not Layout.SPELLED_OUT:
        units.update(unit for shape in shapes for unit in _units(shape))
    ordered = sorted(units, key=lambda unit: (-len(unit.kinds), not unit.with_commas, unit))
    by_shape: dict[tuple[str | Unit, ...], list[Column]] = {}
    for use in uses:
        columns = list(_columns(use, ordered))
        first = by_shape.setdefault(tuple(column.kind for column in columns), columns)
        for own, theirs in zip(first, columns, strict=True):
            own.absorb(theirs)
    options = sorted(by_shape.values(), key=_length, reverse=True)
    if layout < Layout.OPTIONS:
        options = [_aligned(options)]
    unrolled = ([each for c in option for each in _unrolled(c, lists)] for option in options)
    return sorted(unrolled, key=_length, reverse=True)


def _length(columns: Iterable[Column]) -> int:
    return sum(len(column.body) or 1 for column in columns)


def _units(kinds: tuple[str, ...]) -> Iterator[Unit]:
    """The runs of pieces that stand twice or more in a row."""
    index = 0
    while index < len(kinds):
        runs = (kinds[index : index + n] for n in range(1, min(_LONGEST_UNIT, len(kinds)) + 1))
        units = (Unit(run, commas) for run in runs if _can_repeat(run) for commas in (True, False))
        unit = next((each for each in units if len(_rounds(kinds, index, each)) > 1), None)
        if unit:
            yield unit
        index = _rounds(kinds, index, unit)[-1] + len(unit.kinds) if unit else index + 1


def _can_repeat(run: tuple[str, ...]) -> bool:
    depths = list(accumulate(BRACKETS.get(kind, 0) for kind in run))
    is_balanced = min(depths) == depths[-1] == 0
    has_content = any(kind[0].isalpha() for kind in run) and "results" not in run
    return is_balanced and has_content and "," not in (run[0], run[-1])


def _rounds(kinds: tuple[str, ...], index: int, unit: Unit) -> list[int]:
    """Where each round starts, if the unit stands at `index`."""
    starts = []
    while kinds[index : index + len(unit.kinds)] == unit.kinds:
        starts.append(index)
        index += len(unit.kinds) + unit.with_commas
        if unit.with_commas and kinds[index - 1 : index] != (",",):
            break
    return starts


def _columns(use: Use, units: list[Unit]) -> Iterator[Column]:
    pieces, index = use.pieces, 0
    kinds = tuple(piece.kind for piece in pieces)
    while index < len(pieces):
        unit = next((each for each in units if _rounds(kinds, index, each)), None)
        if unit is None:
            yield Column(kinds[index], {use: [pieces[index]]})
            index += 1
            continue
        starts = _rounds(kinds, index, unit)
        body = [
            Column(kind, {use: [pieces[start + offset] for start in starts]})
            for offset, kind in enumerate(unit.kinds)
        ]
        yield Column(unit, dict(body[0].found), body)
        index = starts[-1] + len(unit.kinds)


def _aligned(shapes: list[list[Column]]) -> list[Column]:
    merged = shapes[0]
    for columns in shapes[1:]:
        ours, theirs = ([column.kind for column in each] for each in (merged, columns))
        steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        grown = []
        for tag, start, end, other_start, other_end in steps:
            grown += merged[start:end]
            if tag != "equal":
                grown += columns[other_start:other_end]
                continue
            for own, other in zip(merged[start:end], columns[other_start:other_end], strict=True):
                own.absorb(other)
        merged = grown
    return merged


def _unrolled(column: Column, kept: set[Unit]) -> Iterator[Column]:
    """A repetition that has as many rounds in every use is no repetition."""
    rounds = {len(pieces) for pieces in column.found.values()}
    if not isinstance(column.kind, Unit) or column.kind in kept or len(rounds) > 1:
        yield column
        return
    for index in range(rounds.pop()):
        if index and column.kind.with_commas:
            yield Column(",", {use: [Piece(",", ",")] for use in column.found})
        for each in column.body:
            yield Column(each.kind, {use: [pieces[index]] for use, pieces in each.found.items()})
