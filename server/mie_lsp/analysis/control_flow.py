"""Joins a region's blocks by their edges, and finds what makes those edges untrustworthy."""

from __future__ import annotations

from typing import Literal, NamedTuple

from mie_lsp.analysis.dominance import compute_dominance
from mie_lsp.analysis.order import reverse_postorder
from mie_lsp.base.pausing import paced
from mie_lsp.ir.definitions import MAY_TERMINATE, TERMINATOR
from mie_lsp.ir.nodes import Block, BlockTail, Op, Region, Successor


class TerminatorError(NamedTuple):
    kind: Literal["missing-terminator", "after-terminator"]
    region: Region
    block: Block | None
    """None if the region is empty."""
    terminator: Op | None = None


def link_blocks(region: Region, terminator_rule: str) -> list[TerminatorError]:
    """Set the region's labels, edges and dominance. `terminator_rule` is that of its op's part."""
    blocks = region.blocks
    labels = region.labels = {}
    is_sound = True
    for block in paced(blocks):
        block.predecessors, block.successors = [], []
        if block.name:
            first = labels.setdefault(block.name, block)
            is_sound &= first is block and not block.is_malformed
            if first is not block and first.is_malformed and not block.is_malformed:
                labels[block.name] = block

    errors: list[TerminatorError] = []
    for index, block in enumerate(paced(blocks)):
        terminator = None
        tails: list[BlockTail] = []
        for op in paced(block.ops):
            if op.is_plain:
                continue
            if terminator is None and TERMINATOR in op.traits:
                terminator = op
            edges_before = len(block.successors)
            is_sound &= _add_edges(op) and not (op.has_error and op.syntax.has_syntax_error)
            if len(block.successors) > edges_before and op is not block.ops[-1]:
                tails.append(BlockTail(op))
        block.tails = tuple(tails)
        if terminator is None:
            last = block.ops[-1] if block.ops else None
            following = blocks[index + 1] if index + 1 < len(blocks) else None
            if last and (last.definition is None or MAY_TERMINATE in last.traits):
                is_sound &= not last.is_broken
            elif _needs_terminator(block, following, terminator_rule):
                errors.append(TerminatorError("missing-terminator", region, block))
        elif terminator is not block.ops[-1]:
            errors.append(TerminatorError("after-terminator", region, block, terminator))
    if not blocks and terminator_rule == "even-if-empty":
        errors.append(TerminatorError("missing-terminator", region, None))

    if len(blocks) > 1 and region.is_ordered and is_sound and not errors:
        compute_dominance(blocks)
    else:
        for block in blocks:
            block.is_reachable, block.dominator_order, block.dominated_end = True, 0, 1
    return errors if region.is_ordered else []


def reachable_blocks(region: Region) -> list[Block]:
    """The entry first, and each block after all that dominate it."""
    return reverse_postorder(region.blocks[0], lambda block: block.successors)


def edges_from(block: Block) -> list[Successor]:
    """All the places where its ops name a block, as a branch or a phi does."""
    return [successor for op in block.ops if not op.is_plain for successor in op.successors]


def edges_into(region: Region) -> dict[Block, list[Successor]]:
    """For each block, all the places where an op names it."""
    edges: dict[Block, list[Successor]] = {block: [] for block in region.blocks}
    for block in region.blocks:
        for successor in edges_from(block):
            if successor.block:
                edges[successor.block].append(successor)
    return edges


def _add_edges(op: Op) -> bool:
    """False if the op names a block that is not there."""
    all_found = True
    for successor in op.successors:
        if (target := successor.block) is None:
            all_found = False
        elif successor.is_branch:
            op.block.successors.append(target)
            target.predecessors.append(op.block)
    return all_found


def _needs_terminator(block: Block, following: Block | None, rule: str) -> bool:
    if (not block.ops and block.is_malformed) or (following and following.is_malformed):
        return False
    return following is not None or rule != "never"
