"""Folds branches on constants, drops unreachable blocks, and joins straight-line blocks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from mie_lsp.analysis.control_flow import edges_from
from mie_lsp.analysis.order import reverse_postorder
from mie_lsp.asm.type_rules import effective_types
from mie_lsp.base.text import Edit
from mie_lsp.ir.definitions import TERMINATOR
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Block, Op, Region, Register, Successor, UnboundRegister
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.ir.walk import ops_in
from mie_lsp.passes.known_values import KnownValues
from mie_lsp.passes.scope import Scope
from mie_lsp.rewrite.builder import OpBuilder
from mie_lsp.rewrite.rewriter import Rewriter, rows_of

Taken = Mapping[Block, Successor]
"""For some blocks, the one successor that their last op is to go to."""


def run(scope: Scope) -> list[Edit]:
    rewriter, builder = Rewriter(scope.module), OpBuilder(scope.registry)
    values = KnownValues(scope.regions)
    for region in scope.regions:
        if len(region.blocks) > 1:
            ends = (values.taken(block.ops[-1]) for block in region.blocks if block.ops)
            rewire(rewriter, builder, region, {edge.op.block: edge for edge in ends if edge})
    return rewriter.edits()


def rewire(rewriter: Rewriter, builder: OpBuilder, region: Region, taken: Taken) -> None:
    """Makes those branches unconditional, and tidies the region. Outer regions must come first."""
    named = _named_blocks(region)
    jumps = {block: edge for block, edge in taken.items() if len(edge.op.successors) == 1}
    # A phi lists the edges into its block, so none of them may go.
    if named or not all(_can_jump(builder, taken[block]) for block in taken.keys() - jumps):
        taken = jumps

    def targets(block: Block) -> list[Block]:
        edges = [taken[block]] if block in taken and block not in jumps else edges_from(block)
        return [edge.block for edge in edges if edge.block and edge.is_branch]

    order = reverse_postorder(region.blocks[0], targets)
    dropped = set(region.blocks) - set(order)
    if not (named.isdisjoint(dropped) and _is_self_contained(dropped)):
        return
    for block in dropped:
        rewriter.erase_rows(rows_of(block))
    entries = Counter([region.blocks[0], *(each for block in order for each in targets(block))])
    joinable = {
        block: edge
        for block, edge in taken.items()
        if edge.block and entries[edge.block] == 1 and named.isdisjoint((block, edge.block))
    }
    joined = _join(rewriter, order, joinable)
    for block in taken.keys() - jumps.keys() - dropped - joined:
        edge = taken[block]
        rewriter.replace_op(edge.op, _jump(builder, edge, rewriter) or "")


def _join(rewriter: Rewriter, order: Sequence[Block], joinable: Taken) -> set[Block]:
    """Gives the blocks whose branch went. A block moves up unless it is the next one already."""
    following = dict(pairwise(sorted(order, key=lambda block: block.offset)))
    joined: set[Block] = set()
    absorbed: set[Block] = set()
    for head in order:
        block = in_place = head
        while head not in absorbed and (edge := joinable.get(block)) and (target := edge.block):
            is_next = following.get(in_place) is target
            if not ((is_next or _can_move(target)) and _pass_arguments(rewriter, edge, target)):
                break
            rewriter.erase(edge.op)
            rewriter.erase_label(target)
            joined.add(block)
            absorbed.add(target)
            if is_next:
                in_place = target
            else:
                rewriter.move(target, after=in_place)
            block = target
    return joined


def _pass_arguments(rewriter: Rewriter, edge: Successor, target: Block) -> bool:
    """Puts the arguments in the places of the parameters, if each can stand there."""
    pairs = list(zip(target.label_parameters, edge.arguments, strict=False))
    if len(pairs) < len(target.label_parameters) or not all(
        _can_stand_for(old, new) and rewriter.can_replace_uses(old, new) for old, new in pairs
    ):
        return False
    for old, new in pairs:
        rewriter.replace_uses(old, new)
    return True


def _can_stand_for(parameter: Register, argument: Register) -> bool:
    is_virtual = parameter.name[0] == "%" and not isinstance(argument, UnboundRegister)
    is_typed_alike = argument.type is UNKNOWN or argument.type.key == parameter.type.key
    return is_virtual and is_typed_alike and argument.block is not parameter.block


def _can_move(block: Block) -> bool:
    """Only the last block may lack a terminator."""
    is_ended = bool(block.ops) and TERMINATOR in block.ops[-1].traits
    return is_ended or block is not block.region.blocks[-1]


def _can_jump(builder: OpBuilder, edge: Successor) -> bool:
    return builder.branch(edge.op, PartItem(edge.name)) is not None


def _jump(builder: OpBuilder, edge: Successor, rewriter: Rewriter) -> str | None:
    types = map(effective_types(edge.op).__getitem__, edge.use_indices)
    names = map(rewriter.name_of, edge.arguments)
    arguments = tuple(map(PartItem, names, types))
    return builder.branch(edge.op, PartItem(edge.name, arguments=arguments))


def _named_blocks(region: Region) -> set[Block]:
    """Those that a phi names, or an unknown op that may be one."""
    return {
        edge.block
        for block in region.blocks
        for edge in edges_from(block)
        if edge.block and not (edge.is_branch and edge.op is block.ops[-1])
    }


def _is_self_contained(blocks: set[Block]) -> bool:
    """Whether nothing else uses what they define. An unknown op's region may, undominated."""
    own = [op for block in blocks for op in block.ops]
    ops: set[Op] = {*own, *ops_in(region for op in own for region in op.regions)}
    registers = [
        *(each for block in blocks for each in block.label_parameters),
        *(each for op in own for each in op.results),
    ]
    return not any(op.symbol for op in own) and all(ops.issuperset(r.users) for r in registers)
