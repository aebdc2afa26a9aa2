"""What the ops around a place were meant to be, even while they are broken.

The checks take a broken op for an unknown one. But someone who types in a function whose `}` is
still missing wants the help that the finished function would give.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mie_lsp.analysis.placement import enclosing_function, is_one_of
from mie_lsp.asm.context import forms_of
from mie_lsp.base.text import Edit, Position, Span, apply_edits
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.definitions import RETURN, OpDefinition
from mie_lsp.ir.nodes import Module, Op, Region
from mie_lsp.ir.syntax_nodes import StatementTemplate
from mie_lsp.ir.types import Type
from mie_lsp.ir.walk import regions_around
from mie_lsp.syntax import tokens as kinds


def as_intended(module: Module, registry: Registry, region: Region) -> Region:
    """An empty stand-in for the region, inside sound ops, to ask `analysis.placement` about."""
    stand_in = Region(None, 0, 0)
    for each in reversed(list(regions_around(region))):
        if each.op:
            holder = Op(_intended_op(module, registry, each.op), [], 0)
            holder.region = stand_in
            stand_in = Region(holder, 0, 0)
    return stand_in


def intended_traits(op: Op) -> frozenset[str]:
    return op.form.intended.traits if op.form.intended else frozenset()


def owed_types(definition: OpDefinition, region: Region) -> Sequence[Type] | None:
    """The types that a return or a yield in the region must give, if those are declared."""
    if RETURN in definition.traits:
        function = enclosing_function(region)
        signature = function.form.signature if function else None
        return signature.part("results") if signature else None
    if region.op and is_one_of(region.op, definition.yields_to):
        return region.op.form.result_types
    return None


def reread(
    module: Module, registry: Registry, op: Op, edits: Iterable[Edit] = ()
) -> StatementTemplate:
    """The op's form with all its regions closed, and after edits of its own rows."""
    first = row = op.row
    rows: list[int | None] = []
    for region, (token, _, _) in zip(op.regions, op.written.regions, strict=True):
        if token.kind == kinds.REGION:
            rows += [*range(row, first + region.offset), *[None] * (not region.is_closed)]
            row = first + region.offset + region.height
    rows += range(row, first + op.height)
    source = "".join("}\n" if each is None else f"{module.text.line(each)}\n" for each in rows)
    moved = [
        Edit(Span(*(Position(rows.index(end.row), end.column) for end in span)), text)
        for span, text in edits
    ]
    return forms_of(registry).read(apply_edits(source, moved))[0]


def _intended_op(module: Module, registry: Registry, op: Op) -> StatementTemplate:
    if op.form.definition or op.form.intended is None:
        return op.form
    form = reread(module, registry, op)
    intended = op.form.intended
    return form if form.definition else replace(form, definition=intended, traits=intended.traits)
