"""Spells attributes: in a dictionary, and where a format names them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from mie_lsp.ir.attributes import (
    ArrayAttribute,
    Attribute,
    EnumAttribute,
    FlagAttribute,
    MessageAttribute,
    StringAttribute,
    SymbolAttribute,
)
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.types import BIT, DEFAULT_INTEGER
from mie_lsp.syntax import tokens as kinds

_is_name = re.compile(r"[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*", re.ASCII).fullmatch


def dictionary(attributes: Mapping[str, Attribute]) -> str:
    entries = (f"{_key(name)} = {value}" for name, value in attributes.items())
    return f"{{{', '.join(entries)}}}"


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
