"""Spells an op's format the way that it is written in Mie: `arith.addi %lhs, %rhs : T`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mie_lsp.ir.definitions import OpDefinition, Part
from mie_lsp.ir.formats import Choice, Format, Keyword, Message, Repeat, Returns, Types, Variable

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


def usage(definition: OpDefinition) -> str:
    """The custom form with its results, or the generic form if the op has no other."""
    results = [_listed(f"%{part.name}", part) for part in definition.with_role("result")]
    head = [", ".join(results), "="] if results else []
    if definition.format is not None:
        return spaced([*head, definition.name, *_pieces(definition.format, definition)])
    operands = ", ".join(_listed(f"%{part.name}", part) for part in definition.with_role("operand"))
    return spaced([*head, f"~{definition.name}({operands})", "... : (T, ...) -> T"])


def spaced(pieces: Iterable[str]) -> str:
    """Join the pieces of an op with the spacing that people use."""
    text, previous = [], GLUE
    for piece in pieces:
        is_tight = previous in _NO_SPACE_AFTER or piece in _NO_SPACE_BEFORE
        text.append(piece if is_tight else f" {piece}")
        previous = piece
    return "".join(text)


def placeholder(part: Part) -> str:
    """What stands for one item of a part."""
    if part.role == "attribute":
        if part.kind == "number":
            return f"{part.name.upper()} [: T]"
        return (
            _ATTRIBUTES[part.kind].format(part.name)
            if part.kind in _ATTRIBUTES
            else part.name.upper()
        )
    return {"region": "{}", "successor": f"^{part.name}"}.get(part.role, f"%{part.name}")


def _listed(text: str, part: Part) -> str:
    return f"{text}, ..." if part.is_variadic else f"[{text}]" if part.is_optional else text


def _pieces(format_: Format, definition: OpDefinition) -> Iterator[str]:
    for element in format_:
        match element:
            case Keyword(text):
                yield text
            case Variable(name, is_list):
                yield placeholder(definition.parts[name]) + ", ..." * is_list
            case Types():
                parts = [definition.parts[name] for name in element.names]
                listed = ", ".join("T, ..." if p.is_variadic else "T" for p in parts)
                is_wrapped = element.parenthesized or (len(parts) > 1 and parts[0].role == "result")
                yield (
                    "T" if element.is_item else f"({listed})" if is_wrapped or not parts else listed
                )
            case Returns():
                yield "T"
            case Message():
                yield "MESSAGE"
            case Choice(options, is_optional):
                text = " | ".join(spaced(_pieces(option, definition)) for option in options)
                yield f"[{text}]" if is_optional else f"( {text} )"
            case Repeat(body, with_commas):
                text = spaced(_pieces(body, definition))
                yield f"{text}, ..." if with_commas else f"[{text}] ..."
