"""Reads types from tokens. A type that does not exist is reported, and reads as unknown."""

from __future__ import annotations

import re
from typing import NamedTuple

from mie_lsp.asm.cursor import Cursor, Mismatch, NestedSymbol, PastLimit, UnknownDialect
from mie_lsp.base import limits
from mie_lsp.base.spelling import did_you_mean, nearest, one_of
from mie_lsp.ir import types
from mie_lsp.ir.definitions import PartDefinition, TypeDefinition
from mie_lsp.ir.literals import integer_value
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.types import UNKNOWN, Type, TypeParameter, Verbatim
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token

A_TYPE = "a type"
SHORT_TYPES = (
    *(f"i{width}" for width in (1, 8, 16, 32, 64)),
    *(f"f{width}" for width in types.FLOAT_WIDTHS),
    *types.SHORT_NAMES.values(),
)
is_sized = re.compile(r"[if][0-9]+").fullmatch

_SYNONYMS = {"bool": "i1", "int": "i32", "float": "f32", "double": "f64", "string": "str"}


class TypeList(NamedTuple):
    mentions: list[TypeSyntax]
    first: Token
    last: Token

    @property
    def types(self) -> tuple[Type, ...]:
        return tuple(mention.type for mention in self.mentions)


def read_type(cursor: Cursor) -> TypeSyntax:
    """One type. `(...)` is a storage type, or with `->` after it the start of a function type."""
    first = cursor.token
    cursor.enter()
    if cursor.sees("("):
        inputs = read_parenthesized(cursor).types
        if cursor.accept("->"):
            type_ = types.function(inputs, read_type_list(cursor).types)
        else:
            type_ = types.storage(inputs)
    elif first.kind == kinds.WORD:
        type_ = _read_short(cursor)
    elif first.kind in (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE):
        type_ = _read_long(cursor)
    elif cursor.sees("?"):
        cursor.advance()
        type_ = UNKNOWN
    else:
        cursor.fail(A_TYPE)
    cursor.depth -= 1
    mention = TypeSyntax(type_, first, cursor.previous)
    cursor.notes.append(mention)
    return mention


def read_type_before_arrow(cursor: Cursor) -> TypeSyntax:
    """One type, where a `->` that is not part of it may follow."""
    if cursor.sees("(") and _arrows_ahead(cursor) == 1:
        members = read_parenthesized(cursor)
        return TypeSyntax(types.storage(members.types), members.first, members.last)
    return read_type(cursor)


def read_type_list(cursor: Cursor, commas: bool = False, before_arrow: bool = False) -> TypeList:
    """What follows `:` or `->`: `void`, `(T, ...)`, `T`, or if `commas`, also `T, ...`."""
    first = cursor.token
    if cursor.sees("void"):
        return TypeList([], first, cursor.advance())
    if cursor.sees("(") and _arrows_ahead(cursor) <= before_arrow:
        start = cursor.mark()
        listed = read_parenthesized(cursor)
        if not (commas and cursor.sees(",")):
            return listed
        cursor.back_up(start)
    read = read_type_before_arrow if before_arrow else read_type
    mentions = [read(cursor)]
    while commas:
        start = cursor.mark()
        try:
            cursor.expect(",")
            mentions.append(read(cursor))
        except Mismatch:
            cursor.back_up(start)
            break
    return TypeList(mentions, first, cursor.previous)


def read_parenthesized(cursor: Cursor) -> TypeList:
    first = cursor.expect("(")
    mentions = []
    if cursor.sees("void") and cursor.peek().text == ")":
        cursor.advance()
    elif not cursor.sees(")"):
        mentions.append(read_type(cursor))
        while cursor.accept(","):
            mentions.append(read_type(cursor))
    return TypeList(mentions, first, cursor.expect(")"))


def sized_type(word: str, token: Token) -> Type | None:
    """The type that `iN` or `fN` names, if there is one."""
    digits = word[1:].lstrip("0") or "0"
    if word[0] == "f":
        known = digits in map(str, types.FLOAT_WIDTHS)
        return types.floating(int(digits)) if known else None
    if len(digits) > len(str(limits.TYPE_WIDTH)) or int(digits) > limits.TYPE_WIDTH:
        raise PastLimit(token, f"an integer type is at most {limits.TYPE_WIDTH:,} bits wide")
    return types.integer(int(digits)) if digits != "0" else None


