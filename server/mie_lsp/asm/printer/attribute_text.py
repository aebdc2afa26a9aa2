"""Spells attributes: in a dictionary, and where a format names them."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from mie_lsp.ir.attributes import (
    ArrayAttribute,
    Attribute,
    EnumAttribute,
    FlagAttribute,
    FloatAttribute,
    IntegerAttribute,
    MessageAttribute,
    StringAttribute,
    SymbolAttribute,
)
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.types import BIT, DEFAULT_INTEGER
from mie_lsp.syntax import tokens as kinds

_is_name = re.compile(r"[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*", re.ASCII).fullmatch
_without_point = re.compile(r"(-?[0-9]+)((?:[eE][-+]?[0-9]+)?)").fullmatch


def dictionary(attributes: Mapping[str, Attribute], untyped: Collection[str] = ()) -> str:
    """`untyped` names the integers that are written without their type."""
    entries = []
    for name, value in attributes.items():
        if name in untyped and isinstance(value, IntegerAttribute):
            entries.append(f"{_key(name)} = {value.text}")
        else:
            entries.append(f"{_key(name)} = {_in_dictionary(value)}")
    return f"{{{', '.join(entries)}}}"


def _in_dictionary(attribute: Attribute) -> str:
    if isinstance(attribute, FloatAttribute):
        return f"{with_point(attribute.text)} : {attribute.type}"
    if isinstance(attribute, ArrayAttribute):
        return f"[{', '.join(map(_in_dictionary, attribute.value))}]"
    return str(attribute)


def with_point(number: str) -> str:
    """Upstream prints a whole float with no point, but does not read it so."""
    found = _without_point(number)
    return f"{found[1]}.0{found[2]}" if found else number


def _key(name: str) -> str:
    return name if _is_name(name) and name not in kinds.NUMBER_WORDS else f'"{name}"'


def in_format(attribute: Attribute, part: PartDefinition | None) -> tuple[str, ...]:
    """How a format spells each item of an attribute. Empty if it cannot."""
    if part is None or part.role != "attribute":
        return ()
    items: tuple[Attribute, ...] = (attribute,)
    if part.is_variadic and isinstance(attribute, ArrayAttribute):
        items = attribute.value
    texts = [text for item in items if (text := _item_in_format(item, part))]
    return tuple(texts) if len(texts) == len(items) else ()


def _item_in_format(item: Attribute, part: PartDefinition) -> str | None:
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
