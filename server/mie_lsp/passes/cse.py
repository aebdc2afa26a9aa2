"""Replaces a pure op by an equal one that dominates it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cache

from mie_lsp.analysis.dominance import dominates, segment_at
from mie_lsp.asm.meaning import meaning_of
from mie_lsp.base.text import Edit
from mie_lsp.ir.definitions import ISOLATED
from mie_lsp.ir.nodes import Block, Op, Region
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.passes.effects import is_expression
from mie_lsp.passes.scope import Scope
from mie_lsp.rewrite.rewriter import Rewriter


def run(scope: Scope) -> list[Edit]:
    rewriter, reach = Rewriter(scope.module), cache(_reach)
    candidates = [op for op in scope.ops if _has_known_results(op) and is_expression(op)]
    # In this order, an op that does not dominate the next equal one dominates no later one either.
    latest: dict[Hashable, Op] = {}
    for op in sorted(candidates, key=lambda op: list(_dominance_path(op))[::-1]):
        operands = tuple(map(rewriter.current, op.operands))
        key = reach(op.block), meaning_of(op).key, operands
        earlier = latest.setdefault(key, op)
        if earlier is op or not _dominates(earlier, op):
            latest[key] = op
            continue
        pairs = list(zip(op.results, earlier.results, strict=True))
        if all(rewriter.can_replace_uses(old, new) for old, new in pairs):
            rewriter.erase(op)
            for old, new in pairs:
                rewriter.replace_uses(old, new)
    return rewriter.edits()


def _has_known_results(op: Op) -> bool:
    """Two results whose types are not known may be of different types."""
    return bool(op.results) and all(result.type is not UNKNOWN for result in op.results)


def _reach(block: Block) -> Block | Region:
    """The outermost place whose registers an op of the block can be sure to use."""
    region = block.region
    if not (region.is_ordered and block.is_reachable):
        return block
    op = region.op
    return region if op is None or op.is_function or ISOLATED in op.traits else _reach(op.block)


def _dominance_path(op: Op) -> Iterator[tuple[int, int, int]]:
    """From the op outwards."""
    while True:
        yield op.region.offset, segment_at(op.block, op.index).dominator_order, op.offset
        if op.parent is None:
            return
        op = op.parent


def _dominates(earlier: Op, op: Op) -> bool:
    while op.region is not earlier.region:
        if op.parent is None:
            return False
        op = op.parent
    return dominates(earlier.results[0], op)
