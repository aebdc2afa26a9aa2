"""Prints an op in generic form."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from mie_lsp.asm.meaning_reader import has_integer_operand, meaning_by_parts
from mie_lsp.asm.printer.attribute_text import dictionary
from mie_lsp.asm.printer.custom import best_fits, has_sizes, header_lists_parameters
from mie_lsp.asm.printer.hints import names_hint, part_sizes, sizes_hint
from mie_lsp.asm.printer.op_text import REGION, spelled_item
from mie_lsp.asm.printer.printed import Printed
from mie_lsp.asm.printer.read_back import is_checked_alike, is_same, name_to_convert, read_back
from mie_lsp.ir import types
from mie_lsp.ir.attributes import IntegerAttribute
from mie_lsp.ir.meaning import Meaning, PartItem, RegionItem
from mie_lsp.ir.nodes import Op


def in_generic_form(op: Op) -> Printed | None:
    """The parameters in the op's header move to the labels of its entry blocks."""
    if (name := name_to_convert(op)) is None or has_integer_operand(op):
        return None
    custom = meaning_by_parts(op)
    regions, labels, declared = [], [], list[PartItem]()
    for region, item in zip(op.regions, custom.regions, strict=True):
        parameters = item.parameters
        if region.blocks:
            entry = region.blocks[0]
            if entry.label_parameters and item.part and header_lists_parameters(custom, item.part):
                return None
            if parameters and entry.predecessors:
                return None
        elif may_be_declaration(item):
            declared += parameters
            parameters = ()
        regions.append(RegionItem(item.part, (), item.is_inline and not parameters))
        labels.append(parameters or None)
    attributes = {**custom.attributes, **names_hint(declared)}
    meaning = replace(custom, regions=regions, attributes=attributes)
    reading = read_back(op, meaning, generic_text(name, meaning))
    if not (reading and is_same(meaning, reading.meaning)):
        return None
    if not is_checked_alike(op, meaning, reading):
        return None
    untyped = _untyped_indices(op, name, meaning)
    if _needs_sizes(custom, reading.meaning):
        attributes.update(sizes_hint(part_sizes(custom)))
    return Printed(generic_text(name, meaning, untyped), labels, reading.meaning)


def _untyped_indices(op: Op, name: str, meaning: Meaning) -> list[str]:
    """Upstream reads no `0 : index`, so the type is left out wherever the op implies it."""
    untyped = []
    for key, value in meaning.attributes.items():
        if isinstance(value, IntegerAttribute) and value.type is types.INDEX:
            reading = read_back(op, meaning, generic_text(name, meaning, [key]))
            if reading and is_same(meaning, reading.meaning):
                untyped.append(key)
    return untyped


def may_be_declaration(region: RegionItem) -> bool:
    """Whether the region, if it is empty, must stay so: a block in it would need a terminator."""
    return region.part is not None and region.part.terminator == "always"


def _needs_sizes(custom: Meaning, generic: Meaning) -> bool:
    """Whether the way back would share the items out among the parts otherwise."""
    sizes = part_sizes(custom)
    if len(sizes) < 2:
        return False
    regions = [
        RegionItem(new.part, tuple(PartItem(item.name, item.type) for item in old.parameters))
        for new, old in zip(generic.regions, custom.regions, strict=True)
    ]
    way_back = next(best_fits(replace(generic, regions=regions), {}), None)
    return way_back is None or not has_sizes(way_back, sizes)


def generic_text(name: str, meaning: Meaning, untyped: Collection[str] = ()) -> str:
    pieces = [f"~{name}({', '.join(item.name for item in meaning.operands)})"]
    if meaning.successors:
        successors = ", ".join(spelled_item(item, ":") for item in meaning.successors)
        pieces.append(f"[ {successors} ]")
    if meaning.regions:
        regions = ", ".join("{}" if region.is_inline else REGION for region in meaning.regions)
        pieces.append(f"({regions})")
    if meaning.attributes:
        pieces.append(dictionary(meaning.attributes, untyped))
    inputs = types.type_list([item.type for item in meaning.operands])
    results = types.result_list([item.type for item in meaning.results])
    return " ".join([*pieces, f": {inputs} -> {results}"])
