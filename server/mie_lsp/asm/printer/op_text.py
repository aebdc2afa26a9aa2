"""Spells an op's meaning along a way through its format."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from mie_lsp.asm.printer.attribute_text import dictionary
from mie_lsp.asm.printer.format_fit import Fit
from mie_lsp.asm.usage import GLUE, spaced
from mie_lsp.ir import types
from mie_lsp.ir.attributes import Attribute, MessageAttribute, TypeAttribute
from mie_lsp.ir.formats import Dictionary, Keyword, Message, Returns, Types, Variable
from mie_lsp.ir.meaning import Meaning, PartItem
from mie_lsp.ir.types import Type

REGION = "{\n}"
"""Stands for a region with a body. No other piece of an op holds a line end next to a brace."""


def custom_text(name: str, meaning: Meaning, fit: Fit) -> str:
    """From the op's name on."""
    typed: dict[str, list[Type]] = defaultdict(list)
    for item in (*meaning.results, *(item for step in fit.steps for item in step.items)):
        if item.part and item.part.role != "attribute":
            typed[item.part.name].append(item.type)
    for key, value in meaning.attributes.items():
        if isinstance(value, TypeAttribute):
            typed[key] = [value.value]
    unnamed = leftovers(meaning, fit)
    bodies = iter(meaning.regions)
    latest: dict[str, Type] = {}
    pieces = [name]
    for element, items in fit.steps:
        match element:
            case Keyword(text):
                pieces.append(text)
            case Variable(variable):
                latest[variable] = items[0].type
                if meaning.parts[variable].role == "region":
                    pieces.append("{}" if next(bodies).is_inline else REGION)
                else:
                    pieces.append(spelled_item(items[0]))
            case Message(_, attribute):
                message = meaning.attributes[attribute]
                assert isinstance(message, MessageAttribute)
                pieces.append(message.value.spelled(item.name for item in items))
            case Returns(attribute):
                pieces.append(_results(typed[attribute][0].part("results")))
            case Types(names, is_item=True):
                pieces.append(str(latest.get(names[0], types.UNKNOWN)))
            case Types(names):
                listed = [type_ for each in names for type_ in typed[each]]
                pieces.append(_type_list(listed, element, previous=pieces[-1]))
            case Dictionary() if unnamed:
                pieces.append(dictionary(unnamed))
                unnamed = {}
    while pieces[-1] == GLUE:
        pieces.pop()
    if _starts_with_clause(fit, pieces):
        clause = pieces.index(REGION) - 1
        pieces[clause:clause] = [GLUE, "\n", GLUE]
    return spaced([*pieces, dictionary(unnamed)] if unnamed else pieces)


def _starts_with_clause(fit: Fit, pieces: list[str]) -> bool:
    """Whether the first region is one of many like `case {`, which people put on a new line."""
    for before, (_, items) in pairwise(fit.steps):
        if items and (part := items[0].part) and part.role == "region":
            word = before.element.text if isinstance(before.element, Keyword) else ""
            has_body = REGION in pieces and "{}" not in pieces[: pieces.index(REGION)]
            return part.is_variadic and word[:1].isalpha() and has_body
    return False


def leftovers(meaning: Meaning, fit: Fit) -> dict[str, Attribute]:
    """The attributes that need a dictionary. A format may spread a function's type over itself."""
    assert meaning.definition
    spelled = {*fit.counts, meaning.definition.signature}
    spelled.update(step.element.name for step in fit.steps if isinstance(step.element, Returns))
    return {name: value for name, value in meaning.attributes.items() if name not in spelled}


def typed_registers(items: Iterable[PartItem]) -> str:
    return f"({', '.join(f'{item.name}: {item.type}' for item in items)})"


def spelled_item(item: PartItem, before_arguments: str = "") -> str:
    arguments = before_arguments + typed_registers(item.arguments) if item.arguments else ""
    return item.name + arguments


def _results(listed: Sequence[Type]) -> str:
    return types.result_list(listed) if listed else "void"


def _type_list(listed: Sequence[Type], element: Types, previous: str) -> str:
    if element.parenthesized:
        return types.type_list(listed)
    if previous == "->" or (element.before_arrow and len(listed) > 1):
        return _results(listed)
    if previous in ("(", "[", "<") and not listed:
        return GLUE
    is_bare = listed and all(each.name not in (types.FUNCTION, types.STORAGE) for each in listed)
    return ", ".join(map(str, listed)) if is_bare else types.type_list(listed)
