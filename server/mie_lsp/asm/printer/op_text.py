"""Spells an op's contents in generic form, or along a way through its format."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from mie_lsp.asm.printer.contents import Contents, Item, Value
from mie_lsp.asm.printer.format_fit import Fit
from mie_lsp.asm.usage import GLUE, spaced
from mie_lsp.ir import types
from mie_lsp.ir.formats import Dictionary, Keyword, Message, Returns, Types, Variable
from mie_lsp.ir.types import Type

REGION = "{\n}"
"""Stands for a region with a body. No other piece of an op holds a line end next to a brace."""


def generic_text(name: str, contents: Contents) -> str:
    """From the op's name on."""
    pieces = [f"~{name}({', '.join(item.name for item in contents.operands)})"]
    if contents.successors:
        successors = ", ".join(_spelled(item, ":") for item in contents.successors)
        pieces.append(f"[ {successors} ]")
    if contents.bodies:
        regions = ("{}" if body.is_inline else REGION for body in contents.bodies)
        pieces.append(f"({', '.join(regions)})")
    if contents.attributes:
        pieces.append(_dictionary(contents.attributes))
    inputs, results = _types_of(contents.operands), _types_of(contents.results)
    return " ".join([*pieces, f": {types.type_list(inputs)} -> {types.result_list(results)}"])


def custom_text(name: str, contents: Contents, fit: Fit) -> str:
    """From the op's name on."""
    typed: dict[str, list[Type]] = defaultdict(list)
    for item in (*contents.results, *(item for step in fit.steps for item in step.items)):
        if item.part and item.part.role != "attribute":
            typed[item.part.name].append(item.type)
    typed.update({key: [each.type] for key, each in contents.attributes.items() if each.type})
    unnamed = leftovers(contents, fit)
    bodies = iter(contents.bodies)
    latest: dict[str, Type] = {}
    pieces = [name]
    for element, items in fit.steps:
        match element:
            case Keyword(text):
                pieces.append(text)
            case Variable(variable):
                latest[variable] = items[0].type
                if contents.definition.parts[variable].role == "region":
                    pieces.append("{}" if next(bodies).is_inline else REGION)
                else:
                    pieces.append(_spelled(items[0]))
            case Message(_, attribute):
                selector = contents.attributes[attribute].selector
                assert selector
                pieces.append(selector.spelled(item.name for item in items))
            case Returns(attribute):
                pieces.append(_results(typed[attribute][0].part("results")))
            case Types(names, is_item=True):
                pieces.append(str(latest.get(names[0], types.UNKNOWN)))
            case Types(names):
                listed = [type_ for each in names for type_ in typed[each]]
                pieces.append(_type_list(listed, element, previous=pieces[-1]))
            case Dictionary() if unnamed:
                pieces.append(_dictionary(unnamed))
                unnamed = {}
    while pieces[-1] == GLUE:
        pieces.pop()
    if _starts_with_clause(fit, pieces):
        clause = pieces.index(REGION) - 1
        pieces[clause:clause] = [GLUE, "\n", GLUE]
    return spaced([*pieces, _dictionary(unnamed)] if unnamed else pieces)


def _starts_with_clause(fit: Fit, pieces: list[str]) -> bool:
    """Whether the first region is one of many like `case {`, which people put on a new line."""
    for before, (_, items) in pairwise(fit.steps):
        if items and (part := items[0].part) and part.role == "region":
            word = before.element.text if isinstance(before.element, Keyword) else ""
            has_body = REGION in pieces and "{}" not in pieces[: pieces.index(REGION)]
            return part.is_variadic and word[:1].isalpha() and has_body
    return False


def leftovers(contents: Contents, fit: Fit) -> dict[str, Value]:
    """The attributes that need a dictionary. A format may spread a function's type over itself."""
    spelled = {*fit.counts, contents.definition.signature}
    spelled.update(step.element.name for step in fit.steps if isinstance(step.element, Returns))
    return {name: value for name, value in contents.attributes.items() if name not in spelled}


def typed_registers(items: Iterable[Item]) -> str:
    return f"({', '.join(f'{item.name}: {item.type}' for item in items)})"


def _spelled(item: Item, before_arguments: str = "") -> str:
    arguments = before_arguments + typed_registers(item.arguments) if item.arguments else ""
    return item.name + arguments


def _dictionary(attributes: Mapping[str, Value]) -> str:
    return f"{{{', '.join(f'{key} = {value.generic}' for key, value in attributes.items())}}}"


def _types_of(items: Iterable[Item]) -> list[Type]:
    return [item.type for item in items]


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
