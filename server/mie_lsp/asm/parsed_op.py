"""What one of the three parsers (custom, generic, unknown) made of an op's tokens."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.asm.cursor import Cursor
from mie_lsp.asm.format.matched import MatchedSuccessor
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.syntax_nodes import (
    AttributeSyntax,
    OperandSyntax,
    RegionSyntax,
    SuccessorSyntax,
    TypeSyntax,
)
from mie_lsp.ir.types import Type
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token


class ParsedOp:
    def __init__(self) -> None:
        self.operands: list[OperandSyntax] = []
        self.successors: list[SuccessorSyntax] = []
        self.regions: list[RegionSyntax] = []
        self.attributes: dict[str, AttributeSyntax] = {}
        self.result_mentions: list[TypeSyntax] = []
        self.stated_results: dict[str, tuple[Type | None, ...]] = {}
        self.references: list[Token] = []
        """Symbols that are named outside any attribute."""
        self.loose_attributes: dict[str, AttributeSyntax] = {}
        self.words: tuple[str, ...] = ()
        self.miscount: str | None = None
        """The message of the op's `arity` diagnostic."""

    def add_successor(self, matched: MatchedSuccessor) -> None:
        start = len(self.operands)
        self.operands += [
            OperandSyntax(token, stated=mention) for token, mention in matched.arguments
        ]
        arguments = tuple(range(start, len(self.operands)))
        self.successors.append(
            SuccessorSyntax(matched.token, arguments, matched.last, matched.part)
        )

    def add_entries(self, entries: list[tuple[str, AttributeSyntax]], cursor: Cursor) -> None:
        for name, attribute in entries:
            first = self.attributes.setdefault(name, attribute)
            if first is not attribute and (key := attribute.key):
                message = f"the attribute `{name}` is given twice"
                related = (first.key or first.first, "first given here")
                cursor.notes.append(
                    ParseError("duplicate-attribute", key, key, message, None, related)
                )

    def note_miscount(self, message: str) -> None:
        self.miscount = self.miscount or message


def share_out(count: int, parts: Sequence[PartDefinition]) -> list[int] | None:
    """How many of `count` items each part takes. Earlier parts take the spare ones first."""
    spare = count - sum(part.is_fixed for part in parts)
    if spare < 0:
        return None
    shares = []
    for part in parts:
        if part.is_fixed:
            shares.append(1)
        else:
            shares.append(spare if part.is_variadic else min(spare, 1))
            spare -= shares[-1]
    return None if spare else shares


def describe_count(parts: Sequence[PartDefinition], noun: str) -> str:
    least = sum(part.is_fixed for part in parts)
    plural = noun if least == 1 else f"{noun}s"
    if any(part.is_variadic for part in parts):
        return f"at least {least} {plural}"
    return f"{least} {plural}" if least == len(parts) else f"{least} to {len(parts)} {noun}s"
