"""The values that constants give to a region's branches and to its blocks' parameters."""

from __future__ import annotations

import math
from collections.abc import Iterable

from mie_lsp.analysis.control_flow import edges_into, reachable_blocks
from mie_lsp.ir.nodes import Op, Region, Register, Successor
from mie_lsp.rewrite.builder import BRANCH
from mie_lsp.semantics.constants import Constants
from mie_lsp.semantics.rules import Constant


class KnownValues(Constants):
    """Also of a block's parameter, if each branch that can be taken passes it the same value."""

    def __init__(self, regions: Iterable[Region]) -> None:
        """Outer regions come first."""
        super().__init__()
        for region in regions:
            if any(block.label_parameters for block in region.blocks[1:]):
                self._propagate(region)

    def taken(self, op: Op) -> Successor | None:
        """Where a branch is sure to go."""
        if not (op.definition and op.definition.run == BRANCH):
            return None
        match op.operands, op.successors:
            case [], [only]:
                return only
            case [condition], [first, second]:
                if known := self.of(condition):
                    return first if known.value else second
                is_same = first.block is second.block and first.arguments == second.arguments
                return first if is_same else None
        return None

    def _propagate(self, region: Region) -> None:
        """One visit to each block will do, as a value that comes round a loop counts as unknown."""
        entry, *others = reachable_blocks(region)
        edges, is_entered = edges_into(region), {entry: True}

        def may_take(edge: Successor) -> bool:
            source = edge.op.block
            if source not in is_entered:
                return source.is_reachable
            taken = self.taken(edge.op) or edge
            is_taken = taken.block is edge.block and taken.use_indices == edge.use_indices
            return is_entered[source] and is_taken

        def passed(edge: Successor, index: int) -> Constant | None:
            is_known = edge.op.block in is_entered and edge.op.definition
            argument = edge.op.uses[edge.use_indices[index]] if is_known else None
            return self.of(argument) if argument else None

        for block in others:
            open_edges = [edge for edge in edges[block] if edge.is_branch and may_take(edge)]
            for index, parameter in enumerate(block.label_parameters):
                values = [passed(e, index) for e in open_edges if not _keeps(e, index, parameter)]
                if len(set(map(_identity, values))) == 1 and values[0]:
                    self._known[parameter] = values[0] if values[0].type is parameter.type else None
            is_entered[block] = any(not block.dominates(edge.op.block) for edge in open_edges)


def _keeps(edge: Successor, index: int, parameter: Register) -> bool:
    """Whether the edge passes the parameter to itself."""
    return edge.op.definition is not None and edge.op.uses[edge.use_indices[index]] is parameter


def _identity(constant: Constant | None) -> object:
    """Tells the zeros apart, and the NaNs by their signs."""
    if constant and isinstance(constant.value, float):
        return repr(constant.value), math.copysign(1, constant.value)
    return constant
