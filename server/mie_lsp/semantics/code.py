"""A function as the machine runs it: a list of closures over a list of values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, TypeAlias

from mie_lsp.ir.nodes import Op, Register
from mie_lsp.semantics.stops import Fault

Slots: TypeAlias = list[Any]
"""A frame's values. A slot holds None until it is written."""
Instruction: TypeAlias = Callable[[Slots], int]
"""It does one op, and gives the address of the next; or `~` its own, to make its `Request`."""
Reader: TypeAlias = Callable[[Slots], Sequence[Any]]


@dataclass(slots=True)
class CallSite:
    callee: Op
    arguments: Reader
    results: slice


@dataclass(slots=True)
class Return:
    values: Reader


@dataclass(slots=True)
class Allocate:
    size: Callable[[Slots], int]
    make: Callable[[Slots], Any]
    result: int


Request: TypeAlias = CallSite | Return | Allocate
"""What an instruction cannot do within its own frame."""


@dataclass(slots=True, eq=False)
class Code:
    """It starts at address 0, with its arguments in the first slots."""

    function: Op
    instructions: list[Instruction]
    ops: Sequence[Op]
    """For each instruction."""
    implicit: frozenset[int]
    """The addresses that end a region with no terminator. Their op is the one that holds it."""
    requests: Mapping[int, Request]
    slots: Mapping[Register, int]
    size: int
    """The number of slots."""
    blanks: Sequence[None]
    """One for each slot after the arguments."""


def reader(sources: Sequence[int]) -> Reader:
    if len(sources) > 1:
        return itemgetter(*sources)
    return itemgetter(slice(sources[0], sources[0] + 1) if sources else slice(0))


def jump(address: int, sources: Sequence[int] = (), first_target: int = 0) -> Instruction:
    """It copies the sources, all at once, to the slots from `first_target` on."""
    if not sources:
        return lambda _: address
    source, read = sources[0], reader(sources)
    targets = slice(first_target, first_target + len(sources))

    def move_one(slots: Slots) -> int:
        slots[first_target] = slots[source]
        return address

    def move_all(slots: Slots) -> int:
        slots[targets] = read(slots)
        return address

    return move_one if len(sources) == 1 else move_all


def failing(code: str, message: str) -> Instruction:
    def fail(_: Slots) -> int:
        raise Fault(code, message)

    return fail
