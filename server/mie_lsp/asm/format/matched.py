"""The notes that matching an op's format leaves on the cursor."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.syntax_nodes import AttributeSyntax, TypeSyntax
from mie_lsp.syntax.tokens import Token


class MatchedToken(NamedTuple):
    """An operand, a parameter or a region."""

    part: PartDefinition
    token: Token


class MatchedSuccessor(NamedTuple):
    part: PartDefinition | None
    token: Token
    arguments: list[tuple[Token, TypeSyntax]]
    last: Token


class MatchedAttribute(NamedTuple):
    part: PartDefinition
    attribute: AttributeSyntax


class MatchedTypes(NamedTuple):
    """Types to be shared out among some parts."""

    names: tuple[str, ...]
    mentions: list[TypeSyntax]
    is_item: bool = False
    """Whether it is the type of the one part's latest item."""
    optional_names: tuple[str, ...] = ()
    """The attributes among the parts that may go without a type."""


class MatchedReturns(NamedTuple):
    """The results of the function type in an attribute."""

    name: str
    mentions: list[TypeSyntax]


class MatchedWords(NamedTuple):
    """Keywords that say something that no part of the op holds."""

    words: tuple[str, ...]


def given_in(notes: Iterable[object]) -> set[str]:
    """The parts that were given an item, and `type(name)` for those that were given a type."""
    given: set[str] = set()
    for note in notes:
        if isinstance(note, MatchedToken | MatchedSuccessor | MatchedAttribute) and note.part:
            given.add(note.part.name)
        elif isinstance(note, MatchedTypes) and note.mentions:
            given.update(f"type({name})" for name in note.names)
        elif isinstance(note, MatchedReturns) and note.mentions:
            given.add(f"type({note.name})")
    return given
