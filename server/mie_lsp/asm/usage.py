"""Spells an op's format the way that it is written in Mie: `arith.addi %lhs, %rhs : T`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mie_lsp.ir.definitions import OpDefinition, PartDefinition, Role
from mie_lsp.ir.formats import (
    Choice,
    Element,
    Format,
    Keyword,
    Message,
    Repeat,
    Returns,
    Types,
    Variable,
)

GLUE = ""
"""A piece that keeps its neighbours from being spaced apart."""

_NO_SPACE_AFTER = ("(", "[", "<", GLUE)
_NO_SPACE_BEFORE = (")", "]", ">", ",", GLUE)
_ATTRIBUTES = {
    "symbol": "@{}",
    "symbol-name": "@{}",
    "name": "@{}",
    "string": '"{}"',
    "flag": "{}",
    "type": "T",
    "function-type": "(T, ...) -> T",
}
_STRINGS_IN_A_DICTIONARY = ("symbol-name", "word", "message")


class Slot(NamedTuple):
    """Where an element that the user fills in stands in the spelling of a form."""

    element: Element
    start: int
    end: int


class Spelling(NamedTuple):
    text: str
    slots: tuple[Slot, ...] = ()


def usage(definition: OpDefinition) -> str:
    """The custom form with its results, or the generic form if the op has no other."""
    if definition.is_opaque:
        return f"{definition.name} ..."
    if definition.format is None:
        return spell(definition, f"~{definition.name}", generic_format(definition)).text
    return spell(definition, definition.name, definition.format).text


def spell(definition: OpDefinition, name: str, format_: Format) -> Spelling:
    """One form of an op, with its results. `name` starts with `~` if that is the generic form."""
    results = [_listed(f"%{part.name}", part) for part in definition.with_role("result")]
    head = f"{', '.join(results)} = {name}" if results else name
    return _spaced([Spelling(head), *_pieces(format_, definition, name[0] == "~")])


def generic_format(definition: OpDefinition) -> Format:
    """The generic form, to spell it by. It cannot be matched: its commas do not come and go."""

    def group(role: Role, opener: str, closer: str) -> Format:
        items: list[Element] = []
        for part in definition.with_role(role):
            item: Format = (Keyword(","),) * bool(items)
            item += (Keyword(part.name), Keyword("=")) * (role == "attribute")
            item += (Variable(part.name, part.is_variadic and role != "attribute"),)
            items += [Choice((item,), is_optional=True)] if part.is_optional else item
        glue = (Keyword(GLUE),)
        wrapped = (Keyword(opener), *glue, *items, *glue, Keyword(closer))
        return (*glue, *wrapped) if role == "operand" else wrapped if items else ()

    return (
        *group("operand", "(", ")"),
        *group("successor", "[", "]"),
        *group("region", "(", ")"),
        *group("attribute", "{", "}"),
        Keyword(":"),
        generic_types(definition, "operand"),
        Keyword("->"),
        generic_types(definition, "result"),
    )


def generic_types(definition: OpDefinition, role: Role) -> Types:
    names = tuple(part.name for part in definition.with_role(role))
    return Types(names, is_list=True, parenthesized=role == "operand")


def spaced(pieces: Iterable[str]) -> str:
    """Join the pieces of an op with the spacing that people use."""
    return _spaced(map(Spelling, pieces)).text


def placeholder(part: PartDefinition, in_dictionary: bool = False) -> str:
    """What stands for one item of a part."""
    if part.role != "attribute":
        return {"region": "{}", "successor": f"^{part.name}"}.get(part.role, f"%{part.name}")
    if in_dictionary and part.kind in _STRINGS_IN_A_DICTIONARY:
        return f'"{part.name}"'
    if part.kind == "dialect":
        return f"#{part.dialect_attribute}<...>"
    if part.kind == "number":
        return f"{part.name.upper()} [: T]"
    if part.kind not in _ATTRIBUTES or (in_dictionary and part.kind == "flag"):
        return part.name.upper()
    return _ATTRIBUTES[part.kind].format(part.name)


def _listed(text: str, part: PartDefinition) -> str:
    return f"{text}, ..." if part.is_variadic else f"[{text}]" if part.is_optional else text


def _spaced(pieces: Iterable[Spelling]) -> Spelling:
    joined, previous = [], GLUE
    for piece in pieces:
        is_tight = previous in _NO_SPACE_AFTER or piece.text in _NO_SPACE_BEFORE
        joined += [piece] if is_tight else [Spelling(" "), piece]
        previous = piece.text
    return _joined(joined)


def _joined(pieces: Iterable[Spelling]) -> Spelling:
    texts, slots, length = [], [], 0
    for text, own in pieces:
        slots += [Slot(element, length + start, length + end) for element, start, end in own]
        texts.append(text)
        length += len(text)
    return Spelling("".join(texts), tuple(slots))


def _wrapped(opener: str, options: Sequence[Spelling], closer: str) -> Spelling:
    pieces = [piece for option in options for piece in (Spelling(" | "), option)]
    return _joined([Spelling(opener), *pieces[1:], Spelling(closer)])


def _pieces(format_: Format, definition: OpDefinition, is_generic: bool) -> Iterator[Spelling]:
    for element in format_:
        match element:
            case Keyword(text):
                yield Spelling(text)
            case Choice(options, is_optional):
                spelled = [_spaced(_pieces(option, definition, is_generic)) for option in options]
                yield _wrapped("[", spelled, "]") if is_optional else _wrapped("( ", spelled, " )")
            case Repeat(body, with_commas):
                spelled = [_spaced(_pieces(body, definition, is_generic))]
                opener, closer = ("", ", ...") if with_commas else ("[", "] ...")
                yield _wrapped(opener, spelled, closer)
            case _ if blank := _blank(element, definition, is_generic):
                yield Spelling(blank, (Slot(element, 0, len(blank)),))


def _blank(element: Element, definition: OpDefinition, is_generic: bool) -> str | None:
    """What stands for an element that the user fills in."""
    match element:
        case Variable(name, is_list):
            return placeholder(definition.parts[name], is_generic) + ", ..." * is_list
        case Types(is_item=True) | Returns():
            return "T"
        case Types():
            parts = [definition.parts[name] for name in element.names]
            listed = ", ".join("T, ..." if part.is_variadic else "T" for part in parts)
            is_wrapped = element.parenthesized or (len(parts) > 1 and parts[0].role == "result")
            return f"({listed})" if is_wrapped or not parts else listed
        case Message():
            return "MESSAGE"
    return None
