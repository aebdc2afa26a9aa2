"""Reads attributes and attribute dictionaries from tokens."""

from __future__ import annotations

from mie_lsp.asm.cursor import Cursor, NestedSymbol, UnknownDialect
from mie_lsp.asm.format.parameter_printer import speller
from mie_lsp.asm.type_parser import (
    is_short_type_start,
    read_parameters,
    read_type,
    read_type_before_arrow,
)
from mie_lsp.asm.verbatim import read_angled
from mie_lsp.base.spelling import did_you_mean, nearest
from mie_lsp.ir import types
from mie_lsp.ir.attributes import Attribute, DialectAttribute
from mie_lsp.ir.decoding import enum_case
from mie_lsp.ir.definitions import AttributeDefinition
from mie_lsp.ir.syntax_nodes import AttributeSyntax, NumberSyntax
from mie_lsp.ir.types import DEFAULT_INTEGER, UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token

KINDS = {
    "any": ("an attribute", ()),
    "integer": ("an integer", ("integer",)),
    "float": ("a float", ("float",)),
    "number": ("an integer or a float", ("integer", "float")),
    "string": ("a string", ("string",)),
    "array": ("an array", ("array",)),
    "numbers": ("a number, or nested arrays of numbers", ("integer", "float", "array")),
    "type": ("a type", ("type",)),
    "function-type": ("a function type", ("type",)),
    "symbol": ("a symbol", ("symbol", "string")),
    "symbol-name": ("a string", ("string",)),
    "name": ("a name such as `@x`", ("symbol", "string")),
    "word": ("a string", ("string",)),
    "message": ("a string", ("string",)),
    "enum": ("an integer", ("integer",)),
    "flag": ("an integer", ("integer",)),
    "dialect": ("a dialect's attribute", ("dialect",)),
}
"""For each kind in a definition: what it is called, and what it may be in a dictionary."""


def is_of_kind(attribute: AttributeSyntax, kind: str) -> bool:
    if attribute.kind == "error" or kind == "any":
        return True
    if kind == "function-type" and attribute.type and attribute.type is not UNKNOWN:
        return attribute.kind == "type" and attribute.type.name == types.FUNCTION
    return attribute.kind in KINDS[kind][1]


def sees_number(cursor: Cursor) -> bool:
    token = cursor.token
    return token.kind in (kinds.INTEGER, kinds.FLOAT) or token.text in kinds.NUMBER_WORDS


def read_attribute(cursor: Cursor, number_type: Type | None = None) -> AttributeSyntax:
    """Any attribute. `number_type` is the type of a number that states none."""
    first = cursor.token
    cursor.enter()
    if sees_number(cursor):
        attribute = read_number(cursor, number_type)
    elif first.kind in (kinds.STRING, kinds.SYMBOL):
        attribute = AttributeSyntax(first.kind, cursor.advance(), first, first)
    elif cursor.sees("["):
        attribute = _read_array(cursor)
    elif first.kind == kinds.DIALECT_ATTRIBUTE and not _is_legacy_type(cursor):
        attribute = _read_long(cursor, number_type)
    elif (
        is_short_type_start(first)
        or first.kind in (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE)
        or first.text in ("(", "?")
    ):
        attribute = _read_type(cursor)
    else:
        cursor.fail("an attribute")
    cursor.depth -= 1
    if attribute.kind != "type" or attribute.token is not first:
        cursor.notes.append(attribute)
    return attribute


def read_number(
    cursor: Cursor, type_: Type | None = None, may_state: bool = True
) -> AttributeSyntax:
    if not sees_number(cursor):
        cursor.fail("a number")
    token = cursor.advance()
    if may_state and cursor.accept(":"):
        type_ = read_type_before_arrow(cursor).type
    is_float = token.kind != kinds.INTEGER and token.text != "INF"
    if type_ is None and is_float:
        cursor.report("bad-attribute", token, "expected a type after this float: `{found} : f64`")
        return AttributeSyntax("error", token, token, token, UNKNOWN)
    type_ = type_ or DEFAULT_INTEGER
    cursor.notes.append(NumberSyntax(token, type_))
    kind = "float" if type_.is_float or (is_float and not type_.is_integer) else "integer"
    return AttributeSyntax(kind, token, token, cursor.previous, type_)


