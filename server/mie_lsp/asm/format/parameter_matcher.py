"""Reads the `<...>` of a dialect's type or attribute: by its format, or else as a list."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NoReturn

from mie_lsp.asm.cursor import A_TYPE, Cursor, Mismatch, PastLimit
from mie_lsp.asm.format.matcher import Matcher, Parsable
from mie_lsp.asm.format.parameter_printer import describe_parameters, print_parameters, sigiled_name
from mie_lsp.asm.verbatim import read_to_comma, verbatim
from mie_lsp.base import limits
from mie_lsp.base.spelling import one_of, shortened
from mie_lsp.ir import types
from mie_lsp.ir.definitions import ParametrizedDefinition, PartDefinition
from mie_lsp.ir.literals import integer_value
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.types import CROSS, TypeParameter
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

_A_SIZE = "a size"
_TYPE_STARTS = (kinds.WORD, kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE)
is_type_word = re.compile(r"[if][0-9]+|index|str|ptr|memref|void").fullmatch
_size_before_cross = re.compile(r"-?[0-9]+(?=x)").match
_is_decimal = re.compile(r"-?[0-9]+").fullmatch


class ParameterMatcher(Matcher):
    def __init__(
        self,
        cursor: Cursor,
        definition: ParametrizedDefinition,
        read_type: Callable[[Cursor], TypeSyntax],
    ) -> None:
        super().__init__(cursor, definition.parts)
        self.definition, self.read_type = definition, read_type
        self.items: list[tuple[str, TypeParameter]] = []
        self.split: list[tuple[int, Token]] = []
        """The tokens that stand cut in the cursor's list, as they were."""
        self.types_read = self.crosses = 0
        self.has_bad_type = False
        """If so, the mistake is likelier there than where the reading stopped."""
        self.farthest = -1
        self.expected: list[tuple[str, PartDefinition | None]] = []
        """What would have fitted at `farthest`, and as which parameter."""

    def read(self) -> dict[str, TypeParameter]:
        """Raises `Mismatch`. An optional or variadic parameter's value is a tuple."""
        cursor, format_ = self.cursor, self.definition.format
        is_open = cursor.sees("<")
        if is_open:
            cursor.advance()
            try:
                if format_ is None:
                    self._list()
                else:
                    self.match(format_)
                self.keyword(">")
            finally:
                self._mend_tokens(0)
        values = self._values()
        if not is_open and format_ and print_parameters(self.definition, values) != "":
            raise Mismatch
        return values

    def complaint(self) -> str:
        """The message for a `Mismatch`."""
        form = sigiled_name(self.definition) + describe_parameters(self.definition)
        message = f"expected `{form}`, found `{{found}}`"
        if self.has_bad_type or not (self.expected and self.definition.parameters):
            return message
        expected = one_of(dict.fromkeys(description for description, _ in self.expected))
        token = self.cursor.tokens[self.farthest]
        return f"{message}; `{shortened(self.cursor.literal(token))}` should be {expected}"

    def _values(self) -> dict[str, TypeParameter]:
        values: dict[str, TypeParameter] = {}
        for part in self.definition.parameters:
            items = [value for name, value in self.items if name == part.name]
            if part.default_parameter is not None:
                values[part.name] = items[0] if items else part.default_parameter
            elif not part.is_fixed:
                values[part.name] = tuple(items)
            elif items:
                values[part.name] = items[0]
            else:
                raise Mismatch
        return values

    def _list(self) -> None:
        cursor, parameters = self.cursor, self.definition.parameters
        for index, part in enumerate(parameters):
            while part.is_fixed or not cursor.sees(">"):
                start = cursor.index
                if self.items:
                    self.keyword(",")
                if part.is_optional and self._is_for_another(part, parameters[index + 1 :]):
                    cursor.index = start
                    break
                self.item(part.name)
                if not part.is_variadic:
                    break

    def _is_for_another(self, part: PartDefinition, later: tuple[PartDefinition, ...]) -> bool:
        token = self.cursor.token
        if not later or _starts(part, token):
            return False
        if any(_starts(each, token) for each in later):
            return True
        # Nothing fits, so all of them are worth naming.
        for each in later:
            self._note(each, *_descriptions(each))
            if each.is_fixed:
                break
        return False

    def attempt(self, format_: tuple[Parsable, ...]) -> bool:
        mark, items, split = self.cursor.mark(), len(self.items), len(self.split)
        types_read = self.types_read
        try:
            self.match(format_)
        except Mismatch:
            # To read a type twice at each level would take exponential time.
            if self.types_read > types_read:
                raise
            self.cursor.back_up(mark)
            del self.items[items:]
            self._mend_tokens(split)
            return False
        return True

    def item(self, name: str) -> None:
        cursor, part = self.cursor, self.parts[name]
        token, kind = cursor.token, part.kind
        value: TypeParameter
        if kind == "type" and (token.kind in _TYPE_STARTS or token.text in ("(", "?")):
            self.types_read += 1
            self._note(part, A_TYPE)
            value = self.read_type(cursor).type
            self.has_bad_type |= value is types.UNKNOWN and token.text != "?"
        elif kind == "shape":
            value = self._shape(part)
        elif kind == "integer" and self._sees_integer(self.definition.has_cross):
            value = self._integer(self.definition.has_cross)
        elif kind in ("type", "integer") or not _starts(part, token):
            self._fail(part, *_descriptions(part))
        elif kind == "any":
            value = verbatim(cursor, read_to_comma(cursor))
        else:
            value = cursor.literal(cursor.advance())
        self.items.append((part.name, value))

    def _shape(self, part: PartDefinition) -> TypeParameter:
        cursor = self.cursor
        has_element = part.name in self.definition.shapes_before_types
        if self._accept(types.UNKNOWN_SHAPE):
            if has_element:
                self.keyword(CROSS)
            return types.UNKNOWN_SHAPE
        sizes: list[TypeParameter] = []
        while True:
            # A `?` with no `x` after it is the element's type.
            if cursor.sees("?") and (not has_element or _is_cross(cursor.peek())):
                sizes.append(cursor.advance().text)
            elif cursor.token.text[:1].isdigit() and self._sees_integer(may_cross=True):
                sizes.append(self._integer(may_cross=True))
            elif has_element:
                self._note(part, _A_SIZE)
                return tuple(sizes)
            else:
                self._fail(part, _A_SIZE)
            if not self._accept(CROSS):
                if has_element:
                    raise Mismatch
                return tuple(sizes)

    def _sees_integer(self, may_cross: bool) -> bool:
        token = self.cursor.token
        return token.kind == kinds.INTEGER or (may_cross and bool(_size_before_cross(token.text)))

    def _integer(self, may_cross: bool) -> int:
        token = self.cursor.token
        # The lexer takes the `0xf32` of `<0xf32>` for one number.
        if may_cross and (size := _size_before_cross(token.text)):
            self._cut(size.end())
            return _bounded(size[0], token)
        return read_integer(self.cursor)

    def _accept(self, text: str) -> bool:
        cursor = self.cursor
        if text == CROSS and _is_cross(token := cursor.token):
            self.crosses += 1
            if self.crosses > limits.NESTING:
                raise PastLimit(token, f"a shape has at most {limits.NESTING} sizes")
            self._cut(1)
            return True
        if cursor.sees(text):
            cursor.advance()
            return True
        self._note(None, f"`{text}`")
        return False

    def keyword(self, text: str) -> None:
        if not self._accept(text):
            self.cursor.fail(f"`{text}`")

    def _cut(self, length: int) -> None:
        """Take the start of a token such as `x3xf64`, and leave the rest in its place."""
        cursor = self.cursor
        token = cursor.token
        if rest := cursor.literal(token)[length:]:
            self.split.append((cursor.index, token))
            cursor.tokens[cursor.index] = token._replace(
                kind=kinds.INTEGER if _is_decimal(rest) else kinds.WORD,
                text=rest,
                order=token.order + length,
                column=token.column + length,
                is_spaced=False,
            )
        else:
            cursor.advance()

    def _mend_tokens(self, kept: int) -> None:
        while len(self.split) > kept:
            index, token = self.split.pop()
            self.cursor.tokens[index] = token

    def _note(self, part: PartDefinition | None, *descriptions: str) -> None:
        if self.cursor.index > self.farthest:
            self.farthest, self.expected = self.cursor.index, []
        if self.cursor.index == self.farthest:
            self.expected += [(description, part) for description in descriptions]

    def _fail(self, part: PartDefinition, *descriptions: str) -> NoReturn:
        self._note(part, *descriptions)
        self.cursor.fail(*descriptions)


