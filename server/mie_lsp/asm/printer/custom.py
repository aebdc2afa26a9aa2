"""Prints an op in custom form, by trying the ways through its format."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from mie_lsp.asm.format.fitting import FormatFit, custom_text, fits, leftovers
from mie_lsp.asm.meaning_reader import meaning_by_parts
from mie_lsp.asm.printer.hints import part_sizes, take_names, take_sizes
from mie_lsp.asm.printer.printed import Printed
from mie_lsp.asm.printer.read_back import is_checked_alike, is_same, name_to_convert, read_back
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.ir import types
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.meaning import Meaning, PartItem
from mie_lsp.ir.nodes import Op

_MOST_TRIES = 16


def in_custom_form(op: Op) -> Printed | None:
    """Of an op in generic form. The parameters of an entry block's label move to the header."""
    if (name := name_to_convert(op)) is None:
        return None
    generic = meaning_by_parts(op)
    declared = [each or () for each in typing_of(op).entries]
    pairs = zip(op.regions, declared, strict=True)
    unnamed_count = sum(len(entry_types) for region, entry_types in pairs if not region.blocks)
    attributes = dict(generic.attributes)
    sizes, names = take_sizes(attributes, generic), iter(take_names(attributes, unnamed_count))
    regions, labels = [], list[Sequence[PartItem] | None]()
    for region, item, entry_types in zip(op.regions, generic.regions, declared, strict=True):
        parameters = []
        if not region.blocks:
            parameters = [PartItem(next(names), type_) for type_ in entry_types]
        elif header_lists_parameters(generic, item.part):
            entry = region.blocks[0]
            parameters = [PartItem(each.name, each.type) for each in entry.label_parameters]
            if parameters and entry.predecessors:
                return None
        regions.append(item._replace(parameters=tuple(parameters)))
        labels.append(() if region.blocks and parameters else None)
    meaning = replace(generic, regions=regions, attributes=attributes)
    for fit in best_fits(meaning, sizes):
        text = custom_text(name, meaning, fit)
        reading = read_back(op, meaning, text)
        if (
            reading
            and has_sizes(fit, part_sizes(reading.meaning))
            and header_parameters(reading.meaning) == header_parameters(meaning)
            and is_same(_with_types_left_out(meaning, reading.meaning), reading.meaning)
            and is_checked_alike(op, meaning, reading)
        ):
            return Printed(text, labels, reading.meaning)
    return None


def header_lists_parameters(meaning: Meaning, region: PartDefinition | None) -> bool:
    """Whether the custom form lists those of a region, or else leaves them to the entry's label.

    With None, whether it does for any region.
    """
    assert meaning.definition
    parameters = region.parameters if region else meaning.definition.with_role("parameter")
    return any(part.name in meaning.definition.in_format for part in parameters)


def header_parameters(meaning: Meaning) -> list[list[tuple[str, types.Type]]]:
    return [[(item.name, item.type) for item in region.parameters] for region in meaning.regions]


def best_fits(meaning: Meaning, sizes: Mapping[str, int]) -> Iterator[FormatFit]:
    """Those that leave one of the definition's attributes to a dictionary come last."""
    if meaning.definition is None or meaning.definition.format is None:
        return
    later = []
    for fit in islice(fits(meaning, meaning.definition.format, sizes), _MOST_TRIES):
        if leftovers(meaning, fit).keys().isdisjoint(meaning.parts):
            yield fit
        else:
            later.append(fit)
    yield from sorted(later, key=lambda fit: len(leftovers(meaning, fit)))


def has_sizes(fit: FormatFit, sizes: Mapping[str, int]) -> bool:
    """The parser takes the first reading of a format, which may not be the one that was meant."""
    return all(fit.counts.get(name, 0) == size for name, size in sizes.items())


def _with_types_left_out(printed: Meaning, read: Meaning) -> Meaning:
    """A format need not state an operand's type, which is then its register's, known or not."""
    if len(printed.operands) != len(read.operands):
        return printed
    operands = [
        ours._replace(type=theirs.type) if types.matches(ours.type, theirs.type) else ours
        for ours, theirs in zip(printed.operands, read.operands, strict=True)
    ]
    return replace(printed, operands=operands)
