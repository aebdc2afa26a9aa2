"""Lines up the uses of one op, so that what differs between them shows as lists and options."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from mie_lsp.dialect_gen.infer.uses import BRACKETS, Use, UsePiece

MOST_FIXED = 8
"""A longer run of like items is a list."""
_LONGEST_UNIT = 12
_MOST_COLUMNS = 400
"""No format with more would load, and lining up takes quadratic time."""


class TooLong(Exception):
    """The uses are too long or too varied for this layout."""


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
    found: dict[Use, list[UsePiece]]
    """For a repetition, the first piece of each round."""
    body: list[Column] = field(default_factory=list)

    def absorb(self, other: Column) -> None:
        self.found |= other.found
        for own, theirs in zip(self.body, other.body, strict=True):
            own.absorb(theirs)


OPERANDS = Unit(("operand",), with_commas=True)
PARAMETERS = Unit(("parameter", ":", "own-type"), with_commas=True)


def lay_out(uses: list[Use], layout: Layout, lists: Iterable[Unit] = ()) -> list[list[Column]]:
    """The options of a format. `lists` repeat wherever they stand. Raises `TooLong`."""
    lists = set(lists)
    if layout is Layout.OPEN_LISTS:
        lists.add(OPERANDS)
    shapes = dict.fromkeys(tuple(piece.kind for piece in use.pieces) for use in uses)
    if layout is Layout.SPELLED_OUT:
        lists = units = set()
    else:
        units = lists | {unit for shape in shapes for unit in (*_units(shape), *_lone_items(shape))}
    if len(units) > _MOST_COLUMNS:
        raise TooLong
    ordered = sorted(units, key=lambda unit: (-len(unit.kinds), not unit.with_commas, unit))
    by_shape: dict[tuple[str | Unit, ...], list[Column]] = {}
    for use in uses:
        columns = _limited(list(_columns(use, ordered)))
        first = by_shape.setdefault(tuple(column.kind for column in columns), columns)
        for own, theirs in zip(first, columns, strict=True):
            own.absorb(theirs)
    options = sorted(by_shape.values(), key=_length, reverse=True)
    if layout < Layout.OPTIONS:
        options = [_aligned(options)]
    unrolled = [list(_without_false_lists(option, lists)) for option in options]
    _limited([column for option in unrolled for column in option])
    return sorted(unrolled, key=_length, reverse=True)


def _limited(columns: list[Column]) -> list[Column]:
    if len(columns) > _MOST_COLUMNS:
        raise TooLong
    return columns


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


def _lone_items(kinds: tuple[str, ...]) -> Iterator[Unit]:
    """What is a list even with one item: the arguments in `@f(%a)`, and the case in `[1: ^a]`."""
    for index in range(len(kinds)):
        callee, *rest = kinds[index : index + 4]
        if callee in ("symbol", "operand") and rest == ["(", "operand", ")"]:
            yield OPERANDS
        match kinds[index : index + 5]:
            case ("[", "number" | "string" as key, ":" | "->" | "=" as sign, "successor", "]"):
                yield Unit((key, sign, "successor"), with_commas=True)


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
        index += len(unit.kinds) + (1 if unit.with_commas else 0)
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
        merged = _limited(grown)
    return merged


def _without_false_lists(columns: list[Column], lists: set[Unit]) -> Iterator[Column]:
    kinds = ["", *(column.kind for column in columns), ""]
    for before, column, after in zip(kinds, columns, kinds[2:], strict=False):
        unit = column.kind
        if isinstance(unit, Unit) and unit not in lists and not _is_list(column, (before, after)):
            yield from _unrolled(column, unit)
        else:
            yield column


def _is_list(column: Column, between: tuple[str | Unit, str | Unit]) -> bool:
    """Two bare operands are a pair, but two cases, or two items in brackets, could be three."""
    rounds, *others = {len(pieces) for pieces in column.found.values()}
    if others or rounds > MOST_FIXED:
        return True
    if len(column.body) == 1:
        return between == ("(", ")") or (between == ("[", "]") and rounds > 1)
    # In `to %a step %b`, the words differ because the operands do.
    words = (each.found.values() for each in column.body if each.kind == "word")
    has_clauses = any(len({piece.text for piece in pieces}) > 1 for w in words for pieces in w)
    has_types = any(each.kind == "types" for each in column.body)
    return (rounds > 1 or between == ("[", "]")) and not (has_clauses or has_types)


def _unrolled(column: Column, unit: Unit) -> Iterator[Column]:
    for index in range(len(next(iter(column.found.values())))):
        if index and unit.with_commas:
            yield Column(",", {use: [UsePiece(",", ",")] for use in column.found})
        for each in column.body:
            yield Column(each.kind, {use: [pieces[index]] for use, pieces in each.found.items()})
