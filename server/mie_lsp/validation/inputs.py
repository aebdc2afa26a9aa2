"""The inputs of two versions of a function as plain data, and how each is written for `run`."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from mie_lsp.asm.type_rules import effective_types
from mie_lsp.base.pausing import pause
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Register
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.semantics.arguments import SAME
from mie_lsp.semantics.builder import operand_types
from mie_lsp.semantics.making_up import pointee_of, type_in_use
from mie_lsp.semantics.rules import is_number
from mie_lsp.semantics.values import element_of, is_pointer, is_token_type, sizes_of, spell
from mie_lsp.validation.versions import FunctionPair, ProgramVersion

Argument: TypeAlias = "int | float | str | tuple[Argument, ...]"
"""A number; a text, such as a token or `same:1`; or the rows or elements of memory. Where the type
has more of them, the last is repeated."""
Arguments: TypeAlias = "tuple[Argument, ...]"
Position: TypeAlias = tuple[int, ...]
"""Of an argument, and then of a row or an element in it."""


class InputShape(NamedTuple):
    type: Type
    element: Type
    """The type itself, unless it is memory."""
    sizes: tuple[int | None, ...] = ()
    """None for one that the type leaves open. A pointer has one element."""

    @property
    def is_memory(self) -> bool:
        return is_pointer(self.type) or self.type.name == types.MEMREF


class InputSpace:
    """The parameters, and then each outer register that either version uses."""

    def __init__(self, pair: FunctionPair) -> None:
        shapes: dict[Hashable, InputShape] = {}
        for version in pair:
            for register, key, constant in version.inputs:
                if constant is None and (key not in shapes or shapes[key].element is UNKNOWN):
                    shapes[key] = _shape_of(register, version)
        # A pointer whose use tells nothing may be the same as one whose use does.
        told = [x for x in shapes.values() if is_pointer(x.type) and x.element is not UNKNOWN]
        self.shapes = [
            told[0] if told and is_pointer(each.type) and each.element is UNKNOWN else each
            for each in shapes.values()
        ]
        self.parameters = len(pair.before.parameter_types)
        self._positions = {key: position for position, key in enumerate(shapes)}

    def texts(self, arguments: Arguments, version: ProgramVersion) -> tuple[str, ...]:
        found: list[str] = []
        first: dict[Hashable, int] = {}
        for _, key, constant in version.inputs:
            if constant is not None:
                found.append(constant)
                continue
            position = self._positions[key]
            shape = self.shapes[position]
            if shape.is_memory and key in first:
                found.append(f"{SAME}{first[key]}")
            else:
                found.append(_spell(arguments[position], shape))
                first[key] = len(found)
        return tuple(found)


def numbers_in(
    arguments: Sequence[Argument], above: Position = ()
) -> Iterator[tuple[Position, int | float]]:
    for index, each in enumerate(arguments):
        if isinstance(each, tuple):
            yield from numbers_in(each, (*above, index))
        elif not isinstance(each, str):
            yield (*above, index), each


def replaced(arguments: Arguments, position: Position, value: Argument) -> Arguments:
    index, inner = position[0], arguments[position[0]]
    if position[1:]:
        assert isinstance(inner, tuple)
        value = replaced(inner, position[1:], value)
    return (*arguments[:index], value, *arguments[index + 1 :])


def _shape_of(register: Register, version: ProgramVersion) -> InputShape:
    type_ = type_in_use(register)
    if is_pointer(type_):
        pointee = pointee_of(register, version.program.find_callee)
        if pointee is UNKNOWN:
            pointee = _stored_type(register)
        return InputShape(
            type_, pointee, (1,) if is_number(pointee) or is_token_type(pointee) else (0,)
        )
    if type_.name != types.MEMREF:
        return InputShape(type_, type_)
    # Upstream prints `memref` for any memref.
    stated = (
        each
        for user in register.users
        for used, each in zip(user.uses, effective_types(user), strict=True)
        if used is register and sizes_of(each) is not None
    )
    full = type_ if sizes_of(type_) is not None else next(stated, None)
    if full is None:
        return InputShape(type_, types.integer(32), (None,))
    return InputShape(type_, element_of(full), sizes_of(full) or ())


def _stored_type(pointer: Register) -> Type:
    for user in pointer.users:
        if user.definition and user.definition.run == "store" and pointer in user.uses[1:2]:
            return operand_types(user)[0]
    return UNKNOWN


def _spell(argument: Argument, shape: InputShape) -> str:
    if isinstance(argument, str):
        return argument
    text = _nested(argument, shape.element, shape.sizes)
    states_type = is_pointer(shape.type) or (shape.is_memory and element_of(shape.type) is UNKNOWN)
    if states_type and is_number(shape.element):
        inside = text.rstrip("]")
        return f"{inside}:{shape.element}{text[len(inside) :]}"
    return text


def _nested(argument: Argument, element: Type, sizes: Sequence[int | None]) -> str:
    if isinstance(argument, str):
        return argument
    if not isinstance(argument, tuple):
        return spell(argument, element)
    pause()
    rows = [_nested(each, element, sizes[1:]) for each in argument]
    missing = (sizes[0] or 0) - len(rows)
    return f"[{','.join([*rows, '...'] if missing > 0 else rows)}]"
