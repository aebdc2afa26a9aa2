"""What a user may ask of a stopped run: `%i`, `%m[1, %j]`, `%i == 3 && %x < 0.5`."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from mie_lsp.analysis.scopes import look_up
from mie_lsp.base.spelling import counted, shortened
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import BIT, Type
from mie_lsp.semantics.arguments import BadCall, read_value
from mie_lsp.semantics.machine import Frame
from mie_lsp.semantics.rules import RELATIONS, is_number
from mie_lsp.semantics.values import Buffer, Value, brief, row_of

_RELATIONS = {"==": "eq", "!=": "ne", "<=": "le", ">=": "ge", "<": "lt", ">": "gt"}
_LITERAL_TYPES = (types.integer(16_384), types.floating(64), BIT)
_split_relation = re.compile(f"({'|'.join(_RELATIONS)})").split
_split_message = re.compile(r"\{([^{}]*)\}").split
_register = re.compile(r"(%[\w.-]+)\s*(?:\[([^][]*)\])?", re.ASCII).fullmatch


class TypedValue(NamedTuple):
    value: Value | None
    """None for memory in which nothing was stored."""
    type: Type


Expression: TypeAlias = Callable[[Frame], TypedValue]


class BadExpression(Exception):
    """The message is for the user."""


def read_expression(text: str, op: Op) -> Expression:
    """Its names mean what they would in the op. It, and what it gives, raise `BadExpression`."""
    options = [[_comparison(each, op) for each in part.split("&&")] for part in text.split("||")]
    if len(options) == len(options[0]) == 1:
        return options[0][0]
    return lambda frame: TypedValue(
        any(all(holds(each, frame) for each in option) for option in options), BIT
    )


def read_message(text: str, op: Op) -> Callable[[Frame], str]:
    """A logpoint's, in which each `{expression}` stands for its value."""
    pieces = _split_message(text)
    words, expressions = pieces[::2], [read_expression(each, op) for each in pieces[1::2]]

    def write(frame: Frame) -> str:
        values = [_spelled(each, frame) for each in expressions]
        return "".join(word + value for word, value in zip(words, [*values, ""], strict=True))

    return write


def _spelled(expression: Expression, frame: Frame) -> str:
    try:
        return brief(*expression(frame))
    except BadExpression as error:
        return f"<{error}>"


def holds(expression: Expression, frame: Frame) -> bool:
    return bool(_number(expression(frame)))


def _comparison(text: str, op: Op) -> Expression:
    match [each.strip() for each in _split_relation(text)]:
        case [only]:
            return _operand(only, op)
        case [left, symbol, right]:
            first, second = _operand(left, op), _operand(right, op)
            relation = RELATIONS[_RELATIONS[symbol]]
        case _:
            raise BadExpression("join comparisons with `&&` or `||`")

    def compare(frame: Frame) -> TypedValue:
        a, b = first(frame), second(frame)
        return TypedValue(relation(_beside(left, a, b.type), _beside(right, b, a.type)), BIT)

    return compare


def _beside(text: str, operand: TypedValue, other: Type) -> int | float:
    """A literal takes the other side's type if it can, so that `0.1` equals an `f32` of 0.1."""
    if not text.startswith("%") and is_number(other):
        with suppress(BadCall):
            operand = TypedValue(read_value(text, other), other)
    return _number(operand)


def _operand(text: str, op: Op) -> Expression:
    match = _register(text)
    if match is None:
        literal = _literal(text)
        return lambda _: literal
    binding = look_up(op, match[1])
    register, error = binding.register, binding.error
    if register is None or error:
        raise BadExpression(f"`{match[1]}` has no value on line {op.row + 1}")
    indices = [_operand(each.strip(), op) for each in match[2].split(",")] if match[2] else []

    def read(frame: Frame) -> TypedValue:
        if (value := frame.value_of(register)) is None:
            raise BadExpression(f"`{register.name}` has no value yet")
        found = TypedValue(value, register.type)
        for index in indices:
            found = _indexed(found, _number(index(frame)))
        return found

    return read


def _literal(text: str) -> TypedValue:
    for type_ in _LITERAL_TYPES:
        with suppress(BadCall):
            return TypedValue(read_value(text, type_), type_)
    found = f"`{shortened(text)}`" if text else "nothing"
    raise BadExpression(f"expected a register or a number, as in `%i == 3`, but found {found}")


def _indexed(whole: TypedValue, index: int | float) -> TypedValue:
    buffer = whole.value
    if not isinstance(buffer, Buffer) or not buffer.shape:
        raise BadExpression(f"`{whole.type}` takes no index")
    if not isinstance(index, int) or not 0 <= index < buffer.shape[0]:
        raise BadExpression(f"an index is not that of one of {counted(buffer.shape[0], 'element')}")
    return TypedValue(*row_of(buffer, index))


def _number(operand: TypedValue) -> int | float:
    if not isinstance(operand.value, int | float):
        found = "nothing stored" if operand.value is None else f"`{operand.type}`"
        raise BadExpression(f"expected a number, found {found}")
    return operand.value
