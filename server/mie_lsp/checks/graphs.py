"""The shape of graphs: no labels and no cycles."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.order import cycles
from mie_lsp.analysis.placement import is_graph
from mie_lsp.analysis.resolver import Resolution
from mie_lsp.base.pausing import paced, pause
from mie_lsp.checks.finding import Finding, definition_of
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.walk import ops_in

_Use = tuple[Op, int, Register]
_Edges = dict[Op, dict[Op, _Use]]
"""For each op of a graph: the ops that it uses, each with the first such use."""


def check(resolution: Resolution) -> Iterator[Finding]:
    for region in filter(is_graph, resolution.regions):
        for block in paced(region.blocks):
            if (label := block.syntax.label) and not label.is_malformed:
                message = "a graph is one block with no label, found `{found}`"
                yield Finding("graph-shape", block, label.name, message)
        edges = _edges(region)
        for members in cycles(edges):
            first = min(members, key=lambda op: op.offset)
            user, index, register = next(u for to, u in edges[first].items() if to in members)
            message = "`{found}` depends on the op that uses it here, which makes a cycle"
            related = definition_of(register)
            yield Finding("graph-cycle", user, user.syntax.uses[index].token, message, related)


def _edges(region: Region) -> _Edges:
    edges: _Edges = {op: {} for block in region.blocks for op in block.ops}
    for op, used in edges.items():
        pause()
        for user in (op, *ops_in(op.regions)) if op.syntax.style != "invalid" else ():
            for index, register in enumerate(user.uses):
                if register and register.index >= 0 and register.name not in region.duplicates:
                    owner = register.owner
                    if isinstance(owner, Op) and owner in edges:
                        used.setdefault(owner, (user, index, register))
    return edges
