"""Reads a newly printed op, and tells whether it may stand for the op that it was printed from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from mie_lsp.asm.meaning_reader import has_errors, is_sound, meaning_by_parts, use_order
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base import limits
from mie_lsp.ir.definitions import TERMINATOR
from mie_lsp.ir.meaning import Meaning, PartItem, RegionItem
from mie_lsp.ir.nodes import Op, Region

_Item = TypeVar("_Item", PartItem, RegionItem)


class Reading(NamedTuple):
    op: Op
    meaning: Meaning


def name_to_convert(op: Op) -> str | None:
    """The op's name for the other form. None if it has no other form, or a mistake in its text."""
    definition = op.definition
    if not (definition and is_sound(op)) or definition.name[0] in "+*":
        return None
    labels = (region.blocks[0].syntax.label for region in op.regions if region.blocks)
    if any(label and has_errors(label.errors) for label in labels):
        return None
    name = op.syntax.spelling.lstrip("~*")
    return name if name in definition.aliases else definition.name


def read_back(op: Op, printed: Meaning, text: str) -> Reading | None:
    """What a text gives in the op's place, if it is sound and has the names that were printed."""
    results = ", ".join(item.name for item in printed.results if item.name)
    source = f"{results} = {text}" if results else text
    if len(source) > limits.LINE_CHARACTERS:
        return None
    new = op.region.module.parser.parse_op(source)
    if new.definition is not op.definition or not is_sound(new):
        return None
    uses = zip(printed.uses, use_order(op), strict=True)
    registers = {item.name: op.uses[index] for item, index in uses}
    new.uses = tuple(map(registers.get, new.use_names))
    read = meaning_by_parts(new)
    return Reading(new, read) if _names(read) == _names(printed) else None


def _names(meaning: Meaning) -> list[str]:
    return [item.name for item in (*meaning.uses, *meaning.successors)]


def is_same(printed: Meaning, read: Meaning) -> bool:
    """Whether they are equal, once a part that only one of the two forms tells is set aside."""
    expected = replace(
        printed,
        operands=_with_untold_parts(printed.operands, read.operands),
        successors=_with_untold_parts(printed.successors, read.successors),
        regions=_with_untold_parts(printed.regions, read.regions),
    )
    return expected == read


def _with_untold_parts(printed: Sequence[_Item], read: Sequence[_Item]) -> Sequence[_Item]:
    if len(printed) != len(read):
        return printed
    return [
        ours if ours.part and theirs.part else ours._replace(part=theirs.part)
        for ours, theirs in zip(printed, read, strict=True)
    ]


def is_checked_alike(op: Op, printed: Meaning, reading: Reading) -> bool:
    """Whether the new op gets the same diagnostics. Some need an item's part to be known."""
    read = reading.meaning
    items = [*printed.operands, *printed.successors], [*read.operands, *read.successors]
    for ours, theirs in zip(*items, strict=True):
        part = ours.part or theirs.part
        if part and ours.part is not theirs.part and not (part.must_dominate and part.is_branch):
            return False
    for region, old, new in zip(op.regions, printed.regions, read.regions, strict=True):
        part = old.part or new.part
        needs_terminator = part is not None and part.terminator != "never"
        if old.part is not new.part and needs_terminator and not is_ended(region):
            return False
    return _type_mistakes(op) == _type_mistakes(reading.op)


def is_ended(region: Region) -> bool:
    ops = region.blocks[-1].ops if region.blocks else []
    return bool(ops) and (ops[-1].definition is None or TERMINATOR in ops[-1].traits)


def _type_mistakes(op: Op) -> tuple[set[str], str | None]:
    typing = typing_of(op)
    misstated = {op.use_names[index] for index in typing.misstated}
    return misstated, typing.error.code if typing.error else None
