"""Widens an entry for an error that shows on another op, or that comes from an op's place."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from mie_lsp.analysis.placement import is_graph
from mie_lsp.asm.type_rules import typing_of, typing_with
from mie_lsp.dialect_gen.dialect_file import Data
from mie_lsp.dialect_gen.infer.widening.entry import is_plain, parts_in, with_item, with_part
from mie_lsp.ir.definitions import RETURN, TERMINATOR
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.ir.walk import ancestors

_MOST_SUSPECTS = 16


class BlamedEntry(NamedTuple):
    op: Op
    widen: Callable[[Data], Data]
    """Takes the op's entry in full."""


def of_the_place(code: str, op: Op) -> Iterator[BlamedEntry]:
    """For an error of that code on the op, the likeliest first."""
    parent = op.parent
    if code == "misplaced-op" and is_graph(op.region):
        yield BlamedEntry(op, partial(_with_trait, "graph-op"))
    if code == "misplaced-op" and parent and parent.intended:
        yield BlamedEntry(op, partial(_with_parent, parent.name))
    if code == "misplaced-op" and op.intended and RETURN in op.intended.traits:
        yield from (BlamedEntry(each, partial(_with_trait, "function")) for each in ancestors(op))
    if code == "after-terminator" and op.index:
        before = op.block.ops[op.index - 1]
        if TERMINATOR in before.traits:
            yield BlamedEntry(before, _as_no_terminator)
    if code == "missing-terminator":
        is_branch = op.block is not op.region.blocks[-1] or not op.results
        if is_branch and not op.regions:
            yield BlamedEntry(op, partial(_with_trait, "may-terminate"))
        if parent and (part := parent.syntax.regions[parent.regions.index(op.region)].part):
            yield BlamedEntry(parent, partial(_without_terminator, part.name))


def of_the_types(op: Op) -> Iterator[BlamedEntry]:
    """The ops whose entries give a result a type that is not stated, and that this use belies."""
    typing, actual = typing_of(op), [each.type if each else UNKNOWN for each in op.uses]
    guessed = [(r, name) for r in dict.fromkeys(op.uses) if r and (name := _unstated_part(r))]
    for register, name in guessed[:_MOST_SUSPECTS]:
        pairs = zip(op.uses, actual, strict=True)
        without = typing_with(op, tuple(UNKNOWN if r is register else t for r, t in pairs))
        is_mended = typing.error and not without.error
        if register.defining_op and (is_mended or len(without.misstated) < len(typing.misstated)):
            yield BlamedEntry(register.defining_op, partial(_with_open_result, name))


def _unstated_part(register: Register) -> str | None:
    op = register.defining_op
    if op is None or register.type is UNKNOWN:
        return None
    items = [(name, each) for name, stated in op.syntax.stated_results.items() for each in stated]
    pairs = zip(op.results, items, strict=False)
    return next((name for own, (name, stated) in pairs if own is register and not stated), None)


def _with_open_result(name: str, entry: Data) -> Data:
    part = parts_in(entry)[name]
    is_open = is_plain(part) and "default" not in part
    return with_part(entry, name, {"type": "?"}) if is_open else entry


def _with_trait(trait: str, entry: Data) -> Data:
    has_it = any(each.rpartition(".")[2] == trait for each in entry.get("traits", ()))
    return entry if has_it else with_item(entry, "traits", trait)


def _with_parent(name: str, entry: Data) -> Data:
    is_needed = entry.get("parents") and name not in entry["parents"]
    return with_item(entry, "parents", name) if is_needed else entry


def _as_no_terminator(entry: Data) -> Data:
    """An op that branches or returns ends its block, whatever follows it."""
    traits = entry.get("traits", [])
    if entry.keys() & {"successors", "yields-to", "flows"} or len(traits) > 1:
        return entry
    return entry | {"traits": ["may-terminate"]}


def _without_terminator(region: str, entry: Data) -> Data:
    is_needed = parts_in(entry)[region].get("terminator", "never") != "never"
    return with_part(entry, region, {"terminator": "never"}) if is_needed else entry
