"""What the ops around a place were meant to be, even while they are broken.

The checks take a broken op for an unknown one. But someone who types in a function whose `}` is
still missing wants the help that the finished function would give.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mie_lsp.analysis.flows import flows_into
from mie_lsp.analysis.placement import enclosing_function
from mie_lsp.asm.lowering import stand_in
from mie_lsp.asm.type_rules import typing_with
from mie_lsp.base.text import Edit, Position, Span, apply_edits
from mie_lsp.ir.definitions import ALL_RESULTS, RETURN, OpDefinition
from mie_lsp.ir.nodes import Op, Region, Statement
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.walk import regions_around
from mie_lsp.syntax import tokens as kinds


def as_intended(region: Region) -> Region:
    """An empty stand-in for the region, inside sound ops, to ask `analysis.placement` about."""
    inner = Region(None, 0, 0)
    for each in reversed(list(regions_around(region))):
        if each.op:
            holder = _intended_op(each.op)
            holder.region = inner
            inner = Region(holder, 0, 0)
    return inner


def intended_traits(op: Statement) -> frozenset[str]:
    return op.intended.traits if op.intended else frozenset()


def owed_types(definition: OpDefinition, region: Region) -> Sequence[Type] | None:
    """The types that a return or a yield in the region must give, if those are declared."""
    if RETURN in definition.traits:
        function = enclosing_function(region)
        signature = function.signature if function else None
        return signature.part("results") if signature else None
    flows = flows_into(definition, region.op)
    # A stand-in does not tell which of the parent's regions it is.
    if region.op is None or len(flows) != 1:
        return None
    flow, operands = flows[0], [part.name for part in definition.with_role("operand")]
    before = (UNKNOWN,) * operands.index(flow.operand) if flow.operand else ()
    if ALL_RESULTS in flow.destinations:
        return (*before, *region.op.result_types)
    syntax = region.op.syntax
    entries = typing_with(region.op, (UNKNOWN,) * len(syntax.uses)).entries
    for written, declared in zip(syntax.regions, entries, strict=True):
        if declared is not None and written.part and written.part.name in flow.destinations:
            return (*before, *declared)
    return None


def reread(op: Op, edits: Iterable[Edit] = ()) -> Op:
    """The op's header with all its regions closed, and after edits of its own rows."""
    module = op.region.module
    first = row = op.row
    rows: list[int | None] = []
    for region, (token, _, _) in zip(op.regions, op.syntax.regions, strict=True):
        if token.kind == kinds.REGION:
            rows += range(row, first + region.offset)
            if not region.is_closed:
                rows.append(None)  # It stands for a line with the missing `}`.
            row = first + region.offset + region.height
    rows += range(row, first + op.height)
    source = "".join("}\n" if each is None else f"{module.text.line(each)}\n" for each in rows)
    moved = [
        Edit(Span(*(Position(rows.index(end.row), end.column) for end in span)), text)
        for span, text in edits
    ]
    return module.parser.parse_op(apply_edits(source, moved))


def _intended_op(op: Op) -> Op:
    if op.definition or op.intended is None:
        return stand_in(op)
    whole = reread(op)
    return whole if whole.definition else stand_in(whole, op.intended)
