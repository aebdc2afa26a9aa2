"""Converts ops between custom and generic form.

What is printed is read back, and an op stays as it is unless that gives the same op, with the same
mistakes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from mie_lsp.analysis.type_rules import typing_of
from mie_lsp.dialects.registry import Registry
from mie_lsp.features.convert_edits import edits_for
from mie_lsp.features.convert_hints import naming, parameters_of, sizing, take_hints
from mie_lsp.features.format_fit import Fit, fits
from mie_lsp.features.one_line import op_tokens, tokens_between
from mie_lsp.features.op_contents import Body, Contents, Item, Value, contents_of
from mie_lsp.features.op_printer import custom_text, generic_text, leftovers
from mie_lsp.features.read_back import has_errors, is_same, is_sound, read_back
from mie_lsp.ir.forms import Form
from mie_lsp.ir.nodes import Module, Op
from mie_lsp.ir.walk import ops_in
from mie_lsp.syntax.tokens import INTEGER
from mie_lsp.text import Edit, apply_edits
from mie_lsp.workspace.analysis import analyse

_MOST_TRIES = 16


def convert(module: Module, registry: Registry, to_generic: bool) -> str:
    """The text with every op converted that can be.

    A generic op gets to generic form by way of its custom form, so that it has one spelling.
    """
    source = _convert_all(module, registry, to_generic=False)
    if not to_generic:
        return source
    if source != str(module.text):
        module = analyse(source, registry).module
    return _convert_all(module, registry, to_generic=True)


def _convert_all(module: Module, registry: Registry, to_generic: bool) -> str:
    def converted(ops: Iterable[Op]) -> str:
        found = (convert_op(module, registry, op, to_generic) for op in ops)
        return apply_edits(str(module.text), (edit for edits in found for edit in edits or ()))

    source = converted(ops_in(module.files))
    # Where braces do not balance, a line more or fewer may pair them otherwise.
    may_pair_otherwise = any(op.form.has_syntax_error for op in ops_in(module.files))
    if may_pair_otherwise and _nesting(analyse(source, registry).module) != _nesting(module):
        return converted(op for op in ops_in(module.files) if not op.regions)
    return source


def _nesting(module: Module) -> list[list[tuple[bool, int]]]:
    return [
        [
            (region.is_closed, sum(len(block.ops) for block in region.blocks))
            for region in op.regions
        ]
        for op in ops_in(module.files)
    ]


def convert_op(module: Module, registry: Registry, op: Op, to_generic: bool) -> list[Edit] | None:
    """None if the op is in that form already, or cannot be put in it. Inner ops are left."""
    form, definition = op.form, op.definition
    if not (definition and is_sound(form)) or definition.name[0] in "+*":
        return None
    if form.style != ("custom" if to_generic else "generic") or _has_malformed_entry(op):
        return None
    name = op.name.lstrip("~*")
    name = name if name in registry.ops else definition.name
    if to_generic:
        return _to_generic(module, registry, op, name)
    return _to_custom(module, registry, op, name)


def _to_generic(module: Module, registry: Registry, op: Op, name: str) -> list[Edit] | None:
    held = contents_of(op)
    if _has_integer_operand(op.form):
        return None
    bodies, declared = [], list[Item]()
    for region, body in zip(op.regions, held.bodies, strict=True):
        entry = region.blocks[0] if region.blocks else None
        if entry and entry.parameters and body.part and body.part.parameters:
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
    new = read_back(op, text, registry)
    if not (new and is_same(op, printed, new, read := contents_of(new))):
        return None
    if sizes := _sizes_if_needed(held, read):
        text = generic_text(name, replace(printed, attributes={**attributes, **sizes}))
    return edits_for(module, op, text, [body.parameters or None for body in bodies])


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


def _to_custom(module: Module, registry: Registry, op: Op, name: str) -> list[Edit] | None:
    entries = typing_of(op).entries
    pairs = zip(op.regions, entries, strict=True)
    declared = sum(len(wanted or ()) for region, wanted in pairs if not region.blocks)
    held, quotas, names = take_hints(contents_of(op), declared)
    takes_parameters = bool(held.definition.with_role("parameter"))
    bodies, labels = [], list[Sequence[Item] | None]()
    for region, body, wanted in zip(op.regions, held.bodies, entries, strict=True):
        entry = region.blocks[0] if region.blocks else None
        moves = bool(body.part.parameters) if body.part else takes_parameters
        if entry is None:
            body = body._replace(parameters=parameters_of(wanted or (), names))
        elif moves and entry.parameters:
            if entry.predecessors:
                return None
            body = body._replace(parameters=tuple(Item(r.name, r.type) for r in entry.parameters))
        labels.append(() if entry and body.parameters else None)
        bodies.append(body)
    held = replace(held, bodies=bodies)
    for fit in _fits(held, quotas):
        text = custom_text(name, held, fit)
        if (new := read_back(op, text, registry)) and _is_as_fitted(read := contents_of(new), fit):
            same_parameters = _parameters(read) == _parameters(held)
            if same_parameters and is_same(op, held, new, read):
                return edits_for(module, op, text, labels)
    return None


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
    labels = (region.blocks[0].form.label for region in op.regions if region.blocks)
    return any(label and has_errors(label.faults) for label in labels)


def _has_integer_operand(form: Form) -> bool:
    """The generic form has no place for one, outside a message."""
    assert form.definition
    if not any(part.takes_integer for part in form.definition.with_role("operand")):
        return False
    spelled = [*form.mentions, *form.attributes.values()]
    covered = {t for each in spelled for t in tokens_between(form, each.first, each.last)}
    return any(token.kind == INTEGER and token not in covered for token in op_tokens(form))


def _is_as_fitted(read: Contents, fit: Fit) -> bool:
    """The matcher takes the first reading of a format, which may not be the one that was meant."""
    return all(fit.counts.get(name, 0) == count for name, count in sizing(read)[1].items())


def _parameters(contents: Contents) -> list[tuple[Item, ...]]:
    return [_unassigned(body.parameters) for body in contents.bodies]


def _unassigned(items: Sequence[Item]) -> tuple[Item, ...]:
    return tuple(item._replace(part=None) for item in items)
