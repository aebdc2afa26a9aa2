"""The one spelling of an op's header, with gaps for its registers and blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

from mie_lsp.asm.printer.contents import Body, Contents, Item, Value, contents_of, value_of
from mie_lsp.asm.printer.format_fit import fits
from mie_lsp.asm.printer.op_text import REGION, custom_text, generic_text, leftovers
from mie_lsp.asm.printer.read_back import is_sound
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base import limits
from mie_lsp.diff.spelling import canonical_attribute, canonical_type, joined, spelled_tokens
from mie_lsp.diff.summary import (
    Summary,
    input_tokens,
    own_reading,
    summarize,
    telling_attributes,
    use_order,
)
from mie_lsp.ir.definitions import SYMBOL_NAME
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.ir.types import Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.skeleton import split_at_lexemes

_MOST_TRIES = 16
_gap = re.compile(r"[%^]_(in|out|arg)([0-9]+)").fullmatch
_is_bare_key = re.compile(r"[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*", re.ASCII).fullmatch


class Header(NamedTuple):
    pieces: Sequence[str | tuple[str, int]]
    """Text, with `REGION` for each body, and gaps: an input, a result or a parameter, by number."""
    parameter_counts: Sequence[int]
    """For each region, how many of its parameters the header lists. Its label has the rest."""
    has_bodies: Sequence[bool]

    def filled(self, names: Mapping[str, Sequence[str]]) -> str:
        return "".join([p if isinstance(p, str) else names[p[0]][p[1]] for p in self.pieces])


def header_of(op: Op, summary: Summary) -> Header:
    """In custom form if that reads back as the same op, else in generic form, else by tokens."""
    if not summary.tokens:
        results = ", ".join(f"%_out{port}" for port in range(len(summary.result_types)))
        for text, bodies in _spellings(op, summary):
            source = f"{results} = {text}" if results else text
            if _reads_back(source, op, summary, bodies):
                counts = [len(body.parameters) for body in bodies]
                return Header(_pieces(source), counts, [not body.is_inline for body in bodies])
    return _by_tokens(op, summary)


def _spellings(op: Op, summary: Summary) -> Iterator[tuple[str, Sequence[Body]]]:
    contents = _contents(op, summary)
    if (format_ := contents.definition.format) is not None:
        found = islice(fits(contents, format_, {}), _MOST_TRIES)
        for fit in sorted(found, key=lambda fit: len(leftovers(contents, fit))):
            # A first clause on a line of its own would need indenting, and gains nothing here.
            yield re.sub(r"(?<!\{)\n", " ", custom_text(op.name, contents, fit)), contents.bodies
    bodies = [
        Body(body.part, (), body.is_inline and (not body.parameters or _may_be_declared(body)))
        for body in contents.bodies
    ]
    yield generic_text(op.name, replace(contents, bodies=bodies)), bodies


def _may_be_declared(body: Body) -> bool:
    return body.part is not None and body.part.terminator == "always"


def _contents(op: Op, summary: Summary) -> Contents:
    reading = own_reading(op)
    held = contents_of(reading)
    slots, parameters = count(), count()

    def renamed(items: Sequence[Item]) -> tuple[Item, ...]:
        return tuple(Item(f"%_in{next(slots)}", canonical_type(i.type), i.part) for i in items)

    operands = renamed(held.operands)
    arguments = [renamed(each.arguments) for each in held.successors]
    successors = [
        each._replace(name=f"^_in{next(slots)}", arguments=passed)
        for each, passed in zip(held.successors, arguments, strict=True)
    ]
    bodies = []
    for region, body, declared in zip(op.regions, held.bodies, typing_of(op).entries, strict=True):
        types = _header_types(op, region, body, declared or ())
        items = tuple(Item(f"%_arg{next(parameters)}", canonical_type(each)) for each in types)
        in_label = len(region.parameters) > len(items)
        is_empty = len(region.blocks) < 2 and not any(block.ops for block in region.blocks)
        bodies.append(Body(body.part, items, is_empty and not in_label))
    results = [each._replace(type=canonical_type(each.type)) for each in held.results]
    return Contents(held.definition, operands, results, successors, bodies, _attributes(reading))


def _header_types(op: Op, region: Region, body: Body, declared: Sequence[Type]) -> Sequence[Type]:
    """Of the parameters that the custom form lists in the header."""
    if op.syntax.style != "generic":
        return [each.type for each in region.header_parameters]
    in_format = op.definition.in_format if op.definition else frozenset()
    if not (body.part and any(part.name in in_format for part in body.part.parameters)):
        return ()
    return [each.type for each in region.parameters] if region.blocks else declared


def _attributes(op: Op) -> dict[str, Value]:
    assert op.definition
    parts = {part.name: part for part in op.definition.with_role("attribute")}
    attributes, values = telling_attributes(op), {}
    for name in sorted(attributes, key=lambda name: (name != SYMBOL_NAME, name)):
        key = name if _is_bare_key(name) and name not in kinds.NUMBER_WORDS else f'"{name}"'
        values[key] = value_of(canonical_attribute(attributes[name]), parts.get(name))
    return values


def _reads_back(source: str, op: Op, summary: Summary, bodies: Sequence[Body]) -> bool:
    if len(source) > limits.LINE_CHARACTERS:
        return False
    new = op.region.module.parser.parse_op(source)
    if new.definition is not op.definition or not is_sound(new):
        return False
    bound = {f"%_in{slot}": op.uses[index] for slot, index in enumerate(use_order(op))}
    new.uses = tuple(map(bound.get, new.use_names))
    read = summarize(new, as_written=True)
    if new.syntax.style == "generic":
        read = read._replace(parts=summary.parts, regions=summary.regions)
    parameters = [tuple(item.type for item in body.parameters) for body in bodies]
    return (
        read == summary._replace(machine_results=())
        and [new.use_names[index] for index in use_order(new)] == list(bound)
        and list(typing_of(new).parameters) == parameters
    )


def _pieces(source: str) -> list[str | tuple[str, int]]:
    return [
        (gap[1], int(gap[2])) if (gap := _gap(piece)) else piece
        for piece in split_at_lexemes(source)
    ]


def _by_tokens(op: Op, summary: Summary) -> Header:
    syntax = op.syntax
    gaps = {token: f"%_in{slot}" for slot, token in enumerate(input_tokens(op, summary))}
    gaps |= {token: f"%_out{port}" for port, token in enumerate(syntax.results)}
    parameters = [each.token for region in syntax.regions for each in region.parameters]
    gaps |= {token: f"%_arg{port}" for port, token in enumerate(parameters)}
    gaps |= {region.token: REGION for region in syntax.regions}
    text = joined(gaps.get(token, text) for token, text in spelled_tokens(syntax, syntax.op_tokens))
    # The regions of a malformed label are not among the tokens of the op that holds them.
    text += REGION * (len(syntax.regions) - text.count(REGION))
    counts = [len(region.parameters) for region in syntax.regions]
    return Header(_pieces(text), counts, [True] * len(counts))