def read_integer(cursor: Cursor) -> int:
    token = cursor.take([kinds.INTEGER], "an integer")
    return _bounded(cursor.literal(token), token)


def _bounded(text: str, token: Token) -> int:
    value = integer_value(text)
    # Hex digits are worth more than decimal ones, and the value is printed in decimal.
    if value is None or value.bit_length() > 3 * limits.LITERAL_CHARACTERS:
        raise PastLimit(token, "this number is too long for a type")
    return value


def _is_cross(token: Token) -> bool:
    is_glued = token.text[:1] == CROSS and not token.is_spaced
    return token.kind == kinds.WORD and (token.text == CROSS or is_glued)


def _starts(part: PartDefinition, token: Token) -> bool:
    """Whether the token may start a valid item."""
    match part.kind:
        case "type" if token.kind == kinds.WORD:
            return bool(is_type_word(token.text))
        case "type":
            return token.kind in _TYPE_STARTS or token.text in ("(", "?")
        case "integer":
            return token.kind == kinds.INTEGER
        case "shape":
            return token.kind == kinds.INTEGER or token.text in ("?", "*")
        case "string":
            return token.kind == kinds.STRING
        case "word":
            return token.kind == kinds.WORD
        case "any":
            return token.text not in (",", ">", ")", "]", "")
    return token.kind == kinds.WORD and token.text in (part.values or (part.name,))


def _descriptions(part: PartDefinition) -> list[str]:
    if part.kind in ("enum", "flag"):
        return [f"`{word}`" for word in part.values or (part.name,)]
    named = {"integer": "an integer", "shape": _A_SIZE, "any": f"the {part.name}"}
    return [named.get(part.kind, f"a {part.kind}")]
