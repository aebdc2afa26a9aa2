"""Where an op may stand."""

from __future__ import annotations

from mie_lsp.base.spelling import one_of
from mie_lsp.ir.definitions import GRAPH_ONLY, GRAPH_OP, GRAPH_SCOPE, RETURN, OpDefinition
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.ir.walk import regions_around


def is_graph(region: Region) -> bool:
    return region.op is not None and GRAPH_SCOPE in region.op.traits


def is_opaque(region: Region) -> bool:
    """Whether the region is that of an unknown or broken op."""
    return region.op is not None and region.op.definition is None


def enclosing_function(region: Region) -> Op | None:
    """The nearest op around that is a function, or is unknown and so may be one."""
    for each in regions_around(region):
        if each.op and (each.op.is_function or each.op.definition is None):
            return each.op
    return None


def misplacement(definition: OpDefinition, region: Region) -> str | None:
    """Why such an op cannot stand directly in the region, if it cannot."""
    if is_opaque(region):
        return None
    parent, traits = region.op, definition.traits
    if is_graph(region) and traits.isdisjoint((GRAPH_ONLY, GRAPH_OP)):
        rule = "is not allowed in a graph"
    elif GRAPH_ONLY in traits and not is_graph(region):
        rule = "belongs directly in a graph"
    elif definition.parents and not (parent and is_one_of(parent, definition.parents)):
        rule = "belongs directly in " + one_of(f"`{name}`" for name in definition.parents)
    elif RETURN in traits and enclosing_function(region) is None:
        rule = "belongs inside a function"
    else:
        return None
    found = f"in `{parent.syntax.spelling}`" if parent else "at the top level"
    return f"{rule}, found it {found}"


def is_one_of(op: Op, names: tuple[str, ...]) -> bool:
    definition = op.definition
    if definition is None:
        return False
    return definition.name in names or any(alias in names for alias in definition.aliases)
