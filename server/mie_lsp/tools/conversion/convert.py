"""Converts ops between custom and generic form.

What is printed is read back, and an op stays as it is unless that gives the same op, with the same
mistakes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from mie_lsp.asm.printer.contents import Body, Contents, Item, Value, contents_of
from mie_lsp.asm.printer.format_fit import Fit, fits
from mie_lsp.asm.printer.hints import naming, parameters_of, sizing, take_hints
from mie_lsp.asm.printer.op_text import custom_text, generic_text, leftovers
from mie_lsp.asm.printer.read_back import has_errors, is_same, is_sound, read_back
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.diagnostics import LEGACY
from mie_lsp.base.text import Edit, apply_edits
from mie_lsp.dialects.registry import Registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.ir.nodes import Module, Op
from mie_lsp.ir.one_line import op_tokens, tokens_between
from mie_lsp.ir.syntax_nodes import StatementTemplate
from mie_lsp.ir.walk import ops_in
from mie_lsp.syntax.expect_comments import expected_of
from mie_lsp.syntax.tokens import INTEGER
from mie_lsp.tools.conversion.edits import edits_for
from mie_lsp.tools.conversion.memo import Printed, Remembering

_MOST_TRIES = 16

Converted = dict[Op, list[Edit]]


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
    converted = convert_ops(module, registry, ops_in(module.chunks), to_generic)
    if any(op.form.has_syntax_error for op in ops_in(module.chunks)):
        converted = keeping_nesting(module, registry, converted)
    return apply_edits(str(module.text), chain.from_iterable(converted.values()))


def convert_ops(
    module: Module, registry: Registry, ops: Iterable[Op], to_generic: bool
) -> Converted:
    """The edits for each op that can be put in that form, and is not in it. Inner ops are left.

    In a text with a syntax error, the result must go through `keeping_nesting`.
    """
    print_op = Remembering(partial(_print, registry, to_generic))
    style = "custom" if to_generic else "generic"
    return {
        op: edits
        for op in ops
        if op.form.style == style
        and (printed := print_op(op))
        and not _would_lose_a_mark(module.text.lines, op)
        and (edits := edits_for(module, op, *printed))
    }


def keeping_nesting(module: Module, registry: Registry, converted: Converted) -> Converted:
    """Where braces do not balance, a line more or fewer may pair them otherwise.

    If so, the ops with regions are left out. It takes an analysis of the whole text to tell.
    """
    flat = {op: edits for op, edits in converted.items() if not op.regions}
    if len(flat) == len(converted):
        return flat
    source = apply_edits(str(module.text), chain.from_iterable(converted.values()))
    return converted if _nesting(analyse(source, registry).module) == _nesting(module) else flat


def _nesting(module: Module) -> list[list[tuple[bool, int]]]:
    return [
        [
            (region.is_closed, sum(len(block.ops) for block in region.blocks))
            for region in op.regions
        ]
        for op in ops_in(module.chunks)
    ]


def _print(registry: Registry, to_generic: bool, op: Op) -> Printed | None:
    definition = op.definition
    if not (definition and is_sound(op.form)) or definition.name[0] in "+*":
        return None
    if _has_malformed_entry(op):
        return None
    name = op.name.lstrip("~*")
    name = name if name in registry.ops else definition.name
    return (_to_generic if to_generic else _to_custom)(registry, op, name)


def _to_generic(registry: Registry, op: Op, name: str) -> Printed | None:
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


def _to_custom(registry: Registry, op: Op, name: str) -> Printed | None:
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
                return Printed(text, labels)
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


def _would_lose_a_mark(lines: list[str], op: Op) -> bool:
    """A legacy spelling goes; and round a region, what a mark is about may move to another line."""
    if not op.regions:
        return LEGACY in expected_of(lines, op.row)
    entries = (region.blocks[0] for region in op.regions if region.blocks)
    rows = {op.row, op.row + op.height - 1, *(entry.row for entry in entries if entry.parameters)}
    rows.update(op.row_of(token) for token, _, _ in op.form.regions)
    return any(expected_of(lines, row) for row in rows)


def _has_malformed_entry(op: Op) -> bool:
    labels = (region.blocks[0].form.label for region in op.regions if region.blocks)
    return any(label and has_errors(label.errors) for label in labels)


def _has_integer_operand(form: StatementTemplate) -> bool:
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
