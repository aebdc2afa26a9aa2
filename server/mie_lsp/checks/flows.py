"""A terminator's operands against the results and the parameters that they flow to."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.flows import destinations, flowing_uses, flows_into, part_of
from mie_lsp.analysis.resolver import Resolution
from mie_lsp.asm.type_rules import effective_types
from mie_lsp.base.spelling import one_of
from mie_lsp.checks.finding import Finding, label_of, name_of
from mie_lsp.checks.signatures import own_operand_types
from mie_lsp.ir import types
from mie_lsp.ir.definitions import RETURN, Flow
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import Type


def check(resolution: Resolution) -> Iterator[Finding]:
    for op in resolution.each_nontrivial_op():
        definition = op.definition
        if definition and definition.flows and RETURN not in definition.traits:
            parent = op.parent
            if parent and (finding := _first_mistake(op, parent, flows_into(definition, parent))):
                yield finding


def _first_mistake(op: Op, parent: Op, flows: list[Flow]) -> Finding | None:
    if any(flow.region for flow in flows):
        part = part_of(op.region)
        own = [flow for flow in flows if flow.region in (None, part and part.name)]
        if part and not own:
            regions = one_of(dict.fromkeys(f"`{flow.region}`" for flow in flows))
            place = f"the region {regions} of `{parent.syntax.spelling}`"
            message = f"`{op.syntax.spelling}` belongs in {place}, found it in `{part.name}`"
            return Finding.at_name("misplaced-op", op, message)
        flows = own
    for flow in flows:
        given = _given(op, flow)
        for description, wanted, _, region in destinations(flow, parent):
            if given is None or types.matches(given, tuple(wanted)):
                continue
            expected, found = types.type_list(wanted), types.type_list(given)
            subject = f"{description} of `{parent.syntax.spelling}`"
            message = f"expected `{expected}`, {subject}, found `{found}`"
            note = f"{'takes' if region else 'gives'} `{expected}`"
            has_label = region and region.blocks[0].syntax.label
            related = label_of(region.blocks[0], note) if region and has_label else None
            return Finding.at_name(
                "signature-mismatch", op, message, related or name_of(parent, note)
            )
    return None


def _given(op: Op, flow: Flow) -> tuple[Type, ...] | None:
    """None if the generic form does not tell which operands flow."""
    if flow.operand is None:
        return own_operand_types(op)
    indices, every = flowing_uses(op, flow), effective_types(op)
    return None if indices is None else tuple(every[index] for index in indices)
