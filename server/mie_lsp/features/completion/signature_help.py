"""Signature help: the form of the op that is being typed, and the cursor's place in it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from mie_lsp.asm.cursor import A_REGION
from mie_lsp.asm.format.directive import Directive, Format, Slot, directives_in
from mie_lsp.asm.format.prediction import Expected, Prediction
from mie_lsp.asm.format.usage import generic_format, spell
from mie_lsp.base.text import Position
from mie_lsp.dialects.registry import Registry
from mie_lsp.features.completion.expected import BY_SIGIL, expected_in
from mie_lsp.features.completion.expected_types import known_types
from mie_lsp.features.completion.typed import Typed, open_bracket, typed_at
from mie_lsp.ir.nodes import Module
from mie_lsp.views.explain import describe
from mie_lsp.views.markup import Bullets, CodeBlock, Paragraph, Section


class Parameter(NamedTuple):
    start: int
    end: int
    docs: list[Section]


class Signature(NamedTuple):
    label: str
    docs: list[Section]
    parameters: list[Parameter]
    active: int | None


def signature_help(module: Module, registry: Registry, position: Position) -> Signature | None:
    typed = typed_at(module, registry, position)
    if typed is None or typed.stage != "body" or typed.header is None:
        return None
    header = typed.header
    definition, name = header.named.definition, header.name.text
    if definition is None:
        return None
    format_ = header.named.format
    if header.named.is_generic or format_ is None:
        name, format_ = f"~{name.lstrip('~*')}", generic_format(definition)
    label, slots = spell(definition, name, format_)
    prediction = expected_in(header, registry)
    docs: list[Section] = [Paragraph(definition.summary)] if definition.summary else []
    if callee := known_types(typed, definition, ()).callee:
        docs += [Paragraph("", "Callee"), CodeBlock(callee.text)]
    lists = (each for each in describe(definition, registry) if isinstance(each, Bullets))
    parts = [line for each in lists for line in each.items]
    parameters = [Parameter(start, end, _docs(each, parts)) for each, start, end in slots]
    active = _active(typed, prediction, format_, slots) if slots else None
    return Signature(label, docs, parameters, active)


def _active(typed: Typed, prediction: Prediction, format_: Format, slots: Sequence[Slot]) -> int:
    placed = [each for each in prediction.expected if each.place]
    if not placed:
        return len(slots) - 1
    place = max(placed, key=lambda each: _fit(typed, each)).place
    assert place
    # A keyword leads to the next blank of the form.
    later = dropwhile(lambda each: each is not place.directive, directives_in(format_))
    for directive in (place.directive, *directives_in(place.rest), *later):
        equal = [index for index, slot in enumerate(slots) if slot.directive == directive]
        if equal:
            return next((index for index in equal if slots[index].directive is directive), equal[0])
    return len(slots) - 1


def _fit(typed: Typed, expected: Expected) -> tuple[bool, bool]:
    """Whether the word at the cursor can be what is expected; and whether that is no keyword."""
    word, description = typed.word.text, expected.description
    if open_bracket(typed.tokens, "{"):
        return description == A_REGION, False
    is_keyword = description[0] == "`"
    if is_keyword:
        start = word or typed.following[:1]
        return bool(start) and description[1:].startswith(start), False
    return description == ("a string" if typed.in_string else BY_SIGIL.get(word[:1])), True


def _docs(directive: Directive, parts: Sequence[str]) -> list[Section]:
    """`parts` has the line that hover shows for each of the op's parts."""
    if directive.summary:
        return [Paragraph(directive.summary)]
    names = tuple(f"`{name}`" for name in directive.written[-1:])
    return [Paragraph(line) for line in parts if line.startswith(names)]
