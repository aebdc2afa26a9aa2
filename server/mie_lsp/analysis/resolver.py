"""Places ops, defines registers, binds their uses and infers their types.

It may be run again on the same ops: it sets all that it relies on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from mie_lsp.analysis.control_flow import TerminatorError, link_blocks
from mie_lsp.analysis.dominance import dominates
from mie_lsp.analysis.placement import is_graph, is_opaque, misplacement
from mie_lsp.analysis.scopes import Binding, look_up
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.pausing import paced
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.types import UNKNOWN


class BadUse(NamedTuple):
    op: Op
    operand: int
    binding: Binding


class Resolution:
    """Regions that were resolved together, with what they hold and what the resolver found."""

    def __init__(self) -> None:
        self.regions: list[Region] = []
        self.ops: list[Op] = []
        self.nontrivial_ops: list[Op] = []
        """Those that are not plain."""
        self.misplaced: list[tuple[Op, str]] = []
        self.bad_uses: list[BadUse] = []
        self.terminator_errors: list[TerminatorError] = []
        self.skipped: list[Op] = []
        """Ops whose regions were left to be resolved on their own."""
        self.outer_names: set[str] = set()
        """The names that were looked up beyond these regions, found or not."""
        self.outer_uses: list[tuple[Register, Op]] = []
        self.has_guesses = False
        """Whether a register in an unknown op's header might be a use or a parameter."""

    def each_op(self) -> Iterable[Op]:
        return paced(self.ops)

    def each_nontrivial_op(self) -> Iterable[Op]:
        return paced(self.nontrivial_ops)


def resolve_chunk(region: Region, skips: Callable[[Op], bool]) -> Resolution:
    resolver = _Resolver(skips)
    resolver.resolve(region, "never")
    return resolver.resolution


def resolve_regions(op: Op) -> Resolution:
    """Resolve the regions of an op that `resolve_chunk` skipped."""
    resolver = _Resolver(lambda op: False)
    resolver.enter(op)
    return resolver.resolution


def resolve_uses(ops: list[Op], own_regions: set[Region]) -> Resolution:
    """Bind just the uses of some ops, in regions whose definitions and blocks are resolved."""
    resolver = _Resolver(lambda op: True)
    resolver.own_regions.update(own_regions)
    resolver.resolution.ops = ops
    resolver.resolution.nontrivial_ops = [op for op in ops if not op.is_plain]
    resolver.bind(ops, {})
    return resolver.resolution


class _Resolver:
    def __init__(self, skips: Callable[[Op], bool]) -> None:
        self.resolution = Resolution()
        self.skips = skips
        self.headers: dict[Op, _Header] = {}
        self.own_regions: set[Region | None] = set()

    def enter(self, op: Op) -> None:
        typing = typing_of(op)
        if op.definition is None:
            counts = Counter(op.uses)
            for register in op.regions[0].header_parameters:
                register.users = [op] * (counts[register] - 1)
        for index, part in enumerate(op.region_parts):
            region, rule = op.regions[index], part.terminator if part else "never"
            if rule == "with-results":
                rule = "even-if-empty" if typing.results else "never"
            if op.definition:
                region.header_parameters = op.make_parameters(index, typing.parameters[index])
            self.resolve(region, rule)

    def resolve(self, region: Region, terminator_rule: str) -> None:
        resolution = self.resolution
        resolution.regions.append(region)
        self.own_regions.add(region)
        region.is_ordered = not (is_graph(region) or is_opaque(region))
        first_nontrivial = len(resolution.nontrivial_ops)
        self._define(region)
        resolution.terminator_errors += link_blocks(region, terminator_rule)
        table = region.registers
        if region.duplicates:
            table = {name: each for name, each in table.items() if name not in region.duplicates}
        for block in paced(region.blocks):
            self.bind(block.ops, table)
        nontrivial = resolution.nontrivial_ops[first_nontrivial:]
        _infer([op for op in nontrivial if op.infers and op.results])
        for op in paced(nontrivial):
            if op.regions:
                if self.skips(op):
                    resolution.skipped.append(op)
                else:
                    self.enter(op)

    def _define(self, region: Region) -> None:
        table = region.registers = {}
        region.duplicates = {}
        in_graph = is_graph(region)
        nontrivial = self.resolution.nontrivial_ops
        if not is_opaque(region):
            for register in region.header_parameters:
                _add(region, register)
        for block in paced(region.blocks):
            for register in block.label_parameters:
                register.users = []
                _add(region, register)
            self.resolution.ops += block.ops
            for index, op in enumerate(paced(block.ops)):
                op.index = index
                if in_graph or not op.is_plain:
                    self._place(op, in_graph)
                    if in_graph or not op.is_plain:
                        nontrivial.append(op)
                for register in op.results:
                    register.block, register.index = block, index
                    if register.is_used:
                        register.users = []
                    name = register.name
                    if name[0] == "%" and table.setdefault(name, register) is not register:
                        _add(region, register)
        if is_opaque(region):
            # That a header's register is a parameter is a guess, so it yields to a definition.
            for register in region.header_parameters:
                table.setdefault(register.name, register)

    def _place(self, op: Op, in_graph: bool) -> None:
        reason = None
        if (in_graph or op.has_place) and op.may_be_misplaced and op.intended:
            reason = misplacement(op.intended, op.region)
        if reason:
            self.resolution.misplaced.append((op, reason))
        op.place(is_misplaced=reason is not None)

    def bind(self, ops: list[Op], plain_names: dict[str, Register]) -> None:
        """`plain_names` may hold any registers that the ops' region defines just once."""
        for op in paced(ops):
            operands: list[Register | None] = []
            for name in op.use_names:
                register = plain_names.get(name)
                if register is not None and dominates(register, op):
                    register.add_user(op)
                else:
                    register = self._bind_other(op, name, operands)
                operands.append(register)
            op.uses = tuple(operands)
            if op.regions and op.definition is None:
                self.resolution.has_guesses = True
                _adopt_parameters(op)

    def _bind_other(self, op: Op, name: str, earlier: list[Register | None]) -> Register | None:
        if name[0] != "%":
            return None
        index = len(earlier)
        may_define = op.definition is None and (len(op.regions) > 0 or op.is_broken)
        may_define = may_define and op.syntax.uses[index].as_parameter is not None
        self.resolution.has_guesses |= may_define
        binding = look_up(op, name, is_strict=may_define)
        is_outer = binding.region not in self.own_regions
        if is_outer:
            self.resolution.outer_names.add(name)
        if binding.error and may_define:
            if op not in self.headers:
                self.headers[op] = _Header(op)
            return self.headers[op].parameter(index)
        if register := binding.register:
            register.add_user(op)
            if is_outer:
                self.resolution.outer_uses.append((register, op))
        if binding.error and not _is_excused(op, index, binding):
            self.resolution.bad_uses.append(BadUse(op, index, binding))
        return register


