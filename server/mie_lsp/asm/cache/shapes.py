"""A shape, parsed once with its placeholders, and the test of whether that may stand for all.

It may not where the outcome could depend on what fills a hole. Such a skeleton is parsed as it is.
"""

from __future__ import annotations

from typing import Final

from mie_lsp.asm.cache.holes import INDENTATION, LONG_TYPE, SHORT_TYPE, Piece, Split
from mie_lsp.asm.cursor import NeedsLiterals, Vocabulary
from mie_lsp.asm.statement_parser import StatementParser
from mie_lsp.asm.type_parser import is_sized
from mie_lsp.ir import types
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.template import StatementTemplate
from mie_lsp.ir.types import DEFAULT_INTEGER, Type
from mie_lsp.syntax.parser import parse
from mie_lsp.syntax.tokens import Token

_MOST_BRACKETS: Final = 50
"""With a type inside them, more could nest past the limit."""


class ParsedShape:
    def __init__(self, split: Split, template: StatementTemplate, vocabulary: Vocabulary) -> None:
        self.text, self.starts, self.ends = split.shape, split.starts, split.ends
        self.template, self.vocabulary = template, vocabulary
        self.type_holes = _type_holes(split)
        self.placeholders = {_variable(number): number for number in range(len(self.type_holes))}
        """For each, its place among `type_holes`."""
        mentioned = {each.first.order for each in template.mentions if isinstance(each, TypeSyntax)}
        self.unread = [index for index in self.type_holes if self.starts[index] not in mentioned]
        """The holes that look like types, and were read as mere words."""
        attributes = [*template.attributes.values(), *template.loose_attributes.values()]
        keys = {attribute.key.order for attribute in attributes if attribute.key}
        self.keys = [
            index
            for index, hole in enumerate(split.holes)
            if hole.kind != INDENTATION and self.starts[index] in keys
        ]
        """The holes that are the keys of a dictionary."""

    def fits(self, holes: list[Piece]) -> bool:
        for index in self.unread:
            if holes[index].is_angled or holes[index].kind == LONG_TYPE:
                return False
        return len(self.keys) < 2 or len({holes[each].text for each in self.keys}) == len(self.keys)


def read_shape(split: Split, vocabulary: Vocabulary) -> ParsedShape | None:
    if split.shape.count("(") + split.shape.count("[") > _MOST_BRACKETS:
        return None
    parsed = parse(split.shape)
    if parsed.errors or not _holes_are_tokens(split, parsed.tokens):
        return None
    starts = [split.starts[index] for index in _type_holes(split)]
    variables = {start: _variable(number) for number, start in enumerate(starts)}
    try:
        template = StatementParser(parsed, vocabulary, False, None, variables).read()
    except NeedsLiterals:
        return None
    shape = ParsedShape(split, template, vocabulary)
    is_general = template.intended is split.definition and not _depends_on_types(shape)
    return shape if is_general and _is_sound(template) else None


def _holes_are_tokens(split: Split, tokens: list[Token]) -> bool:
    starts = {token.order for token in tokens}
    ends = {token.order + len(token.text) for token in tokens}
    return all(
        hole.kind == INDENTATION or (start in starts and end in ends)
        for hole, start, end in zip(split.holes, split.starts, split.ends, strict=True)
    )


def _type_holes(split: Split) -> list[int]:
    return [index for index, hole in enumerate(split.holes) if hole.kind in (SHORT_TYPE, LONG_TYPE)]


def _variable(number: int) -> Type:
    return types.intern("variable", f"$T{number}")


def _is_sound(template: StatementTemplate) -> bool:
    """A message may quote a hole, but not that about an earlier spelling."""
    errors = [*template.errors, *(template.label.errors if template.label else ())]
    is_whole = template.fatal_error is None and template.style != "invalid"
    return is_whole and all(error.code == "legacy-syntax" for error in errors)


def _depends_on_types(shape: ParsedShape) -> bool:
    template = shape.template
    for literal in template.numbers:
        if literal.type in shape.placeholders or literal.type.name in (
            types.STORAGE,
            types.FUNCTION,
        ):
            return True
    if template.style != "generic" or template.definition is None:
        return False
    if template.name and is_sized(template.name.text[1:].partition(".")[0]):
        return True  # `~f32.constant` is held to its prefix.
    # An integer that states no type takes that of the result, if that is an index.
    for result in template.definition.with_role("result"):
        reference = result.constraint.reference
        source = template.attributes.get(reference.source) if reference else None
        if source and source.type is DEFAULT_INTEGER:
            return True
    return False
