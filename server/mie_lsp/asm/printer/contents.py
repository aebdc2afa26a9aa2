"""What a known op holds, in terms that do not depend on the form that it is written in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mie_lsp.asm.attribute_parser import DEFAULT_INTEGER
from mie_lsp.asm.type_rules import effective_types, typing_of
from mie_lsp.ir.definitions import SYMBOL_NAME, OpDefinition, PartDefinition
from mie_lsp.ir.literals import integer_value
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.one_line import one_line, tokens_between
from mie_lsp.ir.selectors import Selector, parse_selector
from mie_lsp.ir.syntax_nodes import AttributeSyntax
from mie_lsp.ir.types import UNKNOWN, Type, integer
from mie_lsp.syntax import tokens as kinds

_BIT = integer(1)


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
    """It reads only the op's own form, values and operands, so the op need not be in a region."""
    template, typing = op.form, typing_of(op)
    definition = template.definition
    assert definition
    uses = [
        Item(op.text_of(operand.token), type_, operand.part)
        for operand, type_ in zip(template.operands, effective_types(op), strict=True)
    ]
    passed = {index for successor in template.successors for index in successor.arguments}
    stated = [
        (part, type_)
        for part in definition.with_role("result")
        for type_ in template.stated_results.get(part.name, ())
    ]
    return Contents(
        definition,
        operands=[item for index, item in enumerate(uses) if index not in passed],
        results=[
            Item("", (written or found) if found is UNKNOWN else found, part)
            for (part, written), found in zip(stated, typing.results, strict=True)
        ],
        successors=[
            Item(op.text_of(each.token), UNKNOWN, each.part, tuple(uses[i] for i in each.arguments))
            for each in template.successors
        ],
        bodies=[
            Body(
                region.part,
                tuple(
                    Item(op.text_of(parameter.token), type_, parameter.part)
                    for parameter, type_ in zip(region.parameters, types, strict=True)
                ),
                region.token.kind == kinds.EMPTY_REGION,
            )
            for region, types in zip(template.regions, typing.parameters, strict=True)
        ],
        attributes=_values(op, definition),
    )


def _values(op: Op, definition: OpDefinition) -> dict[str, Value]:
    written = op.form.attributes
    values: dict[str, Value | None] = {}
    for part in sorted(definition.with_role("attribute"), key=lambda p: p.name != SYMBOL_NAME):
        if attribute := written.get(part.name):
            values[part.name] = (_items if part.is_variadic else _value)(op, attribute, part)
    for name, attribute in written.items():
        if name not in values:
            values[op.text_of(attribute.key) if attribute.key else name] = _plain(op, attribute)
    return {name: value for name, value in values.items() if value}


def _items(op: Op, attribute: AttributeSyntax, part: PartDefinition) -> Value | None:
    items = [_value(op, item, part) or _plain(op, item) for item in attribute.items]
    custom = tuple(text for item in items for text in item.custom)
    generic = f"[{', '.join(item.generic for item in items)}]"
    return Value(generic, custom if len(custom) == len(items) else ()) if items else None


def _value(op: Op, attribute: AttributeSyntax, part: PartDefinition) -> Value | None:
    """None for a flag that is off."""
    text = op.text_of(attribute.token)
    bare = text[1:-1] if attribute.kind == "string" else text
    # A format's word stands for a number of one type, so it cannot spell one of another.
    is_usual = attribute.type in (None, DEFAULT_INTEGER)
    match part.kind:
        case "flag" if (is_usual or attribute.type is _BIT) and integer_value(text) in (None, 0, 1):
            return None if integer_value(text) == 0 else Value("1 : i1", (part.name,))
        case "flag":
            pass
        case "enum" if not is_usual:
            pass
        case "enum":
            index = part.values.index(text) if text in part.values else integer_value(text)
            if index is not None and 0 <= index < len(part.values):
                return Value(f"{index} : i64", (part.values[index],))
        case "symbol" | "name" | "symbol-name":
            name = op.symbol_name(attribute.token)
            if kinds.is_symbol(name):
                return Value(f'"{name[1:]}"' if part.kind == "symbol-name" else name, (name,))
        case "word" | "message":
            if attribute.kind == "message":
                tokens = tokens_between(op.form, attribute.first, attribute.last)
                bare = " ".join(op.text_of(t) for t in tokens if t.kind not in kinds.REGISTERS)
            selector = parse_selector(bare) if part.kind == "message" else None
            spelled = str(selector or bare)
            custom = (spelled,) if kinds.is_word(spelled) else ()
            return Value(f'"{spelled}"', custom, None, selector)
        case "integer" | "float":
            return _plain(op, attribute)._replace(custom=(text,))
        case "function-type":
            plain = _plain(op, attribute)
            return plain._replace(custom=(re.sub(r"-> \(\)$", "-> void", plain.generic),))
        case _:
            plain = _plain(op, attribute)
            return plain._replace(custom=(plain.generic,))
    return _plain(op, attribute)


def _plain(op: Op, attribute: AttributeSyntax) -> Value:
    match attribute.kind:
        case "integer" | "float":
            return Value(f"{op.text_of(attribute.token)} : {attribute.type}")
        case "string" | "symbol":
            return Value(op.text_of(attribute.token))
        case "type":
            return Value(str(attribute.type), type=attribute.type)
        case "array":
            return Value(f"[{', '.join(_plain(op, item).generic for item in attribute.items)}]")
    return Value(one_line(op, tokens_between(op.form, attribute.first, attribute.last)))
