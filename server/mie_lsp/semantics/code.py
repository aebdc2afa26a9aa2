"""A function as the machine runs it: a list of closures over a list of values.

So no step walks the IR, no text becomes code, and a debugger can stop between any two ops.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Literal, NamedTuple, TypeAlias

from mie_lsp.ir.nodes import Block, Op, Region, Register
from mie_lsp.ir.types import Type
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


class Operand(NamedTuple):
    name: str
    type: Type
    slot: int | None
    """None for a machine register, or a number that is written in the op."""
    literal: int | None = None


class OutputSlot(NamedTuple):
    """A slot whose value is made up."""

    slot: int
    type: Type
    pointee: Type


EffectKind: TypeAlias = Literal["call", "unknown", "pure"]
"""A call out of the program, or a send; or an op with no meaning, which may be known to be pure."""


@dataclass(slots=True)
class EffectSite:
    """An op whose results are made up. The fields that `Effect` has too are described there."""

    op: Op
    kind: EffectKind
    name: str
    label: str
    operands: Sequence[Operand]
    outputs: list[OutputSlot]
    """The op's results come first."""
    exits: Sequence[Instruction]
    """The ways on from the op, of which one is picked."""
    guesses_path: bool
    """Whether the way that the run takes from here is a guess."""


@dataclass(slots=True)
class Poison:
    """For an op whose result a compiler is free to choose, given these operands."""

    compute: Instruction
    result: int | None
    """None for a loop, whose way on is then open too."""
    name: str


class TaintStep(NamedTuple):
    """What it takes to follow guesses through an instruction."""

    op: Op
    rule: str | None
    sources: Sequence[int] = ()
    target: int | None = None
    """The slot that is worked out from the sources."""


Request: TypeAlias = CallSite | Return | Allocate | EffectSite | Poison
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
    result_types: Sequence[Type] = ()
    addresses: Mapping[Op | Block | Region, int] = field(default_factory=dict)
    outer: Sequence[Register] = ()
    """The registers from outside the function. Their slots follow those of the arguments."""
    steps: Sequence[TaintStep] = ()
    """For each instruction, in a run with effects."""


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
