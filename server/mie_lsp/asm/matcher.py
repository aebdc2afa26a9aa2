"""Matches tokens against an op's format, and notes on the cursor what each part matched."""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.asm.attribute_parser import read_attribute, read_number, read_numbers, sees_number
from mie_lsp.asm.cursor import Cursor, Mismatch
from mie_lsp.asm.type_parser import (
    TypeList,
    read_parenthesized,
    read_type,
    read_type_before_arrow,
    read_type_list,
)
from mie_lsp.ir import types
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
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
    telling_words,
    typed_names,
)
from mie_lsp.ir.syntax_nodes import AttributeSyntax, TypeSyntax
from mie_lsp.ir.types import Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token

A_REGISTER = "a register"
A_BLOCK = "a block"
A_SYMBOL = "a symbol"
A_REGION = "a region"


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
    element: Types | Returns
    listed: TypeList


class MatchedWords(NamedTuple):
    """Keywords that say something that no part of the op holds."""

    words: tuple[str, ...]


def read_successor(cursor: Cursor, part: PartDefinition | None = None) -> MatchedSuccessor:
    token = cursor.take([kinds.BLOCK], A_BLOCK)
    if cursor.sees(":") and cursor.peek().text == "(":
        # In `^next : (i32) -> ()` and `^next : () -> ()`, the colon starts the op's type.
        is_empty = cursor.peek(2).text == ")" and cursor.peek(3).text != "->"
        if is_empty or cursor.peek(2).kind in kinds.REGISTERS:
            cursor.advance()
    arguments = read_typed_registers(cursor) if cursor.sees("(") else []
    return MatchedSuccessor(part, token, arguments, cursor.previous)


def read_typed_registers(cursor: Cursor) -> list[tuple[Token, TypeSyntax]]:
    """`(%a: T, ...)`"""
    cursor.expect("(")
    registers: list[tuple[Token, TypeSyntax]] = []
    while not cursor.accept(")"):
        if registers:
            cursor.expect(",")
        register = cursor.take(kinds.REGISTERS, A_REGISTER)
        cursor.expect(":")
        registers.append((register, read_type(cursor)))
    return registers


class Matcher:
    def __init__(
        self, cursor: Cursor, definition: OpDefinition, number_type: Type | None = None
    ) -> None:
        self.cursor = cursor
        self.definition = definition
        self.number_type = number_type
        """The type that the op's name gives its number, as in `i32.constant`."""

    def match(self, format_: Format) -> None:
        for element in format_:
            self.match_element(element)

    def match_element(self, element: Element) -> None:
        cursor = self.cursor
        match element:
            case Keyword(text):
                self._keyword(text)
            case Variable(name, is_list=True):
                self._attempt((Repeat((Variable(name, False),), with_commas=True),))
            case Variable(name):
                self._item(self.definition.parts[name])
            case Types():
                cursor.notes.append(MatchedTypes(element, self._types(element)))
            case Returns():
                cursor.notes.append(MatchedTypes(element, read_type_list(cursor)))
            case Message(values, attribute):
                self._message(self.definition.parts[values], self.definition.parts[attribute])
            case Choice(options, is_optional):
                if not self._choose((*options, ()) if is_optional else options):
                    raise Mismatch
            case Repeat(body, with_commas):
                if with_commas:
                    self.match(body)
                    body = (Keyword(","), *body)
                start = -1
                while start < cursor.index:
                    start = cursor.index
                    self._choose((body, ()))

    def _choose(self, options: tuple[Format, ...]) -> bool:
        notes = self.cursor.notes
        start = len(notes)
        for index, option in enumerate(options):
            if self._attempt(option):
                rivals = options[:index] + options[index + 1 :]
                if option and (words := telling_words(option, rivals, _written(notes[start:]))):
                    notes.append(MatchedWords(words))
                return True
        return False

    def _attempt(self, format_: Format) -> bool:
        start = self.cursor.mark()
        try:
            self.match(format_)
        except Mismatch:
            self.cursor.back_up(start)
            return False
        return True

    def _keyword(self, text: str) -> None:
        cursor = self.cursor
        if self.definition.legacy_words.get(cursor.token.text) == text:
            token = cursor.advance()
            message = f"`{token.text}` is an earlier spelling of `{text}`"
            cursor.notes.append(ParseError("legacy-syntax", token, token, message, text))
        elif text == "<<":
            cursor.expect("<")
            cursor.expect("<")
        elif text:
            cursor.expect(text)

    def _item(self, part: PartDefinition) -> None:
        cursor = self.cursor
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

    def _types(self, element: Types) -> TypeList:
        cursor = self.cursor
        if element.is_item:
            mention = (read_type_before_arrow if element.before_arrow else read_type)(cursor)
            return TypeList([mention], mention.first, mention.last)
        if element.parenthesized and not cursor.sees("void"):
            return read_parenthesized(cursor)
        if element.is_list and cursor.previous.text + cursor.token.text in ("()", "[]", "<>"):
            return TypeList([], cursor.previous, cursor.token)
        return read_type_list(cursor, element.is_list, element.before_arrow)

    def _message(self, values: PartDefinition, attribute: PartDefinition) -> None:
        cursor = self.cursor
        first = cursor.take([kinds.WORD], "a message")
        if cursor.accept("("):
            while not cursor.accept(")"):
                if cursor.previous.text != "(":
                    cursor.expect(",")
                cursor.take([kinds.WORD], "a key")
                cursor.expect(":")
                self._item(values)
        elif cursor.accept(":"):
            self._item(values)
            while cursor.token.kind == kinds.WORD:
                cursor.advance()
                cursor.expect(":")
                self._item(values)
        message = AttributeSyntax("message", first, first, cursor.previous)
        cursor.notes.append(MatchedAttribute(attribute, message))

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


def _written(notes: list[object]) -> set[str]:
    written: set[str] = set()
    for note in notes:
        if isinstance(note, MatchedToken | MatchedSuccessor | MatchedAttribute) and note.part:
            written.add(note.part.name)
        elif isinstance(note, MatchedTypes) and note.listed.mentions:
            written.update(typed_names(note.element))
    return written


def _starts_attribute(token: Token) -> bool:
    return token.kind in (kinds.STRING, kinds.SYMBOL, kinds.DIALECT_ATTRIBUTE) or token.text == "["
