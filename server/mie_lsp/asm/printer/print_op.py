"""Prints a known op's header in either form."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from mie_lsp.asm.printer.contents import Body, Contents, Item, Value, contents_of
from mie_lsp.asm.printer.format_fit import Fit, fits
from mie_lsp.asm.printer.hints import naming, parameters_of, sizing, take_hints
from mie_lsp.asm.printer.op_text import custom_text, generic_text, leftovers
from mie_lsp.asm.printer.read_back import has_errors, is_ended, is_same, is_sound, read_back
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.nodes import Op, Region

_MOST_TRIES = 16


class Printed(NamedTuple):
    text: str
    """From the op's name on."""
    labels: Sequence[Sequence[Item] | None]
    """Each entry block's new parameters, if they change."""


def print_op(op: Op, to_generic: bool) -> Printed | None:
    """None unless the text reads back as the same op, with the same mistakes."""
    definition = op.definition
    if not (definition and is_sound(op)) or definition.name[0] in "+*":
        return None
    if _has_malformed_entry(op):
        return None
    name = op.syntax.spelling.lstrip("~*")
    name = name if name in definition.aliases else definition.name
    return (_to_generic if to_generic else _to_custom)(op, name)


def region_facts(region: Region) -> Hashable:
    """All that `print_op` takes from a region, but for the names of its entry's parameters."""
    if not region.blocks:
        return None
    entry = region.blocks[0]
    return entry.syntax.key, bool(entry.predecessors), is_ended(region)


def _to_generic(op: Op, name: str) -> Printed | None:
    held = contents_of(op)
    # The generic form has no place for an integer among the operands, outside a message.
    if any(part.takes_integer for part in held.definition.with_role("operand")) and op.literals:
        return None
    bodies, declared = [], list[Item]()
    for region, body in zip(op.regions, held.bodies, strict=True):
        entry = region.blocks[0] if region.blocks else None
        if (
            entry
            and entry.label_parameters
            and body.part
            and _in_header(body.part.parameters, held)
        ):
            return None
        if entry and entry.predecessors and body.parameters:
            return None
        if entry is None and body.part and body.part.terminator == "always":
            declared += body.parameters
            body = body._replace(parameters=())
        bodies.append(body._replace(is_inline=body.is_inline and not body.parameters))
    attributes = {**held.attributes, **naming(declared)}
    printed = replace(held, bodies=bodies, attributes=attributes)
    text = generic_text(name, printed)
    new = read_back(op, text)
    if not (new and is_same(op, printed, new, read := contents_of(new))):
        return None
    if sizes := _sizes_if_needed(held, read):
        text = generic_text(name, replace(printed, attributes={**attributes, **sizes}))
    return Printed(text, [body.parameters or None for body in bodies])


def _sizes_if_needed(custom: Contents, generic: Contents) -> Mapping[str, Value]:
    """An attribute with the count of each part, if the way back would share them out otherwise."""
    sizes, counts = sizing(custom)
    if len(counts) < 2:
        return {}
    pairs = zip(generic.bodies, custom.bodies, strict=True)
    bodies = [Body(body.part, _unassigned(own.parameters)) for body, own in pairs]
    back = next(_fits(replace(generic, bodies=bodies), {}), None)
    is_told = back and all(back.counts.get(name, 0) == count for name, count in counts.items())
    return {} if is_told else sizes


def _to_custom(op: Op, name: str) -> Printed | None:
    entries = typing_of(op).entries
    pairs = zip(op.regions, entries, strict=True)
    declared = sum(len(wanted or ()) for region, wanted in pairs if not region.blocks)
    held, quotas, names = take_hints(contents_of(op), declared)
    takes_parameters = _in_header(held.definition.with_role("parameter"), held)
    bodies, labels = [], list[Sequence[Item] | None]()
    for region, body, wanted in zip(op.regions, held.bodies, entries, strict=True):
        entry = region.blocks[0] if region.blocks else None
        moves = _in_header(body.part.parameters, held) if body.part else takes_parameters
        if entry is None:
            body = body._replace(parameters=parameters_of(wanted or (), names))
        elif moves and entry.label_parameters:
            if entry.predecessors:
                return None
            body = body._replace(
                parameters=tuple(Item(r.name, r.type) for r in entry.label_parameters)
            )
        labels.append(() if entry and body.parameters else None)
        bodies.append(body)
    held = replace(held, bodies=bodies)
    for fit in _fits(held, quotas):
        text = custom_text(name, held, fit)
        if (new := read_back(op, text)) and _is_as_fitted(read := contents_of(new), fit):
            same_parameters = _parameters(read) == _parameters(held)
            if same_parameters and is_same(op, held, new, read):
                return Printed(text, labels)
    return None


def _in_header(parameters: Sequence[PartDefinition], contents: Contents) -> bool:
    """Whether the custom form writes them, or else leaves them to the entry block's label."""
    return any(part.name in contents.definition.in_format for part in parameters)


def _fits(contents: Contents, quotas: Mapping[str, int]) -> Iterator[Fit]:
    """Those that leave one of the definition's attributes to a dictionary come last."""
    if (format_ := contents.definition.format) is None:
        return
    later = []
    for fit in islice(fits(contents, format_, quotas), _MOST_TRIES):
        if leftovers(contents, fit).keys().isdisjoint(contents.definition.parts):
            yield fit
        else:
            later.append(fit)
    yield from sorted(later, key=lambda fit: len(leftovers(contents, fit)))


def _has_malformed_entry(op: Op) -> bool:
    labels = (region.blocks[0].syntax.label for region in op.regions if region.blocks)
    return any(label and has_errors(label.errors) for label in labels)


def _is_as_fitted(read: Contents, fit: Fit) -> bool:
    """The matcher takes the first reading of a format, which may not be the one that was meant."""
    return all(fit.counts.get(name, 0) == count for name, count in sizing(read)[1].items())


def _parameters(contents: Contents) -> list[tuple[Item, ...]]:
    return [_unassigned(body.parameters) for body in contents.bodies]


def _unassigned(items: Sequence[Item]) -> tuple[Item, ...]:
    return tuple(item._replace(part=None) for item in items)