def _is_excused(op: Op, index: int, binding: Binding) -> bool:
    if op.syntax.style == "invalid":
        return True
    if binding.error != "not-dominated" or binding.register is None:
        return False
    part = op.syntax.uses[index].part
    return (part is not None and not part.must_dominate) or _only_phis_skip(binding.register, op)


def _only_phis_skip(register: Register, op: Op) -> bool:
    """An unknown op with a result may only name its blocks, as a phi does, and not go to them."""
    block = register.block
    if block is None:
        return False
    while op.region is not block.region and op.parent:
        op = op.parent
    if block is op.block or not block.dominates(op.block):
        return False
    branches = [tail.branch for tail in block.tails if tail.branch.index < register.index]
    return all(branch.definition is None and len(branch.results) > 0 for branch in branches)


def _add(region: Region, register: Register) -> None:
    name = register.name
    if name[0] == "%" and (first := region.registers.setdefault(name, register)) is not register:
        region.duplicates.setdefault(name, [first]).append(register)


class _Header:
    """The registers that an unknown op's header is taken to introduce."""

    def __init__(self, op: Op) -> None:
        self.op = op
        self.by_name: dict[str, Register] = {}
        # The uses in a region that is not resolved again must keep pointing at the same register.
        old = op.regions[0].header_parameters if op.regions else ()
        self.old_by_slot = {register.slot: register for register in old}

    def parameter(self, index: int) -> Register:
        operand = self.op.syntax.uses[index]
        name, slot = self.op.syntax.text_of(operand.token), operand.token.slot
        if name not in self.by_name:
            self.by_name[name] = self.old_by_slot.get(slot) or Register(self.op, slot)
            self.by_name[name].type = operand.as_parameter or UNKNOWN
        return self.by_name[name]


def _adopt_parameters(op: Op) -> None:
    parameters = tuple([r for r in dict.fromkeys(op.uses) if r and r.is_parameter_of(op)])
    for region in op.regions:
        region.header_parameters = parameters


def _infer(ops: list[Op]) -> None:
    """Give results the types that follow from operands, each op after those that it uses."""
    waiting: set[object] = set(ops)
    for root in paced(ops):
        stack = [root] if root in waiting else []
        while stack:
            op = stack[-1]
            if op in waiting:
                waiting.remove(op)
                owners = (register.owner for register in op.uses if register)
                stack += [owner for owner in owners if isinstance(owner, Op) and owner in waiting]
            else:
                stack.pop()
                for register, type_ in zip(op.results, typing_of(op).results):
                    register.type = type_
