"""The one spelling of each type, attribute value and run of tokens."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal
from itertools import pairwise

from mie_lsp.base.record import replace
from mie_lsp.ir import literals, types
from mie_lsp.ir.attributes import (
    ArrayAttribute,
    Attribute,
    DialectAttribute,
    EnumAttribute,
    FlagAttribute,
    FloatAttribute,
    IntegerAttribute,
    OpaqueAttribute,
    TypeAttribute,
)
from mie_lsp.ir.syntax import Syntax
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.types import Type, TypeParameter, Verbatim
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

_MOST_FLOAT_DIGITS = 17
_ANGLES = ("<", ">")
"""With a `=` right after it, one is an operator, and neither opens nor closes anything."""


def canonical_type(type_: Type) -> Type:
    """Only what no definition reads has several spellings."""
    if "!" not in type_.text or "<" not in type_.text:
        return type_
    parameters = {name: _parameter(value) for name, value in type_.parameters.items()}
    if isinstance(angled := parameters.get("<...>"), Verbatim):
        return types.opaque(type_.name, angled)
    inputs, results, members, element = (
        [canonical_type(each) for each in type_.part(name)]
        for name in ("inputs", "results", "members", "element")
    )
    if type_.name == types.FUNCTION:
        return types.function(inputs, results)
    if type_.name == types.STORAGE:
        return types.storage(members)
    if type_.name == types.MEMREF and isinstance(shape := parameters["shape"], tuple):
        return types.memref([str(size) for size in shape], element[0])
    return types.parametrized(type_.name, parameters, type_.spell) if type_.spell else type_


def _parameter(value: TypeParameter) -> TypeParameter:
    if isinstance(value, tuple):
        return tuple(map(_parameter, value))
    if isinstance(value, Verbatim):
        return _respaced(value)
    return canonical_type(value) if isinstance(value, Type) else value


def canonical_attribute(attribute: Attribute) -> Attribute:
    """One of the same value, whose `str` is the same for all spellings of that value."""
    match attribute:
        case IntegerAttribute(value, type_, _):
            # Python refuses to print a decimal number of thousands of digits.
            text = str(value) if value.bit_length() < 1024 else hex(value)
            return IntegerAttribute(value, canonical_type(type_), text)
        case FloatAttribute(value, type_, text):
            return FloatAttribute(value, canonical_type(type_), _float(value, type_.width, text))
        case TypeAttribute(type_):
            return TypeAttribute(canonical_type(type_))
        case ArrayAttribute(items):
            return ArrayAttribute(tuple(map(canonical_attribute, items)))
        case EnumAttribute():
            return replace(attribute, type=types.DEFAULT_INTEGER)
        case DialectAttribute(values):
            return replace(attribute, value={name: _parameter(v) for name, v in values.items()})
        case FlagAttribute():
            return FlagAttribute(types.BIT)
        case OpaqueAttribute(verbatim) if verbatim.text.startswith("#"):
            return OpaqueAttribute(_respaced(verbatim))
    return attribute


def _respaced(verbatim: Verbatim) -> Verbatim:
    texts: list[str] = []
    end = 0
    for token in verbatim.tokens:
        start = verbatim.text.find(token, end)
        if token == "=" and start == end and texts and texts[-1] in _ANGLES:
            texts[-1] += token
        else:
            texts.append(token)
        end = start + len(token)
    return Verbatim(verbatim.tokens, joined(texts))


def _float(value: float, width: int, text: str) -> str:
    """The text stays where it says more than a Python float holds."""
    if math.isnan(value):
        return _nan(width, text)
    if width <= 64:
        return _shortest(value, width)
    return repr(value) if Decimal(text, Context(traps=[])) == Decimal(repr(value)) else text


def _nan(width: int, text: str) -> str:
    """Its sign and its payload count."""
    if (bits := literals.integer_value(text)) is None:
        return text
    code, pattern = literals.FLOAT_CODES[width], bits.to_bytes(width // 8, "little")
    words = {struct.pack(code, float(word)): word for word in ("nan", "-nan")}
    return words.get(pattern, f"0x{bits:X}")


def _shortest(value: float, width: int) -> str:
    if width in literals.FLOAT_CODES and math.isfinite(value):
        for digits in range(_MOST_FLOAT_DIGITS):
            if literals.rounded(short := float(f"{value:.{digits}e}"), width) == value:
                return repr(short)
    return repr(value)


def spelled_tokens(syntax: Syntax, tokens: Sequence[Token]) -> Iterator[tuple[Token, str]]:
    """With each type in its short spelling, which its first token stands for."""
    short = {
        mention.first.order: mention
        for mention in syntax.mentions
        if isinstance(mention, TypeSyntax)
        and mention.first.kind in (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE, kinds.NAME)
        and mention.type is not types.UNKNOWN
    }
    done = -1
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.order <= done:
            continue
        text = syntax.text_of(token)
        if mention := short.get(token.order):
            if mention.type.name in (types.INTEGER, types.FLOAT, *types.SHORT_NAMES):
                text, done = mention.type.text, mention.last.order
            else:
                text = "memref" if mention.type.name == types.MEMREF else f"!{text[1:]}"
        elif text in _ANGLES and following and not following.is_spaced:
            if syntax.text_of(following) == "=":
                text, done = f"{text}=", following.order
        elif token.kind == kinds.REGION or (token.kind == kinds.EMPTY_REGION and text[-1] == "}"):
            text = "{}"
        yield token, text


def joined(texts: Iterable[str]) -> str:
    """Tokens with the spacing that people use, as far as the tokens alone tell."""
    pieces: list[str] = []
    previous, angles, parentheses = "", 0, 0
    for text, following in pairwise([*texts, ""]):
        opens = text == "<" and (not previous or previous[0] in "!#" or previous[0].isalpha())
        closes = text == ">" and angles > 0
        is_tight = (
            not previous
            or opens
            or (closes and not previous.endswith("-"))
            or _is_tight(previous, text)
            or (text == ":" and (previous[0] == "^" or (previous[0] == "%" and parentheses > 0)))
            or (angles > 0 and _is_tight_in_angles(previous, text, following))
        )
        if opens:
            angles += 1
        elif closes:
            angles -= 1
        parentheses += {"(": 1, ")": -1}.get(text, 0)
        pieces.append(text if is_tight else f" {text}")
        previous = text
    return "".join(pieces)


def _is_tight(previous: str, text: str) -> bool:
    if previous in ("(", "[", "{") or text in (",", ")", "]", "}"):
        return True
    is_name = len(previous) > 1 and previous[0] in "~@^"
    return (text == "(" and is_name) or (text == "[" and previous[0] == "%")


def _is_tight_in_angles(previous: str, text: str, following: str) -> bool:
    """As in `<4*?*i8>` and `<4x?xf32>`, where that makes no other token: `0xf32` is a number."""
    if previous in ("<", "*"):
        return text != "=" if previous == "<" else "." not in text
    is_size = previous == "?" or (previous.isdigit() and previous != "0")
    is_cross = text.startswith("x") and (len(text) > 1 or following == "?")
    return text == "*" or (is_size and is_cross) or (text == "?" and previous[-1] == "x")
