"""Matches the keywords and items of an op, and notes on the cursor what each part was given."""

from __future__ import annotations

from mie_lsp.asm.attribute_parser import read_attribute, read_number, read_numbers, sees_number
from mie_lsp.asm.cursor import A_REGION, A_REGISTER, A_SYMBOL, Cursor
from mie_lsp.asm.format.matched import MatchedAttribute, MatchedToken, MatchedWords
from mie_lsp.asm.format.matcher import Matcher
from mie_lsp.asm.successor_parser import read_successor
from mie_lsp.asm.type_parser import read_type, read_type_before_arrow
from mie_lsp.ir import types
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
from mie_lsp.ir.syntax_nodes import AttributeSyntax
from mie_lsp.ir.types import Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token


class OpMatcher(Matcher):
    def __init__(
        self, cursor: Cursor, definition: OpDefinition, number_type: Type | None = None
    ) -> None:
        super().__init__(cursor, definition.parts)
        self.legacy_words = definition.legacy_words
        self.number_type = number_type
        """The type that the op's name gives its number, as in `i32.constant`."""

    def note_words(self, words: tuple[str, ...]) -> None:
        self.cursor.notes.append(MatchedWords(words))

    def keyword(self, text: str) -> None:
        cursor = self.cursor
        if self.legacy_words.get(cursor.token.text) == text:
            token = cursor.advance()
            message = f"`{token.text}` is an earlier spelling of `{text}`"
            cursor.notes.append(ParseError("legacy-syntax", token, token, message, text))
        elif text == "<<":
            cursor.expect("<")
            cursor.expect("<")
        else:
            cursor.expect(text)

    def item(self, name: str) -> None:
        cursor, part = self.cursor, self.parts[name]
        if part.role == "attribute":
            cursor.notes.append(MatchedAttribute(part, self._attribute(part)))
        elif part.role == "successor":
            cursor.notes.append(read_successor(cursor, part))
        elif part.role == "region":
            cursor.notes.append(MatchedToken(part, cursor.take(kinds.REGIONS, A_REGION)))
        elif part.takes_integer and cursor.token.kind == kinds.INTEGER:
            cursor.notes.append(MatchedToken(part, cursor.advance()))
        else:
            cursor.notes.append(MatchedToken(part, cursor.take(kinds.REGISTERS, A_REGISTER)))

    def _attribute(self, part: PartDefinition) -> AttributeSyntax:
        cursor, kind = self.cursor, part.kind
        first = cursor.token
        if kind in ("type", "function-type"):
            mention = (read_type_before_arrow if kind == "type" else read_type)(cursor)
            if kind == "function-type" and mention.type.name not in (types.FUNCTION, "?"):
                cursor.fail("a function type")
            return AttributeSyntax("type", first, first, mention.last, mention.type)
        if kind in ("symbol", "symbol-name", "name"):
            return AttributeSyntax("symbol", cursor.take([kinds.SYMBOL], A_SYMBOL), first, first)
        if kind in ("enum", "flag"):
            words = part.values if kind == "enum" else (part.name,)
            if first.text not in words:
                cursor.fail(*(f"`{word}`" for word in words))
            return AttributeSyntax(
                "word" if kind == "enum" else "flag", cursor.advance(), first, first
            )
        if kind in ("word", "message"):
            return AttributeSyntax("word", cursor.take([kinds.WORD], "a word"), first, first)
        if kind in ("any", "array", "dialect"):
            start = f"#{part.dialect_attribute}" if kind == "dialect" else "["
            if kind != "any" and first.text != start:
                cursor.fail(f"`{start}`")
            return read_attribute(cursor)
        attribute = self._literal(kind)
        if attribute.kind != "error":
            cursor.notes.append(attribute)
        return attribute

    def _literal(self, kind: str) -> AttributeSyntax:
        cursor = self.cursor
        first = cursor.token
        if kind == "string":
            return AttributeSyntax("string", cursor.take([kinds.STRING], "a string"), first, first)
        if kind == "numbers":
            return read_numbers(cursor)
        if kind == "integer":
            if first.kind != kinds.INTEGER:
                cursor.fail("an integer")
            return read_number(cursor, may_state=False)
        if kind == "float":
            return read_number(cursor, types.floating(64), may_state=False)
        if self.number_type is None and not sees_number(cursor) and _starts_attribute(first):
            # It is of the wrong kind, and that is to be its only mistake.
            attribute = read_attribute(cursor)
            if cursor.accept(":"):
                read_type_before_arrow(cursor)
            return attribute
        return read_number(cursor, self.number_type, may_state=self.number_type is None)


def _starts_attribute(token: Token) -> bool:
    return token.kind in (kinds.STRING, kinds.SYMBOL, kinds.DIALECT_ATTRIBUTE) or token.text == "["
