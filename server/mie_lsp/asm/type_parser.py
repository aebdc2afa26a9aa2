"""Reads types from tokens. A type that does not exist is reported, and reads as unknown."""

from __future__ import annotations

import re
from typing import NamedTuple

from mie_lsp.asm.cursor import A_TYPE, Cursor, Mismatch, PastLimit, UnknownDialect
from mie_lsp.asm.format.parameter_matcher import ParameterMatcher, read_integer
from mie_lsp.asm.format.parameter_printer import describe_parameters, speller
from mie_lsp.asm.parameter_rules import broken_rule
from mie_lsp.asm.verbatim import angle_step, read_angled, verbatim
from mie_lsp.base import limits
from mie_lsp.base.spelling import did_you_mean, nearest, one_of
from mie_lsp.ir import types
from mie_lsp.ir.definitions import ParametrizedDefinition, TypeDefinition
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.types import UNKNOWN, Type, TypeParameter
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token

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
    if variable := cursor.type_variables.get(first.order):
        if cursor.advance().kind == kinds.DIALECT_TYPE:
            read_angled(cursor)
        type_ = variable
    elif cursor.sees("("):
        inputs = read_parenthesized(cursor).types
        if cursor.accept("->"):
            type_ = types.function(inputs, read_type_list(cursor).types)
        else:
            type_ = types.storage(inputs)
    elif is_short_type_start(first):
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


def is_short_type_start(token: Token) -> bool:
    """Upstream prints a memref by its full name, with no `!`."""
    return token.kind == kinds.WORD or token.text == types.MEMREF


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
        depth += {"(": 1, ")": -1}.get(text, 0) + angle_step(cursor, index)
    return arrows


def _read_short(cursor: Cursor) -> Type:
    first = cursor.advance()
    word = first.text
    if word in types.LONG_NAMES:
        return types.named(types.LONG_NAMES[word])
    if word == "void":
        return types.storage(())
    if word in ("memref", types.MEMREF):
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
        shape.append(cursor.advance().text if cursor.sees("?") else read_integer(cursor))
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
        return types.opaque(name, verbatim(cursor, read_angled(cursor)))
    return _read_defined(cursor, known[name], first)


def _read_defined(cursor: Cursor, definition: TypeDefinition, first: Token) -> Type:
    name = definition.name
    if name == types.MEMREF:
        start = cursor.mark()
        try:
            return _read_memref(cursor, first)
        except Mismatch:
            cursor.back_up(start)
            read_angled(cursor)
            expected = describe_type(definition)
            cursor.report("unknown-type", first, f"expected `{expected}`, found `{{found}}`")
            return UNKNOWN
    if (values := read_parameters(cursor, definition, first)) is None:
        return UNKNOWN
    if name in (types.INTEGER, types.FLOAT):
        width = values["width"]
        assert isinstance(width, int)
        return _sized(cursor, f"{'i' if name == types.INTEGER else 'f'}{max(width, 0)}", first)
    return types.parametrized(name, values, speller(definition)) if values else types.named(name)


def read_parameters(
    cursor: Cursor, definition: ParametrizedDefinition, first: Token
) -> dict[str, TypeParameter] | None:
    """After the name of a type or an attribute. None after an error, which is reported."""
    start, matcher = cursor.mark(), ParameterMatcher(cursor, definition, read_type)
    try:
        values = matcher.read()
    except Mismatch:
        cursor.back_up(start)
        read_angled(cursor)
        message = matcher.complaint()
    else:
        message = broken_rule(definition, values) or ""
        if not message:
            return values
    is_type = isinstance(definition, TypeDefinition)
    cursor.report("unknown-type" if is_type else "bad-attribute", first, message)
    return None


def describe_type(definition: TypeDefinition) -> str:
    """How the type is written, with the names of its parameters."""
    if definition.name == types.MEMREF:
        return f"!{definition.name}<size*...*element>"
    return f"!{definition.name}{describe_parameters(definition)}"
