"""What a known op holds, in terms that do not depend on the form that it is written in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mie_lsp.asm.type_rules import effective_types, typing_of
from mie_lsp.ir.attributes import (
    ArrayAttribute,
    Attribute,
    EnumAttribute,
    FlagAttribute,
    MessageAttribute,
    StringAttribute,
    SymbolAttribute,
    TypeAttribute,
)
from mie_lsp.ir.decoding import written_attributes
from mie_lsp.ir.definitions import SYMBOL_NAME, OpDefinition, PartDefinition
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.selectors import Selector
from mie_lsp.ir.types import BIT, DEFAULT_INTEGER, UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds


class Item(NamedTuple):
    """An operand, a result or a parameter; or a successor, with its arguments."""

    name: str
    type: Type = UNKNOWN
    part: PartDefinition | None = None
    """None where the generic form does not tell."""
    arguments: tuple[Item, ...] = ()


class Body(NamedTuple):
    """A region, and the registers that it starts with."""

    part: PartDefinition | None
    parameters: tuple[Item, ...]
    is_inline: bool = False
    """Whether it is written `{}`."""


class Value(NamedTuple):
    """An attribute's value."""

    generic: str
    """The one spelling that this value has in a dictionary."""
    custom: tuple[str, ...] = ()
    """How a format spells each item. Empty if it cannot."""
    type: Type | None = None
    selector: Selector | None = None


@dataclass(frozen=True)
class Contents:
    definition: OpDefinition
    operands: Sequence[Item]
    """Without the arguments of successors."""
    results: Sequence[Item]
    successors: Sequence[Item]
    bodies: Sequence[Body]
    """With the parameters of the op's header only."""
    attributes: dict[str, Value]
    """The symbol first, then those of the definition in its order, then the rest."""


def contents_of(op: Op) -> Contents:
    """It reads only the op's own text and uses, so the op need not be in a region."""
    syntax, typing = op.syntax, typing_of(op)
    definition = op.definition
    assert definition
    uses = [
        Item(syntax.text_of(operand.token), type_, operand.part)
        for operand, type_ in zip(syntax.uses, effective_types(op), strict=True)
    ]
    passed = {index for successor in syntax.successors for index in successor.arguments}
    stated = [
        (part, type_)
        for part in definition.with_role("result")
        for type_ in syntax.stated_results.get(part.name, ())
    ]
    return Contents(
        definition,
        operands=[item for index, item in enumerate(uses) if index not in passed],
        results=[
            Item("", (written or found) if found is UNKNOWN else found, part)
            for (part, written), found in zip(stated, typing.results, strict=True)
        ],
        successors=[
            Item(
                syntax.text_of(each.token),
                UNKNOWN,
                each.part,
                tuple(uses[i] for i in each.arguments),
            )
            for each in syntax.successors
        ],
        bodies=[
            Body(
                region.part,
                tuple(
                    Item(syntax.text_of(parameter.token), type_, parameter.part)
                    for parameter, type_ in zip(region.parameters, types, strict=True)
                ),
                region.token.kind == kinds.EMPTY_REGION,
            )
            for region, types in zip(syntax.regions, typing.parameters, strict=True)
        ],
        attributes=_values(op, definition),
    )


def _values(op: Op, definition: OpDefinition) -> dict[str, Value]:
    syntax = op.syntax
    decoded = written_attributes(syntax, definition)
    values = {}
    for part in sorted(definition.with_role("attribute"), key=lambda p: p.name != SYMBOL_NAME):
        if attribute := decoded.pop(part.name, None):
            values[part.name] = value_of(attribute, part)
    for name, attribute in decoded.items():
        key = syntax.attributes[name].key
        values[syntax.text_of(key) if key else name] = value_of(attribute, None)
    return values


def value_of(attribute: Attribute, part: PartDefinition | None) -> Value:
    is_list = part is not None and part.is_variadic
    items = attribute.value if is_list and isinstance(attribute, ArrayAttribute) else (attribute,)
    custom = [text for item in items if part and (text := _in_format(item, part))]
    return Value(
        str(attribute),
        tuple(custom) if len(custom) == len(items) else (),
        attribute.value if isinstance(attribute, TypeAttribute) else None,
        attribute.value if isinstance(attribute, MessageAttribute) else None,
    )


def _in_format(item: Attribute, part: PartDefinition) -> str | None:
    """None if a format cannot spell it. An enum's or a flag's word stands for one type only."""
    match part.kind, item:
        case "flag", FlagAttribute():
            return part.name if item.type is BIT else None
        case "enum", EnumAttribute():
            return item.value if item.type is DEFAULT_INTEGER else None
        case "symbol" | "name", SymbolAttribute():
            return item.value
        case "symbol-name", StringAttribute():
            return f"@{item.value}" if kinds.is_symbol(f"@{item.value}") else None
        case "word" | "message", StringAttribute() | MessageAttribute():
            return str(item.value) if kinds.is_word(str(item.value)) else None
        case "flag" | "enum" | "symbol" | "name" | "symbol-name" | "word" | "message", _:
            return None
        case "integer" | "float", _:
            return str(item).partition(" : ")[0]
        case "numbers", _:
            # A number of another type keeps it, and so does not read back.
            return re.sub(r" : [if]64\b", "", str(item))
        case "function-type", _:
            return re.sub(r"-> \(\)$", "-> void", str(item))
    return str(item)
