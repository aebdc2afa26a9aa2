"""Prints the one spelling of an op: in custom form if that reads back, else in generic form.

An op that has neither is printed token by token. The text has the op's results too, and has
placeholders for all names: `%_out0` for a result, `%_in0` or `^_in0` for what the op uses, in the
order of `input_tokens`, and `%_arg0` for a parameter.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from mie_lsp.asm.format.fitting import custom_text
from mie_lsp.asm.meaning import meaning_of
from mie_lsp.asm.meaning_reader import input_tokens
from mie_lsp.asm.printer.custom import best_fits, header_lists_parameters, header_parameters
from mie_lsp.asm.printer.generic import generic_text, may_be_declaration
from mie_lsp.asm.printer.op_text import REGION
from mie_lsp.asm.printer.printed import Printed
from mie_lsp.asm.printer.read_back import is_same, read_back
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.ir.canonical import canonical_attribute, canonical_type, joined, spelled_tokens
from mie_lsp.ir.definitions import SYMBOL_NAME
from mie_lsp.ir.meaning import Meaning, PartItem, RegionItem
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import Type
from mie_lsp.syntax.skeleton import split_at_lexemes

_placeholder = re.compile(r"[%^]_(in|out|arg)([0-9]+)").fullmatch


def in_canonical_form(op: Op) -> Printed:
    meaning = meaning_of(op)
    if not meaning.tokens:
        for text, printed in _spellings(_canonical_meaning(op, meaning)):
            reading = read_back(op, printed, text)
            if (
                reading
                and is_same(printed, reading.meaning)
                and header_parameters(printed) == header_parameters(reading.meaning)
            ):
                results = ", ".join(item.name for item in printed.results)
                return Printed(f"{results} = {text}" if results else text, (), reading.meaning)
    return _by_tokens(op, meaning)


def with_names(
    text: str, inputs: Sequence[str], results: Sequence[str], parameters: Sequence[str]
) -> str:
    """Fills in the placeholders of a canonical text."""
    names = {"in": inputs, "out": results, "arg": parameters}
    pieces = split_at_lexemes(text)
    for index, piece in enumerate(pieces):
        if found := _placeholder(piece):
            pieces[index] = names[found[1]][int(found[2])]
    return "".join(pieces)


def _spellings(meaning: Meaning) -> Iterator[tuple[str, Meaning]]:
    for fit in best_fits(meaning, {}):
        # A first clause on a line of its own would need indenting, and gains nothing here.
        yield re.sub(r"(?<!\{)\n", " ", custom_text(meaning.name, meaning, fit)), meaning
    regions = []
    for region in meaning.regions:
        needs_label = bool(region.parameters) and not may_be_declaration(region)
        regions.append(RegionItem(region.part, (), region.is_inline and not needs_label))
    generic = replace(meaning, regions=regions)
    yield generic_text(meaning.name, generic), generic


def _canonical_meaning(op: Op, meaning: Meaning) -> Meaning:
    inputs = (f"%_in{number}" for number in count())
    outputs = (f"%_out{number}" for number in count())
    operands = _renamed(meaning.operands, inputs)
    arguments = [_renamed(successor.arguments, inputs) for successor in meaning.successors]
    successors = [
        successor._replace(name=next(inputs).replace("%", "^"), arguments=passed)
        for successor, passed in zip(meaning.successors, arguments, strict=True)
    ]
    telling = meaning.telling_attributes
    names = sorted(telling, key=lambda name: name != SYMBOL_NAME)
    return replace(
        meaning,
        operands=operands,
        results=_renamed(meaning.results, outputs),
        successors=successors,
        regions=list(_canonical_regions(op, meaning)),
        attributes={name: canonical_attribute(telling[name]) for name in names},
    )


def _renamed(items: Sequence[PartItem], names: Iterator[str]) -> tuple[PartItem, ...]:
    return tuple(PartItem(next(names), canonical_type(item.type), item.part) for item in items)


def _canonical_regions(op: Op, meaning: Meaning) -> Iterator[RegionItem]:
    """With the parameters that the custom form lists, and `{}` wherever that will do."""
    names = (f"%_arg{number}" for number in count())
    entries = typing_of(op).entries
    for region, item, declared in zip(op.regions, meaning.regions, entries, strict=True):
        listed: Sequence[Type] = ()
        if op.syntax.style != "generic":
            listed = [each.type for each in region.header_parameters]
        elif item.part and header_lists_parameters(meaning, item.part):
            listed = [each.type for each in region.parameters] if region.blocks else declared or ()
        parameters = tuple(PartItem(next(names), canonical_type(each)) for each in listed)
        has_label = len(region.parameters) > len(parameters) or len(region.blocks) > 1
        has_ops = any(block.ops for block in region.blocks)
        yield RegionItem(item.part, parameters, is_inline=not (has_label or has_ops))


def _by_tokens(op: Op, meaning: Meaning) -> Printed:
    syntax, numbers = op.syntax, count()
    texts = {token: f"%_in{slot}" for slot, token in enumerate(input_tokens(op, meaning))}
    texts |= {token: f"%_out{index}" for index, token in enumerate(syntax.results)}
    regions = []
    for region in syntax.regions:
        parameters = {each.token: f"%_arg{next(numbers)}" for each in region.parameters}
        texts |= {**parameters, region.token: REGION}
        regions.append(RegionItem(region.part, tuple(map(PartItem, parameters.values()))))
    spelled = spelled_tokens(syntax, syntax.op_tokens)
    text = joined(texts.get(token, own) for token, own in spelled)
    # The regions of a malformed label are not among the tokens of the op that holds them.
    text += REGION * (len(regions) - text.count(REGION))
    return Printed(text, (), replace(meaning, regions=regions))
