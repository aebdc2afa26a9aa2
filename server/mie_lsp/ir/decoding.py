"""The one decoder: from the tokens of an op's attributes and literals to their values."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.ir import literals
from mie_lsp.ir.attributes import (
    ArrayAttribute,
    Attribute,
    EnumAttribute,
    FlagAttribute,
    FloatAttribute,
    IntegerAttribute,
    MessageAttribute,
    OpaqueAttribute,
    StringAttribute,
    SymbolAttribute,
    TypeAttribute,
)
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
from mie_lsp.ir.selectors import parse_selector
from mie_lsp.ir.syntax import Syntax
from mie_lsp.ir.syntax_nodes import AttributeSyntax, TypeSyntax
from mie_lsp.ir.types import BIT, DEFAULT_INTEGER, UNKNOWN, Type, Verbatim
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

PARAMETER_NAMES = "parameter_names"
"""Of a declaration in generic form, which has no entry block to name its parameters."""
SEGMENT_SIZES = "segment_sizes"
"""In generic form, how many items each optional or variadic part has."""


def decode_attributes(syntax: Syntax, definition: OpDefinition | None) -> dict[str, Attribute]:
    """With the defaults of those that are left out."""
    values = written_attributes(syntax, definition)
    return {**definition.defaults, **values} if definition and definition.defaults else values


def written_attributes(syntax: Syntax, definition: OpDefinition | None) -> dict[str, Attribute]:
    """All that are written, but for a flag that is off and a variadic one with no items."""
    values = {}
    for name, written in (*syntax.loose_attributes.items(), *syntax.attributes.items()):
        part = definition.parts.get(name) if definition else None
        if (value := decode_attribute(syntax, written, part)) is not None:
            values[name] = value
    return values


def without_hints(
    values: dict[str, Attribute], syntax: Syntax, definition: OpDefinition
) -> dict[str, Attribute]:
    """Drops what only carries through the generic form what the custom form says by itself."""
    passed = sum(len(successor.arguments) for successor in syntax.successors)
    parts = [*(each.part for each in syntax.successors), *(each.part for each in syntax.regions)]
    is_split = None not in parts and sum(use.part is None for use in syntax.uses) == passed
    hints = (PARAMETER_NAMES, SEGMENT_SIZES) if is_split else (PARAMETER_NAMES,)
    return {
        name: value
        for name, value in values.items()
        if name not in hints or name in definition.parts or type(value) is not ArrayAttribute
    }


def enum_case(part: PartDefinition, case: str, type_: Type | None = None) -> EnumAttribute:
    name = part.dialect_attribute
    own_type = type_ if type_ and not name else DEFAULT_INTEGER
    return EnumAttribute(case, part.number_of(case), own_type, name)


def loose_words(syntax: Syntax) -> tuple[str, ...]:
    words = (token for token in _loose_tokens(syntax) if token.kind in (kinds.WORD, kinds.NAME))
    return tuple(map(syntax.text_of, words))


def loose_literals(syntax: Syntax) -> Iterator[Attribute]:
    for token in _loose_tokens(syntax):
        text = syntax.text_of(token)
        if token.kind in (kinds.INTEGER, kinds.FLOAT):
            yield _number(text, UNKNOWN) or _opaque(syntax, token, token)
        elif token.kind == kinds.STRING:
            yield StringAttribute(text[1:-1])
        elif token.kind == kinds.SYMBOL:
            yield SymbolAttribute(text)
        elif token.kind == kinds.DIALECT_ATTRIBUTE:
            mentions = (each for each in reversed(syntax.mentions) if each.first is token)
            if isinstance(mention := next(mentions, None), AttributeSyntax):
                yield _plain(syntax, mention)


def _loose_tokens(syntax: Syntax) -> Iterator[Token]:
    """Those after the op's name that lie in no type or attribute. Of a long literal, the first."""
    covered: set[Token] = set()
    for named in (*syntax.attributes.values(), *syntax.loose_attributes.values()):
        covered.update(syntax.tokens_between(named.key or named.first, named.last))
    for mention in syntax.mentions:
        tokens = syntax.tokens_between(mention.first, mention.last)
        covered.update(tokens if isinstance(mention, TypeSyntax) else tokens[1:])
    start = syntax.name.order if syntax.name else -1
    return (token for token in syntax.op_tokens if token.order > start and token not in covered)


def decode_attribute(
    syntax: Syntax, written: AttributeSyntax, part: PartDefinition | None
) -> Attribute | None:
    if part is None or part.role != "attribute" or written.kind == "error":
        return _plain(syntax, written)
    if not part.is_variadic:
        return _item(syntax, written, part)
    items = [_item(syntax, item, part) or _plain(syntax, item) for item in written.items]
    return ArrayAttribute(tuple(items)) if items else None


def _item(syntax: Syntax, written: AttributeSyntax, part: PartDefinition) -> Attribute | None:
    """What the definition calls a flag, an enum, a name or a word has a spelling in each form."""
    text = syntax.text_of(written.token)
    match part.kind:
        case "flag":
            number = 1 if written.kind == "flag" else literals.integer_value(text)
            type_ = BIT if written.type in (None, DEFAULT_INTEGER) else written.type
            if number in (0, 1) and type_:
                return FlagAttribute(type_) if number else None
        case "enum":
            if case := text if text in part.values else part.case_of(literals.integer_value(text)):
                return enum_case(part, case, written.type)
        case "symbol-name":
            return StringAttribute(syntax.symbol_name(written.token)[1:])
        case "symbol" | "name":
            if kinds.is_symbol(name := syntax.symbol_name(written.token)):
                return SymbolAttribute(name)
        case "word" | "message":
            if written.kind == "string":
                text = text[1:-1]
            elif written.kind == "message":
                tokens = syntax.tokens_between(written.first, written.last)
                text = " ".join(syntax.text_of(t) for t in tokens if t.kind not in kinds.REGISTERS)
            selector = parse_selector(text) if part.kind == "message" else None
            return MessageAttribute(selector) if selector else StringAttribute(text)
    return _plain(syntax, written)


def _plain(syntax: Syntax, written: AttributeSyntax) -> Attribute:
    text = syntax.text_of(written.token)
    match written.kind:
        case "integer" | "float" if written.type:
            spelled = Verbatim((text, written.type.text), f"{text} : {written.type}")
            return _number(text, written.type) or OpaqueAttribute(spelled)
        case "string":
            return StringAttribute(text[1:-1])
        case "symbol":
            return SymbolAttribute(text)
        case "type" if written.type:
            return TypeAttribute(written.type)
        case "array":
            return ArrayAttribute(tuple(_plain(syntax, item) for item in written.items))
        case "dialect" if written.value:
            return written.value
    return _opaque(syntax, written.first, written.last)


def _number(text: str, type_: Type) -> Attribute | None:
    """None if the text tells no value of that type."""
    integer = literals.integer_value(text)
    if type_.is_integer:
        if integer is None or not literals.fits(integer, type_):
            return None
        return IntegerAttribute(literals.wrapped(integer, type_.width), type_, text)
    if integer is not None and not type_.is_float:
        return IntegerAttribute(integer, type_, text)
    value = literals.float_value(text, type_.width if type_.is_float else 64)
    return None if value is None else FloatAttribute(value, type_, text)


def _opaque(syntax: Syntax, first: Token, last: Token) -> Attribute:
    tokens = syntax.tokens_between(first, last)
    return OpaqueAttribute(Verbatim(tuple(map(syntax.text_of, tokens)), syntax.one_line(tokens)))