def read_numbers(cursor: Cursor) -> AttributeSyntax:
    """A number with no type, or arrays of such to any depth."""
    first = cursor.token
    if not cursor.accept("["):
        type_ = DEFAULT_INTEGER if first.kind == kinds.INTEGER else types.floating(64)
        return read_number(cursor, type_, may_state=False)
    cursor.enter()
    items: list[AttributeSyntax] = []
    while not cursor.accept("]"):
        if items:
            cursor.expect(",")
        items.append(read_numbers(cursor))
    cursor.depth -= 1
    return AttributeSyntax("array", first, first, cursor.previous, items=tuple(items))


def read_dictionary(
    cursor: Cursor, number_type: Type | None = None
) -> list[tuple[str, AttributeSyntax]]:
    cursor.expect("{")
    entries: list[tuple[str, AttributeSyntax]] = []
    while not cursor.accept("}"):
        if entries:
            cursor.expect(",")
        key = cursor.take([kinds.WORD, kinds.NAME, kinds.STRING], "an attribute name")
        cursor.expect("=")
        name = cursor.literal(key).strip('"')
        entries.append((name, read_attribute(cursor, number_type)._replace(key=key)))
    return entries


def symbols_in(attribute: AttributeSyntax) -> list[Token]:
    if attribute.kind == "symbol":
        return [attribute.token]
    return [token for item in attribute.items for token in symbols_in(item)]


def wrong_kind(attribute: AttributeSyntax, subject: str, expected: str) -> ParseError:
    is_number = attribute.kind in ("integer", "float") and attribute.token is attribute.first
    last = attribute.token if is_number else attribute.last
    message = f"expected {expected} for {subject}, found `{{found}}`"
    return ParseError("bad-attribute", attribute.first, last, message)


def _is_legacy_type(cursor: Cursor) -> bool:
    name = cursor.token.text[1:]
    return name not in cursor.vocabulary.attributes and name in cursor.vocabulary.types


def _read_type(cursor: Cursor) -> AttributeSyntax:
    type_, first, last = read_type(cursor)
    return AttributeSyntax("type", first, first, last, type_)


def _read_array(cursor: Cursor) -> AttributeSyntax:
    first = cursor.advance()
    items: list[AttributeSyntax] = []
    while not cursor.accept("]"):
        if items:
            cursor.expect(",")
        items.append(read_attribute(cursor))
    return AttributeSyntax("array", first, first, cursor.previous, items=tuple(items))


def _read_long(cursor: Cursor, number_type: Type | None) -> AttributeSyntax:
    first = cursor.advance()
    name = first.text[1:]
    dialect = name.partition(".")[0]
    known = cursor.vocabulary.attributes
    if name not in known:
        has_value = bool(read_angled(cursor))
        if not cursor.vocabulary.knows(dialect):
            cursor.notes.append(UnknownDialect(dialect, first))
            return AttributeSyntax("dialect", first, first, cursor.previous)
        if f"#{name}" in cursor.vocabulary.unloaded:
            return AttributeSyntax("error", first, first, cursor.previous)
        suggestion = (other := nearest(name, known)) and f"#{other}"
        message = f"the `{dialect}` dialect has no attribute `#{name}`{did_you_mean(suggestion)}"
        cursor.report("bad-attribute", first, message, None if has_value else suggestion)
        return AttributeSyntax("error", first, first, cursor.previous)
    kind = known[name].kind
    if kind in ("enum", "parameters"):
        return _read_defined(cursor, known[name], first)
    if kind == "any":
        read_angled(cursor)
        return AttributeSyntax("dialect", first, first, cursor.previous)
    cursor.expect("<")
    if kind == "type" and cursor.token.kind == kinds.DIALECT_ATTRIBUTE:
        inner = _read_type(cursor)
    else:
        inner = read_attribute(cursor, number_type)
    attribute = inner._replace(first=first, last=cursor.expect(">"))
    if not is_of_kind(inner, kind):
        cursor.notes.append(wrong_kind(attribute, f"`#{name}`", KINDS[kind][0]))
        return attribute._replace(kind="error")
    if dialect == "builtin":
        return attribute
    cursor.notes += map(NestedSymbol, symbols_in(inner))
    return attribute._replace(kind="dialect", type=None, items=(), value=None)


def _read_defined(cursor: Cursor, definition: AttributeDefinition, first: Token) -> AttributeSyntax:
    if (values := read_parameters(cursor, definition, first)) is None:
        return AttributeSyntax("error", first, first, cursor.previous)
    value: Attribute = DialectAttribute(values, definition.name, speller(definition))
    if definition.kind == "enum":
        (part,) = definition.parameters
        value = enum_case(part, str(values[part.name]))
    return AttributeSyntax("dialect", first, first, cursor.previous, value=value)
