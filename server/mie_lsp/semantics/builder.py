"""Gives a function's ops their addresses and its registers their slots, for the rules to use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from mie_lsp.asm.type_rules import effective_types, typing_of
from mie_lsp.ir import types
from mie_lsp.ir.definitions import FUNCTION, GRAPH_SCOPE, SYMBOL_TABLE
from mie_lsp.ir.nodes import Block, Op, Region, Register
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.semantics.code import Instruction, Request, Slots, jump
from mie_lsp.semantics.functions import FunctionInputs, type_of
from mie_lsp.semantics.stops import BROKEN_OP, NO_MEANING, Fault
from mie_lsp.semantics.values import has_type

STRUCTURED_RULES = ("for", "if", "while", "switch")
"""Those that run the op's regions."""


CalleeFinder: TypeAlias = Callable[[Op], Op | None]
_NOT_RUN_IN_PLACE = frozenset((FUNCTION, SYMBOL_TABLE, GRAPH_SCOPE))


def is_structured(op: Op) -> bool:
    return op.definition is not None and op.definition.run in STRUCTURED_RULES


def runs_regions_once(op: Op) -> bool:
    """In a run with effects, for want of a rule."""
    has_rule = op.definition is not None and op.definition.run is not None
    return bool(op.regions) and not has_rule and _NOT_RUN_IN_PLACE.isdisjoint(op.traits)


class End(NamedTuple):
    """The place after a block's last op, or inside a region with no block."""

    region: Region
    block: Block | None


class Targets(NamedTuple):
    """Neighbouring slots that take values together: an op's results, or a block's parameters."""

    first: int
    types: Sequence[Type]


class CodeBuilder:
    def __init__(
        self, body: Region, inputs: FunctionInputs, find_callee: CalleeFinder, has_effects: bool
    ) -> None:
        assert body.op
        self.function: Op = body.op
        self.type = type_of(body.op, body)
        self.find_callee, self.has_effects = find_callee, has_effects
        self.places: list[Op | End] = []
        """By address. An op's regions come later, so the op after it has the next address."""
        self.addresses: dict[Op | Block | Region, int] = {}
        self.slots: dict[Register, int] = {}
        self.size = 0
        self.results: dict[Op, Targets] = {}
        self.parameters: dict[Block | Region, Targets] = {}
        self.requests: dict[int, Request] = {}
        self.checks_every_use = False
        """For a function in which a register may lack its value, or not have its type."""
        self._checks: list[tuple[Register, Type]] = []
        self._counters: dict[Op, int] = {}
        self.parameters[body] = self.reserve(inputs.parameters)
        self.reserve(inputs.outer)
        regions = [body]
        for region in regions:
            regions += self._lay_out(region)

    def after(self, op: Op) -> int:
        return self.addresses[op] + 1

    def counter(self, loop: Op) -> int:
        """A slot of the loop's own, which no branch in its body can write."""
        if loop not in self._counters:
            self._counters[loop] = self.reserve((), [UNKNOWN]).first
        return self._counters[loop]

    def request(self, address: int, request: Request) -> Instruction:
        self.requests[address] = request
        return jump(~address)

    def read(self, register: Register, type_: Type) -> int:
        """The slot of a register that the instruction being built takes to have that type."""
        if register not in self.slots:
            raise Fault(NO_MEANING, f"`{register.name}` is no virtual register of this function")
        if not types.matches(register.type, type_):
            message = f"expected `{type_}`, but `{register.name}` is `{register.type}`"
            raise Fault(NO_MEANING, message)
        if self.checks_every_use or register.type is not type_:
            self._checks.append((register, type_))
        return self.slots[register]

    def read_all(self, registers: Sequence[Register], wanted: Sequence[Type]) -> list[int]:
        if len(registers) != len(wanted):
            given = types.type_list([each.type for each in registers])
            raise Fault(NO_MEANING, f"expected `{types.type_list(wanted)}`, found `{given}`")
        return list(map(self.read, registers, wanted))

    def forget_checks(self) -> None:
        self._checks = []

    def with_checks(self, instruction: Instruction) -> Instruction:
        """It first makes sure of what `read` has had to assume since the last call."""
        checks = [(self.slots[each], each.name, type_) for each, type_ in self._checks]
        self._checks = []

        def checked(slots: Slots) -> int:
            for slot, name, type_ in checks:
                if slots[slot] is None:
                    raise Fault(BROKEN_OP, f"`{name}` is used before it is defined")
                if not has_type(slots[slot], type_):
                    raise Fault(BROKEN_OP, f"`{name}` holds no `{type_}`")
            return instruction(slots)

        return checked if checks else instruction

    def _lay_out(self, region: Region) -> list[Region]:
        """Gives the regions inside it that may run."""
        inner: list[Region] = []
        self.addresses[region] = len(self.places)
        if region not in self.parameters:
            self.parameters[region] = self.reserve(region.parameters)
        entry = self.parameters[region]
        for block in region.blocks:
            self.addresses[block] = len(self.places)
            if block is region.blocks[0]:
                # The label may name the header's parameters again.
                self.parameters[block] = entry
                numbers = range(entry.first, entry.first + len(entry.types))
                self.slots.update(zip(block.label_parameters, numbers, strict=False))
            else:
                self.parameters[block] = self.reserve(block.parameters)
            for op in block.ops:
                self.addresses[op] = len(self.places)
                self.places.append(op)
                self.results[op] = self.reserve(op.results, typing_of(op).results)
                if is_structured(op) or (self.has_effects and runs_regions_once(op)):
                    inner += op.regions
            self.places.append(End(region, block))
        if not region.blocks:
            self.places.append(End(region, None))
        return inner

    def reserve(self, registers: Sequence[Register], unnamed: Sequence[Type] = ()) -> Targets:
        targets = Targets(self.size, [each.type for each in registers] or unnamed)
        self.slots.update((each, self.size + n) for n, each in enumerate(registers))
        self.size += len(targets.types)
        return targets


def operand_types(op: Op) -> tuple[Type, ...]:
    """Without successors' arguments. One that is not known takes that of the part it is tied to."""
    stated = zip(op.syntax.uses, effective_types(op), strict=True)
    own = [(use.part, type_) for use, type_ in stated]
    by_name = {part.name: type_ for part, type_ in own if part}
    passed = {index for each in op.syntax.successors for index in each.arguments}
    found = []
    for index, (part, type_) in enumerate(own):
        reference = part.constraint.reference if part else None
        if type_ is UNKNOWN and reference and not reference.part:
            type_ = by_name.get(reference.source, UNKNOWN)
        if index not in passed:
            found.append(type_)
    return tuple(found)
