"""Two attributes that carry through the generic form what only the custom form can say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from mie_lsp.ir.attributes import ArrayAttribute, Attribute, IntegerAttribute, StringAttribute
from mie_lsp.ir.decoding import PARAMETER_NAMES, SEGMENT_SIZES
from mie_lsp.ir.meaning import Meaning, PartItem, RegionItem, part_name
from mie_lsp.ir.types import DEFAULT_INTEGER

_is_register = re.compile(r"%[\w.-]+", re.ASCII).fullmatch


def names_hint(parameters: Sequence[PartItem]) -> dict[str, Attribute]:
    """No attribute if the names are those that the way back gives anyway."""
    names = [item.name for item in parameters]
    if names == _numbered(len(names)):
        return {}
    return {PARAMETER_NAMES: ArrayAttribute(tuple(map(StringAttribute, names)))}


def sizes_hint(sizes: dict[str, int]) -> dict[str, Attribute]:
    numbers = (IntegerAttribute(size, DEFAULT_INTEGER, str(size)) for size in sizes.values())
    return {SEGMENT_SIZES: ArrayAttribute(tuple(numbers))}


def part_sizes(meaning: Meaning) -> dict[str, int]:
    """How many items each optional or variadic part has, of an op in custom form."""
    items: list[PartItem | RegionItem] = [*meaning.operands, *meaning.successors, *meaning.regions]
    items += [item for region in meaning.regions for item in region.parameters]
    found = Counter(map(part_name, items))
    return {name: found[name] for name in _varying_parts(meaning)}


def take_names(attributes: dict[str, Attribute], count: int) -> list[str]:
    """For so many parameters. It removes the hint, but no attribute that only has its name."""
    items = _items(attributes.get(PARAMETER_NAMES))
    strings = [item.value for item in items if isinstance(item, StringAttribute)]
    if items and len(items) == len(strings) == count and all(map(_is_register, strings)):
        del attributes[PARAMETER_NAMES]
        return strings
    return _numbered(count)


def take_sizes(attributes: dict[str, Attribute], meaning: Meaning) -> dict[str, int]:
    """Likewise, for the parts. Nothing without the hint."""
    items, parts = _items(attributes.get(SEGMENT_SIZES)), _varying_parts(meaning)
    sizes = [
        item.value
        for item in items
        if isinstance(item, IntegerAttribute) and item.type is DEFAULT_INTEGER and item.value >= 0
    ]
    if len(parts) > 1 and len(items) == len(sizes) == len(parts):
        del attributes[SEGMENT_SIZES]
        return dict(zip(parts, sizes, strict=True))
    return {}


def _items(attribute: Attribute | None) -> tuple[Attribute, ...]:
    return attribute.value if isinstance(attribute, ArrayAttribute) else ()


def _numbered(count: int) -> list[str]:
    return [f"%{number}" for number in range(count)]


def _varying_parts(meaning: Meaning) -> list[str]:
    parts = meaning.parts.values()
    return [p.name for p in parts if p.role not in ("attribute", "result") and not p.is_fixed]
