"""Completes between the `<` and `>` of a dialect's type or attribute."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit
from mie_lsp.asm.parameter_reader import A_TYPE, ParameterReader
from mie_lsp.asm.type_parser import read_type
from mie_lsp.asm.usage import GLUE, spaced
from mie_lsp.features.completion.items import Item
from mie_lsp.features.completion.snippets import Blank, Template
from mie_lsp.features.completion.typed import Typed, open_bracket
from mie_lsp.ir.definitions import ParametrizedDefinition
from mie_lsp.ir.formats import CROSS, Choice, Format, Keyword, Repeat, Variable
from mie_lsp.ir.types import HAVE_SHORT_SPELLINGS
from mie_lsp.syntax import tokens as kinds
from mie_lsp.views.markup import Paragraph

_MARK = "\0"


class Inside(NamedTuple):
    words: list[Item]
    takes_type: bool


def expected_inside(typed: Typed) -> Inside | None:
    """None unless the innermost open `<` is that of a definition with parameters."""
    index, _ = open_bracket(typed.tokens, "<") or (0, 0)
    name, registry = typed.tokens[index - 1] if index else None, typed.registry
    if name is None or name.kind not in (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE):
        return None
    attribute = registry.attributes.get(name.text[1:]) if name.text[0] == "#" else None
    definition = attribute or registry.types.get(name.text[1:])
    if not (definition and definition.parameters) or definition.name in HAVE_SHORT_SPELLINGS:
        return None
    cursor = Cursor(typed.tokens[index:], registry)
    reader, end = ParameterReader(cursor, definition, read_type), len(cursor.tokens) - 1
    with suppress(Mismatch, PastLimit):
        reader.read()
    words = [
        Item(text[1:-1], "value", part.name, [Paragraph(part.summary)] if part.summary else ())
        if part
        else Item(text[1:-1], "keyword")
        for text, part in (reader.expected if reader.farthest == end else ())
        if text[0] == "`" and kinds.is_word(text[1:-1])
    ]
    return Inside(words, cursor.farthest == end and A_TYPE in cursor.expected)


def parameters_template(name: str, definition: ParametrizedDefinition) -> Template | None:
    """The name with its sigil, and a blank for each parameter that is not optional."""
    format_ = definition.format
    if format_ is None:
        variables = [Variable(p.name, False) for p in definition.parameters if not p.is_optional]
        format_ = tuple(element for each in variables for element in (Keyword(","), each))[1:]
    blanks: list[Blank] = []
    text = spaced(_pieces(format_, definition, blanks))
    return Template(f"{name}<{text}>".split(_MARK), blanks) if text else None


def _pieces(
    format_: Format, definition: ParametrizedDefinition, blanks: list[Blank]
) -> Iterator[str]:
    for element in format_:
        match element:
            case Keyword(text):
                yield text
            case Variable(name):
                part = definition.parameter(name)
                if part.kind == "flag":
                    yield name
                    continue
                blanks.append(Blank("?" if part.kind == "shape" else name, choices=part.values))
                yield f'"{_MARK}"' if part.kind == "string" else _MARK
                yield from (GLUE, CROSS, GLUE) * (name in definition.shapes_before_types)
            case Choice(options, is_optional=False):
                yield from _pieces(options[0], definition, blanks)
            case Repeat(body, with_commas=True):
                yield from _pieces(body, definition, blanks)
