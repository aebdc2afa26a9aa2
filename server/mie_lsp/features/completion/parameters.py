"""Completes between the `<` and `>` of a dialect's type or attribute."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from mie_lsp.asm.cursor import A_TYPE, Cursor, Mismatch, PastLimit
from mie_lsp.asm.format.directive import SnippetWriter, snippet_of
from mie_lsp.asm.format.parameter_matcher import ParameterMatcher
from mie_lsp.asm.format.spacing import GLUE, spaced
from mie_lsp.asm.format.usage import parameters_format
from mie_lsp.asm.type_parser import read_type
from mie_lsp.features.completion.items import Candidate
from mie_lsp.features.completion.snippets import Blank, Template
from mie_lsp.features.completion.typed import Typed, open_bracket
from mie_lsp.ir.definitions import ParametrizedDefinition
from mie_lsp.ir.types import CROSS, HAVE_SHORT_SPELLINGS
from mie_lsp.syntax import tokens as kinds
from mie_lsp.views.markup import Paragraph

_MARK = "\0"


class Inside(NamedTuple):
    words: list[Candidate]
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
    matcher, end = ParameterMatcher(cursor, definition, read_type), len(cursor.tokens) - 1
    with suppress(Mismatch, PastLimit):
        matcher.read()
    words = [
        Candidate(text[1:-1], "value", part.name, [Paragraph(part.summary)] if part.summary else ())
        if part
        else Candidate(text[1:-1], "keyword")
        for text, part in (matcher.expected if matcher.farthest == end else ())
        if text[0] == "`" and kinds.is_word(text[1:-1])
    ]
    return Inside(words, cursor.farthest == end and A_TYPE in cursor.expected)


def parameters_template(name: str, definition: ParametrizedDefinition) -> Template | None:
    """The name with its sigil, and a blank for each parameter that is not optional."""
    speller = _Speller(definition)
    text = spaced(snippet_of(parameters_format(definition), speller))
    return Template(f"{name}<{text}>".split(_MARK), speller.blanks) if text else None


class _Speller(SnippetWriter):
    def __init__(self, definition: ParametrizedDefinition) -> None:
        self.definition = definition
        self.blanks: list[Blank] = []

    def blank(self, text: str, choices: tuple[str, ...] = ()) -> str:
        self.blanks.append(Blank(text, choices=choices))
        return _MARK

    def items(self, name: str, is_list: bool) -> list[str]:
        part = self.definition.parts[name]
        if part.kind == "flag":
            return [name]
        blank = self.blank("?" if part.kind == "shape" else name, part.values)
        if name in self.definition.shapes_before_types:
            return [blank, GLUE, CROSS, GLUE]
        return [f'"{blank}"' if part.kind == "string" else blank]
