"""Removes the pure ops, and the block parameters, that nothing needs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from mie_lsp.analysis.control_flow import edges_into
from mie_lsp.base.text import Edit
from mie_lsp.ir.nodes import Block, Module, Op, Region, Register
from mie_lsp.ir.walk import ops_in, regions_around
from mie_lsp.passes.effects import is_pure, is_removable
from mie_lsp.passes.known_values import KnownValues
from mie_lsp.passes.scope import Scope, is_marked, pinned_registers
from mie_lsp.rewrite.lists import argument_removal, parameter_removal
from mie_lsp.rewrite.rewriter import Rewriter
from mie_lsp.syntax.tokens import REGISTER

Arguments = dict[Register, list[tuple[Op, int]]]
"""For a block's parameter, each op that passes it a value, and which of its uses that is."""


def run(scope: Scope) -> list[Edit]:
    values, arguments = KnownValues(scope.regions), removable_parameters(scope.regions)
    needs: dict[Op | Register, Sequence[Register | None]] = {
        op: op.uses for op in scope.ops if is_removable(op, values)
    }
    for parameter, passed in arguments.items():
        needs[parameter] = [op.uses[index] for op, index in passed]
    dead, rewriter = _unneeded(needs), Rewriter(scope.module)
    for op in dead:
        if isinstance(op, Op):
            rewriter.erase(op)
    remove_parameters(rewriter, {each: arguments[each] for each in arguments if each in dead})
    return rewriter.edits()


def remove_unused(module: Module, op: Op) -> list[Edit]:
    """Just this op, as a user asks, so even one that may stop a run. Empty if it must stay."""
    if not is_pure(op) or any(each.is_used for each in op.results) or is_marked(module.text, op):
        return []
    hides_a_name = any(
        result.name in region.registers
        for region in islice(regions_around(op.region), 1, None)
        for result in op.results
    )
    if hides_a_name and not pinned_registers(ops_in([op.region])).isdisjoint(op.results):
        return []
    rewriter = Rewriter(module)
    rewriter.erase(op)
    return rewriter.edits()


def removable_parameters(regions: Iterable[Region]) -> Arguments:
    """Not those of an entry, nor of a block that an unknown op names."""
    arguments: Arguments = {}
    for region in regions:
        for block, edges in edges_into(region).items() if len(region.blocks) > 1 else ():
            is_fixed = block is region.blocks[0] or block.is_malformed
            parameters = () if is_fixed else block.label_parameters
            passing = [edge for edge in edges if edge.is_branch or edge.use_indices]
            if all(e.op.definition and len(e.use_indices) == len(parameters) for e in passing):
                for index, parameter in enumerate(parameters):
                    if parameter.token.kind == REGISTER:
                        arguments[parameter] = [(e.op, e.use_indices[index]) for e in passing]
    return arguments


def remove_parameters(rewriter: Rewriter, arguments: Arguments) -> None:
    uses: dict[Op, list[int]] = defaultdict(list)
    for passed in arguments.values():
        for op, index in passed:
            uses[op].append(index)
    spans = [span for op, indices in uses.items() for span in argument_removal(op, indices)]
    for block in {parameter.owner for parameter in arguments}:
        assert isinstance(block, Block)
        indices = [i for i, each in enumerate(block.label_parameters) if each in arguments]
        spans += parameter_removal(block, indices)
    for span in spans:
        rewriter.replace(span, "")


def _unneeded(needs: Mapping[Op | Register, Sequence[Register | None]]) -> set[Op | Register]:
    """`needs` has what could go, each with the registers that it uses. A dead cycle goes too."""
    uses = Counter(register for used in needs.values() for register in used)
    dead = set(needs)
    pending: list[Register | None] = [
        register
        for each in needs
        for register in (each.results if isinstance(each, Op) else [each])
        if len(register.users) > uses[register]
    ]
    while pending:
        register = pending.pop()
        if register and (needed := register.defining_op or register) in dead:
            dead.remove(needed)
            pending += needs[needed]
    return dead
