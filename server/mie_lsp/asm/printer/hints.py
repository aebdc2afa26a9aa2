"""Two attributes that carry through the generic form what only the custom form can say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from mie_lsp.asm.printer.contents import Contents, Item, Value
from mie_lsp.ir.decoding import PARAMETER_NAMES, SEGMENT_SIZES
from mie_lsp.ir.definitions import OpDefinition
from mie_lsp.ir.types import Type

_are_names = re.compile(r'\["%[\w.-]+"(?:, "%[\w.-]+")*\]', re.ASCII).fullmatch
_are_sizes = re.compile(r"\[[0-9]{1,9} : i64(?:, [0-9]{1,9} : i64)*\]").fullmatch


def naming(parameters: Sequence[Item]) -> dict[str, Value]:
    """No attribute if the names are those that the way back gives anyway."""
    names = [item.name for item in parameters]
    if all(name == default for name, default in zip(names, _numbered(), strict=False)):
        return {}
    listed = ", ".join(f'"{name}"' for name in names)
    return {PARAMETER_NAMES: Value(f"[{listed}]")}


def sizing(contents: Contents) -> tuple[dict[str, Value], dict[str, int]]:
    """The attribute for an op in custom form, and the counts that it holds."""
    parameters = [item for body in contents.bodies for item in body.parameters]
    items = [*contents.operands, *contents.successors, *parameters]
    parts = [*(item.part for item in items), *(body.part for body in contents.bodies)]
    found = Counter(part.name for part in parts if part)
    counts = {name: found[name] for name in _open_parts(contents.definition)}
    listed = ", ".join(f"{size} : i64" for size in counts.values())
    return {SEGMENT_SIZES: Value(f"[{listed}]")}, counts


def take_hints(contents: Contents, declared: int) -> tuple[Contents, dict[str, int], Iterator[str]]:
    """The op without its hints, the counts of its parts, and names for `declared` parameters.

    An attribute that only has a hint's name is left in.
    """
    attributes, parts = dict(contents.attributes), _open_parts(contents.definition)
    quotas, names = {}, _numbered()
    if (value := attributes.get(SEGMENT_SIZES)) and _are_sizes(value.generic):
        sizes = re.findall(r"([0-9]+) :", value.generic)
        if len(sizes) == len(parts) > 1:
            quotas = dict(zip(parts, map(int, sizes), strict=True))
            del attributes[SEGMENT_SIZES]
    if (value := attributes.get(PARAMETER_NAMES)) and _are_names(value.generic):
        listed = re.findall(r'"(%.*?)"', value.generic)
        if len(listed) == declared:
            names = iter(listed)
            del attributes[PARAMETER_NAMES]
    return replace(contents, attributes=attributes), quotas, names


def parameters_of(types: Sequence[Type], names: Iterator[str]) -> tuple[Item, ...]:
    return tuple(Item(next(names), type_) for type_ in types)


def _numbered() -> Iterator[str]:
    return (f"%{number}" for number in count())


def _open_parts(definition: OpDefinition) -> list[str]:
    parts = definition.parts.values()
    return [p.name for p in parts if p.role not in ("attribute", "result") and not p.is_fixed]
