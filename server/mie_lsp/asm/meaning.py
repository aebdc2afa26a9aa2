"""Answers whether two ops are the same: they are if their meanings are equal."""

from __future__ import annotations

from collections.abc import Hashable

from mie_lsp.asm.meaning_reader import (
    has_integer_operand,
    is_sound,
    meaning_by_parts,
    meaning_by_tokens,
)
from mie_lsp.asm.printer.custom import in_custom_form
from mie_lsp.ir.decoding import without_hints
from mie_lsp.ir.meaning import Meaning, PartItem, RegionItem
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import UNKNOWN


def meaning_of(op: Op) -> Meaning:
    """Its uses must be bound."""
    if op.definition is None or not is_sound(op) or has_integer_operand(op):
        return meaning_by_tokens(op)
    meaning = meaning_by_parts(op)
    if op.syntax.style != "generic":
        return meaning
    if _forms_may_disagree(op, meaning) and (custom := in_custom_form(op)):
        return custom.meaning
    if meaning.attributes.keys() - meaning.parts.keys():
        meaning.attributes = without_hints(dict(meaning.attributes), op.syntax, op.definition)
    return meaning


def _forms_may_disagree(op: Op, generic: Meaning) -> bool:
    """Only the custom form may tell which part is which, or leave an operand's type unknown."""
    items: list[PartItem | RegionItem] = [*generic.operands, *generic.successors, *generic.regions]
    if any(item.part is None for item in items):
        return True
    return any(register is None or register.type is UNKNOWN for register in op.uses)


def spelling_key(op: Op) -> Hashable:
    """Ops with no regions and equal keys have equal meanings. It is far quicker than a meaning."""
    syntax = op.syntax
    return (
        syntax.key,
        *[lexeme for lexeme in syntax.lexemes if lexeme[0] not in "%^;"],
        *[register.type if register else None for register in op.uses],
    )
