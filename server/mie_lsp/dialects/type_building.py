"""Builds the type that an expression such as `!toy.tensor(sizes, f32)` asks for."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.asm.format.parameter_printer import print_parameters, speller
from mie_lsp.asm.parameter_rules import broken_rule
from mie_lsp.base import limits
from mie_lsp.ir import types
from mie_lsp.ir.definitions import PartDefinition, TypeDefinition
from mie_lsp.ir.expressions import MOST_BITS, Undefined, Value
from mie_lsp.ir.types import UNKNOWN, Type, TypeParameter
from mie_lsp.syntax.tokens import is_word

LONGEST_BUILT_TYPE = 1_000
"""In characters. Without a limit, each op of a chain could double a type."""


def build_type(definition: TypeDefinition, arguments: Sequence[Value]) -> Type:
    """Raises `Undefined` unless that is a type that could be written."""
    if definition.name == types.MEMREF:
        sizes, element = _shape(arguments[0]), _item(definition.parameters[1], arguments[1])
        if not (isinstance(sizes, tuple) and isinstance(element, Type)) or element.text == "()":
            raise Undefined
        return _bounded(types.memref(sizes, element))
    parts = definition.parameters
    values = {part.name: _left_out(part) for part in parts}
    for part, argument in zip(parts, arguments, strict=False):
        values[part.name] = _parameter(part, argument, definition)
    width = values.get("width")
    if definition.name == types.INTEGER:
        if not (isinstance(width, int) and 0 < width <= limits.TYPE_WIDTH):
            raise Undefined
        return types.integer(width)
    if definition.name == types.FLOAT:
        if not (isinstance(width, int) and width in types.FLOAT_WIDTHS):
            raise Undefined
        return types.floating(width)
    if print_parameters(definition, values) is None or broken_rule(definition, values):
        raise Undefined
    return _bounded(types.parametrized(definition.name, values, speller(definition)))


def _bounded(type_: Type) -> Type:
    if len(type_.text) > LONGEST_BUILT_TYPE:
        raise Undefined
    return type_


def _left_out(part: PartDefinition) -> TypeParameter:
    return () if part.default_parameter is None else part.default_parameter


def _parameter(part: PartDefinition, value: Value, definition: TypeDefinition) -> TypeParameter:
    if part.kind == "flag" and isinstance(value, bool):
        return (part.name,) * value
    if part.is_variadic:
        if not isinstance(value, tuple):
            raise Undefined
        return tuple(_item(part, each) for each in value)
    item = _item(part, value)
    if item == () and part.name not in definition.shapes_before_types:
        raise Undefined
    return (item,) if part.is_optional and part.default_parameter is None else item


def _item(part: PartDefinition, value: Value) -> TypeParameter:
    match part.kind, value:
        case "shape", _:
            return _shape(value)
        case "type", Type() | None:
            return value if isinstance(value, Type) else UNKNOWN
        case "integer", int() if type(value) is int and value.bit_length() <= MOST_BITS:
            return value
        case "string", str() if '"' not in value and "\\" not in value and value.isprintable():
            return f'"{value}"'
        case "word" | "enum", str() if is_word(value) and value in (part.values or (value,)):
            return value
    raise Undefined


def _shape(value: Value) -> tuple[int | str, ...] | str:
    if value is None:
        return types.UNKNOWN_SHAPE
    if not isinstance(value, tuple) or len(value) > limits.NESTING:
        raise Undefined
    return tuple(map(_size, value))


def _size(value: Value) -> int | str:
    if value is None:
        return types.UNKNOWN_SIZE
    if type(value) is not int or value < 0 or value.bit_length() > MOST_BITS:
        raise Undefined
    return value
