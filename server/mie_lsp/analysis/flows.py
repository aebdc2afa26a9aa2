"""Where operands go by a dialect's flows: to an op's results, or to a region's parameters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from mie_lsp.analysis.placement import is_one_of
from mie_lsp.asm.parsed_op import share_out
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.ir.definitions import ALL_RESULTS, Flow, OpDefinition, PartDefinition
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.types import Type

_Item = TypeVar("_Item")


class Destination(NamedTuple):
    description: str
    """As in "the results"."""
    types: Sequence[Type]
    registers: Sequence[Register]
    """One for each type; or none, if the text does not name them all."""
    region: Region | None = None


def flows_into(definition: OpDefinition, parent: Op | None) -> list[Flow]:
    """From any of its regions."""
    return [flow for flow in definition.flows if parent and is_one_of(parent, (flow.parent,))]


def flows_from(op: Op) -> Iterator[tuple[Flow, Op]]:
    """The flows of its operands where it stands, each with the op that holds the destinations."""
    if op.definition is None:
        return
    for flow in op.definition.operand_flows:
        yield flow, op
    for flow in flows_into(op.definition, op.parent):
        assert op.parent
        part = part_of(op.region)
        if flow.region in (None, part and part.name):
            yield flow, op.parent


def flowing_uses(op: Op, flow: Flow) -> list[int] | None:
    """Indices into its `uses`. None if the generic form does not tell which operands flow."""
    passed = {index for successor in op.successors for index in successor.use_indices}
    own = [(index, use) for index, use in enumerate(op.syntax.uses) if index not in passed]
    if flow.operand is None:
        return [index for index, _ in own]
    if not all(use.part for _, use in own):
        return None
    return [index for index, use in own if use.part and use.part.name == flow.operand]


def part_of(region: Region) -> PartDefinition | None:
    assert region.op
    return region.op.region_parts[region.op.regions.index(region)]


def destinations(flow: Flow, parent: Op) -> Iterator[Destination]:
    """Those whose types are known. A parent that was replaced may lack some."""
    definition, typing = parent.definition, typing_of(parent)
    assert definition
    results = _named(parent.results, typing.results)
    for name in flow.destinations:
        part = definition.parts.get(name)
        if name == ALL_RESULTS:
            yield Destination("the results", typing.results, results)
        elif part and part.role == "result":
            counts = parent.syntax.stated_results
            owners = [p for p in definition.with_role("result") for _ in counts[p.name]]
            types = _own(part, owners, typing.results)
            yield Destination(f"the result `{name}`", types, _own(part, owners, results))
        elif part:
            regions = zip(parent.regions, parent.region_parts, typing.entries, strict=True)
            for region, holder, declared in regions:
                if holder and (found := _in_region(part, holder, region, declared)):
                    yield found


def _in_region(
    part: PartDefinition, holder: PartDefinition, region: Region, declared: Sequence[Type] | None
) -> Destination | None:
    if not region.blocks or not any(part is each for each in (holder, *holder.parameters)):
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
    registers = _named(region.parameters, types)
    if part is holder:
        return Destination(f"the parameters of the region `{part.name}`", types, registers, region)
    if (shares := share_out(len(types), holder.parameters)) is None:
        return None
    owners = [p for p, share in zip(holder.parameters, shares, strict=True) for _ in range(share)]
    own_types, own_registers = _own(part, owners, types), _own(part, owners, registers)
    return Destination(f"the parameter `{part.name}`", own_types, own_registers, region)


def _named(registers: Sequence[Register], types: Sequence[Type]) -> Sequence[Register]:
    return registers if len(registers) == len(types) else ()


def _own(
    part: PartDefinition, owners: Sequence[PartDefinition], items: Sequence[_Item]
) -> list[_Item]:
    return [item for index, item in enumerate(items) if owners[index] is part]