def angle_step(cursor: Cursor, index: int) -> int:
    """1 if the token there opens a `<...>`, and -1 if it closes one. `<=` and `>=` do neither."""
    text = cursor.tokens[index].text
    if text not in ("<", ">"):
        return 0
    following = cursor.tokens[index + 1]
    if following.text == "=" and not following.is_spaced:
        return 0
    return 1 if text == "<" else -1


def read_angled(cursor: Cursor) -> list[Token]:
    """The tokens from a `<` to its `>`, if the cursor is at one."""
    start, angles, brackets = cursor.index, 0, 0
    while cursor.sees("<") or angles:
        token = cursor.token
        if token.kind == kinds.PUNCTUATION:
            angles += angle_step(cursor, cursor.index) if angles else 1
            brackets += (token.text in "([{") - (token.text in ")]}")
        if brackets < 0 or token.kind in (kinds.END, kinds.REGION):
            cursor.fail("`>`")
        if angles > limits.NESTING:
            raise PastLimit(token, f"types nest more than {limits.NESTING} deep")
        cursor.advance()
        if not angles:
            break
    return _read_since(cursor, start)


def _read_since(cursor: Cursor, start: int) -> list[Token]:
    """Tokens that are taken as they stand. The symbols among them are still references."""
    tokens = cursor.tokens[start : cursor.index]
    cursor.notes += [NestedSymbol(token) for token in tokens if token.kind == kinds.SYMBOL]
    return tokens


def _arrows_ahead(cursor: Cursor) -> int:
    """0 if no `->` follows the parentheses at the cursor; 2 if another follows that one."""
    depth = arrows = 0
    for index in range(cursor.index, len(cursor.tokens)):
        token = cursor.tokens[index]
        text = token.text if token.kind == kinds.PUNCTUATION else ""
        if depth == 0 and index > cursor.index:
            if text == "->":
                arrows += 1
            if arrows in (0, 2) or text in (",", ":", ")", "]", "}", ">"):
                break
        depth += (text == "(") - (text == ")") + angle_step(cursor, index)
    return arrows


def _read_short(cursor: Cursor) -> Type:
    first = cursor.advance()
    word = first.text
    if word in types.LONG_NAMES:
        return types.named(types.LONG_NAMES[word])
    if word == "void":
        return types.storage(())
    if word == "memref":
        return _read_memref(cursor, first)
    if is_sized(word):
        return _sized(cursor, word, first)
    has_parameters = bool(read_angled(cursor))
    suggestion = nearest(word, ["memref"]) if has_parameters else _intended_type(word, cursor)
    message = f"expected a type, found `{word}`{did_you_mean(suggestion)}"
    cursor.report("unknown-type", first, message, None if has_parameters else suggestion)
    return UNKNOWN


def _intended_type(word: str, cursor: Cursor) -> str | None:
    full_names = (f"!{name}" for name in cursor.vocabulary.types if name.endswith(f".{word}"))
    return _SYNONYMS.get(word) or next(full_names, None) or nearest(word, [*SHORT_TYPES, "void"])


def _sized(cursor: Cursor, word: str, first: Token) -> Type:
    if type_ := sized_type(word, first):
        return type_
    widths = one_of(map(str, types.FLOAT_WIDTHS)) if word[0] == "f" else "at least 1"
    cursor.report("unknown-type", first, f"there is no type `{{found}}`: the width is {widths}")
    return UNKNOWN


def _read_memref(cursor: Cursor, first: Token) -> Type:
    if not cursor.accept("<"):
        return types.ANY_MEMREF
    shape: list[int | str] = []
    while cursor.token.kind == kinds.INTEGER or (cursor.sees("?") and cursor.peek().text == "*"):
        shape.append(cursor.advance().text if cursor.sees("?") else _read_integer(cursor))
        cursor.expect("*")
    element = read_type(cursor).type
    cursor.expect(">")
    if any(isinstance(size, int) and size < 0 for size in shape):
        reason = "no size is negative, and one that is not known is `?`"
    elif element is types.storage(()):
        reason = "`void` is no element"
    else:
        return types.memref(shape, element)
    cursor.report("unknown-type", first, f"there is no type `{{found}}`: {reason}")
    return UNKNOWN


def _read_integer(cursor: Cursor) -> int:
    token = cursor.take([kinds.INTEGER], "an integer")
    value = integer_value(cursor.literal(token))
    # Hex digits are worth more than decimal ones, and the value is printed in decimal.
    if value is None or value.bit_length() > 3 * limits.LITERAL_CHARACTERS:
        raise PastLimit(token, "this number is too long for a type")
    return value


