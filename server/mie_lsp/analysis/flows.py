"""Where a terminator's operands go: to its parent's results, or to a region's parameters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.analysis.placement import is_one_of
from mie_lsp.asm.parsed_op import share_out
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.ir.definitions import ALL_RESULTS, Flow, OpDefinition, PartDefinition
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.ir.types import Type


class Destination(NamedTuple):
    description: str
    """As in "the results"."""
    types: Sequence[Type]
    region: Region | None = None


def flows_into(definition: OpDefinition, parent: Op | None) -> list[Flow]:
    """From any of its regions."""
    return [flow for flow in definition.flows if parent and is_one_of(parent, (flow.parent,))]


def part_of(region: Region) -> PartDefinition | None:
    assert region.op
    return region.op.region_parts[region.op.regions.index(region)]


def destinations(flow: Flow, parent: Op) -> Iterator[Destination]:
    """Those whose types are known. A parent that was replaced may lack some."""
    definition, typing = parent.definition, typing_of(parent)
    assert definition
    for name in flow.destinations:
        part = definition.parts.get(name)
        if name == ALL_RESULTS:
            yield Destination("the results", typing.results)
        elif part and part.role == "result":
            counts = parent.syntax.stated_results
            owners = [p for p in definition.with_role("result") for _ in counts[p.name]]
            yield Destination(f"the result `{name}`", _own(part, owners, typing.results))
        elif part:
            regions = zip(parent.regions, parent.syntax.regions, typing.entries, strict=True)
            for region, written, declared in regions:
                if written.part and (found := _in_region(part, written.part, region, declared)):
                    yield found


def _in_region(
    part: PartDefinition, holder: PartDefinition, region: Region, declared: Sequence[Type] | None
) -> Destination | None:
    if not region.blocks or not (part is holder or part in holder.parameters):
        return None
    entry = region.blocks[0]
    label = entry.syntax.label
    if label.is_malformed if label else entry.ops[0].syntax.style == "invalid":
        return None
    types: Sequence[Type] = [register.type for register in region.parameters]
    # A label that departs from what the op declares has its own error.
    if declared is not None and label:
        assert region.op
        types = declared if types or region.op.syntax.style == "generic" else types
    if part is holder:
        return Destination(f"the parameters of the region `{part.name}`", types, region)
    if (shares := share_out(len(types), holder.parameters)) is None:
        return None
    owners = [p for p, share in zip(holder.parameters, shares, strict=True) for _ in range(share)]
    return Destination(f"the parameter `{part.name}`", _own(part, owners, types), region)


def _own(
    part: PartDefinition, owners: Sequence[PartDefinition], types: Sequence[Type]
) -> list[Type]:
    return [type_ for owner, type_ in zip(owners, types, strict=True) if owner is part]
