"""Frees an IR that is no longer needed, a little at a time.

It is full of cycles, and Python's collector cannot pause. With those cut, each op goes at once.
"""

from __future__ import annotations

from collections.abc import Iterable

from mie_lsp.base.pausing import paced, pause
from mie_lsp.ir.nodes import Region


def dismantle(regions: Iterable[Region]) -> None:
    """Leaves them empty. No op or block that was in them may be used again."""
    pending = list(regions)
    while pending:
        region = pending.pop()
        region.registers, region.duplicates, region.labels = {}, {}, {}
        region.header_parameters, region.symbols = (), None
        while region.blocks:
            pause()
            block = region.blocks.pop()
            block.label_parameters, block.predecessors, block.successors = (), [], []
            block.tails = ()
            for _ in paced(range(len(block.ops))):
                op = block.ops.pop()
                pending += op.regions
                op.uses, op.results, op.regions = (), (), ()