def _read_long(cursor: Cursor) -> Type:
    first = cursor.advance()
    name = first.text[1:]
    dialect = name.partition(".")[0]
    known = cursor.vocabulary.types
    if cursor.vocabulary.knows(dialect) and name not in known:
        has_parameters = bool(read_angled(cursor))
        if f"!{name}" in cursor.vocabulary.unloaded:
            return UNKNOWN
        suggestion = (other := nearest(name, known)) and f"!{other}"
        message = f"the `{dialect}` dialect has no type `{first.text}`{did_you_mean(suggestion)}"
        cursor.report("unknown-type", first, message, None if has_parameters else suggestion)
        return UNKNOWN
    if first.kind == kinds.DIALECT_ATTRIBUTE:
        message = f"`{first.text}` is an earlier spelling of `!{name}`"
        cursor.notes.append(ParseError("legacy-syntax", first, first, message, f"!{name}"))
    if name not in known:
        cursor.notes.append(UnknownDialect(dialect, first))
        return types.opaque(name, _verbatim(cursor, read_angled(cursor)))
    start = cursor.mark()
    try:
        return _read_parameters(cursor, known[name], first)
    except Mismatch:
        cursor.back_up(start)
        read_angled(cursor)
        expected = describe_type(known[name])
        cursor.report("unknown-type", first, f"expected `{expected}`, found `{{found}}`")
        return UNKNOWN


def describe_type(definition: TypeDefinition) -> str:
    """How the type is written, with the names of its parameters."""
    names = [
        f"{p.name}, ..." if p.is_variadic else f"[{p.name}]" if p.is_optional else p.name
        for p in definition.parameters
    ]
    if definition.name == types.MEMREF:
        return f"!{definition.name}<size*...*element>"
    return f"!{definition.name}<{', '.join(names)}>" if names else f"!{definition.name}"


def _read_parameters(cursor: Cursor, definition: TypeDefinition, first: Token) -> Type:
    name = definition.name
    if name == types.MEMREF:
        return _read_memref(cursor, first)
    values: dict[str, TypeParameter] = {}
    is_open = cursor.sees("<") and bool(cursor.advance())
    for parameter in definition.parameters:
        items: list[TypeParameter] = []
        while is_open and not cursor.sees(">") and (parameter.is_variadic or not items):
            if cursor.previous.text != "<":
                cursor.expect(",")
            items.append(_read_parameter(cursor, parameter))
        if parameter.is_fixed and not items:
            raise Mismatch
        values[parameter.name] = items[0] if parameter.is_fixed else tuple(items)
    if is_open:
        cursor.expect(">")
    if name in (types.INTEGER, types.FLOAT):
        width = values["width"]
        assert isinstance(width, int)
        return _sized(cursor, f"{'i' if name == types.INTEGER else 'f'}{max(width, 0)}", first)
    return types.named(name, values)


def _read_parameter(cursor: Cursor, parameter: PartDefinition) -> TypeParameter:
    if parameter.kind == "any":
        return _verbatim(cursor, _read_to_comma(cursor))
    if parameter.kind == "integer":
        return _read_integer(cursor)
    if parameter.kind == "string":
        return cursor.literal(cursor.take([kinds.STRING], "a string"))
    if parameter.kind in ("enum", "word"):
        if parameter.values and cursor.token.text not in parameter.values:
            raise Mismatch
        return cursor.take([kinds.WORD], "a word").text
    return read_type(cursor).type


def _read_to_comma(cursor: Cursor) -> list[Token]:
    """The tokens of one parameter, whatever they are."""
    start, depth = cursor.index, 0
    while depth or not (cursor.sees(",") or angle_step(cursor, cursor.index) < 0):
        token = cursor.advance()
        if token.kind == kinds.PUNCTUATION:
            depth += (token.text in "([{") - (token.text in ")]}")
            depth += angle_step(cursor, cursor.index - 1)
        if depth < 0 or token.kind in (kinds.END, kinds.REGION):
            raise Mismatch
    if cursor.index == start:
        raise Mismatch
    return _read_since(cursor, start)


def _verbatim(cursor: Cursor, tokens: list[Token]) -> Verbatim:
    texts = tuple(map(cursor.literal, tokens))
    spaced = (" " * token.is_spaced + text for token, text in zip(tokens, texts, strict=True))
    return Verbatim(texts, "".join(spaced).lstrip())
