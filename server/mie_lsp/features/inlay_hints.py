"""Inlay hints: the types of new registers, where their line does not state them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import Position, Span
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
from mie_lsp.ir.nodes import Module, Op, Register
from mie_lsp.ir.syntax import Syntax
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.walk import statements_between

_LONGEST_TYPE = 60


class Hint(NamedTuple):
    position: Position
    text: str


def inlay_hints(module: Module, span: Span) -> list[Hint]:
    hints = [
        Hint(end, f": {shortened(register.type.text, _LONGEST_TYPE)}")
        for op in statements_between(module, span.start.row, span.end.row)
        if isinstance(op, Op) and op.definition
        for register in _unstated(op, op.definition)
        if register.type is not UNKNOWN and span.touches(end := register.span.end)
    ]
    return sorted(hints)


def _unstated(op: Op, definition: OpDefinition) -> Iterator[Register]:
    syntax = op.syntax
    results = (
        (part, stated)
        for part in definition.with_role("result")
        for stated in syntax.stated_results.get(part.name, ())
    )
    for register, (part, stated) in zip(op.results, results, strict=False):
        if stated in (None, UNKNOWN) and not _is_stated_by_reference(syntax, part, register.type):
            yield register
    for region, written in zip(op.regions, syntax.regions, strict=True):
        for register, parameter in zip(region.header_parameters, written.parameters, strict=False):
            if parameter.stated in (None, UNKNOWN) and not _is_in_signature(syntax, parameter.part):
                yield register


def _is_stated_by_reference(syntax: Syntax, part: PartDefinition, type_: Type) -> bool:
    """The type in `arith.addi %a, %b : i32` is the result's too, as is that in `i32.constant`."""
    reference = part.constraint.reference
    if reference is None or reference.part is not None:
        return False
    is_prefix = syntax.name is not None and syntax.name.text.startswith(f"{type_}.")
    return is_prefix or any(isinstance(m, TypeSyntax) and m.type is type_ for m in syntax.mentions)


def _is_in_signature(syntax: Syntax, part: PartDefinition | None) -> bool:
    """Whether a parameter's type is an input of a function type that the line spells out."""
    reference = part.constraint.reference if part else None
    source = syntax.attributes.get(reference.source) if reference and reference.part else None
    return source is not None and source.first is not syntax.name
