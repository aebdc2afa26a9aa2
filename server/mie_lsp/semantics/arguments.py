"""Finds the function that a user names, and reads its arguments from their text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from mie_lsp.base import limits
from mie_lsp.base.spelling import counted, did_you_mean, nearest, one_of, shortened
from mie_lsp.ir import literals, types
from mie_lsp.ir.nodes import Module, Op, Register
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.walk import ancestors, locate
from mie_lsp.semantics.program import Program, is_named_function
from mie_lsp.semantics.rules import is_number
from mie_lsp.semantics.stops import Limits
from mie_lsp.semantics.values import (
    Buffer,
    Cell,
    Value,
    element_of,
    is_pointer,
    size_of,
    sizes_of,
    spell,
)

_Nested: TypeAlias = "str | list[_Nested]"

_MOST_LINES_LISTED = 5
_REPEAT = "..."
_tokens = re.compile(r"[][,]|[^][,\s]+").findall
_stated_type = re.compile(r"(.*?)\s*:\s*(index|[if][1-9]\d{0,6})([\s\]]*)", re.S | re.A).fullmatch
_is_float = re.compile(
    r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|nan)|0x[\da-f]+", re.I | re.A
).fullmatch


class BadCall(Exception):
    """The function or an argument is not as it must be. The message is for the user."""


class ArgumentMemory:
    """The memrefs and pointers among a run's arguments. Make it before the run."""

    def __init__(self, function: Op, values: Sequence[Value]) -> None:
        self._entries = [
            (parameter, value, spell(value, parameter.type))
            for parameter, value in zip(parameters_of(function), values, strict=False)
            if isinstance(value, Buffer | Cell)
        ]

    def contents(self) -> list[str]:
        return [spell(value, parameter.type) for parameter, value, _ in self._entries]

    def changes(self) -> list[str]:
        """For each that the run has changed, `%m = [1,2]`."""
        return [
            f"{parameter.name} = {after}"
            for parameter, value, before in self._entries
            if (after := spell(value, parameter.type)) != before
        ]


def find_function(program: Program, name: str, row: int | None = None) -> Op:
    """`row` picks among several of one name: the last that starts at or above it.

    With no name, it is the function that holds the row.
    """
    name = "@" + name.removeprefix("@")
    if name == "@" and row is not None:
        if function := function_at(program.analysis.module, row):
            return function
        raise BadCall(f"line {row + 1} is in no function that has a name")
    found = program.functions_named(name)
    if not found:
        where = " in the program after this line's dump" if program.dump else ""
        hint = did_you_mean(nearest(name, program.function_names()))
        raise BadCall(f"no function is named `{name}`{where}{hint}")
    found = [each for each in found if has_body(each)] or found
    if row is not None:
        return next((each for each in reversed(found) if each.row <= row), found[0])
    if len(found) > 1:
        lines = [str(each.row + 1) for each in found]
        lines[_MOST_LINES_LISTED:] = ["a later one"] if lines[_MOST_LINES_LISTED:] else []
        raise BadCall(f"{len(found)} functions are named `{name}`; give the line: {one_of(lines)}")
    return found[0]


def function_at(module: Module, row: int) -> Op | None:
    """The innermost that holds the row."""
    region, _, op = locate(module, row)
    inner = op or region.op
    return next(filter(is_named_function, (inner, *ancestors(inner)) if inner else ()), None)


def has_body(function: Op) -> bool:
    return any(region.blocks for region in function.regions)


def parameters_of(function: Op) -> Sequence[Register]:
    return function.regions[0].parameters if function.regions else ()


def split_arguments(line: str) -> list[str]:
    """Blanks and commas part them, except inside brackets."""
    found, depth = [""], 0
    for character in line:
        if character == "[":
            depth += 1
        elif character == "]":
            depth -= 1
        if depth <= 0 and (character == "," or character.isspace()):
            found.append("")
        else:
            found[-1] += character
    return [each for each in found if each]


def read_arguments(
    function: Op, texts: Sequence[str], memory: int = Limits().memory
) -> list[Value]:
    if function.is_broken:
        # Its parameters are anyone's guess, and the run stops at its header.
        return []
    parameters = parameters_of(function)
    if len(texts) != len(parameters):
        listed = ", ".join(f"{each.name}: {each.type}" for each in parameters)
        wanted = counted(len(parameters), "argument") + (f" (`{listed}`)" if listed else "")
        raise BadCall(f"`{function.symbol}` takes {wanted}, but is given {len(texts)}")
    values = []
    for parameter, text in zip(parameters, texts, strict=True):
        try:
            values.append(value := read_value(text, parameter.type, memory))
        except BadCall as error:
            raise BadCall(f"argument `{parameter.name}: {parameter.type}`: {error}") from error
        memory -= size_of(value.shape) if isinstance(value, Buffer) else 0
    return values


def read_value(text: str, type_: Type, memory: int = Limits().memory) -> Value:
    if is_pointer(type_):
        return _cell(text)
    if type_.name == types.MEMREF:
        return _buffer(text, type_, memory)
    return _number(text.strip(), type_)


def _number(text: str, type_: Type) -> int | float:
    if not is_number(type_):
        raise BadCall(f"a run has no values of `{type_}`")
    found = f"found `{shortened(text)}`" if text else "found nothing"
    if type_.is_float:
        spelling = text.lower() if _is_float(text) else None
        if spelling is None or (number := literals.float_value(spelling, type_.width)) is None:
            raise BadCall(f"expected a float such as `1.5`, {found}")
        return number
    if type_.width == 1 and text in ("true", "false"):
        return int(text == "true")
    integer = literals.integer_value(text.removeprefix("+"))
    if integer is None:
        raise BadCall(f"expected an integer, {found}")
    if not literals.fits(integer, type_):
        raise BadCall(f"`{shortened(text)}` does not fit `{type_}`")
    return literals.wrapped(integer, type_.width)


def _cell(text: str) -> Cell:
    text, type_ = _without_type(text)
    match _nested(text):
        case []:
            return Cell()
        case [str(number)] if type_ is not UNKNOWN:
            return Cell(_number(number, type_), type_)
    raise BadCall("expected what it points to, such as `[5:i32]`, or `[]` for nothing yet")


def _buffer(text: str, type_: Type, memory: int) -> Buffer:
    text, stated = _without_type(text)
    element = stated if element_of(type_) is UNKNOWN else element_of(type_)
    if element is UNKNOWN or not types.matches(stated, element):
        raise BadCall("expected the elements' type after the last of them, as in `[1,2:i32]`")
    nested = _nested(text)
    given = [len(row) for row in _first_rows(nested)]
    sizes = sizes_of(type_)
    sizes = (None,) * len(given) if sizes is None else sizes
    given += [0] * len(sizes)
    shape = tuple(given[axis] if size is None else size for axis, size in enumerate(sizes))
    if size_of(shape) > memory:
        raise BadCall(f"its elements pass the limit on memory, which has room for {memory:,}")
    return Buffer(shape, element, _items(nested, shape, sizes, element))


def _items(
    nested: _Nested, shape: Sequence[int], sizes: Sequence[int | None], element: Type
) -> list[Value | None]:
    if not shape:
        if not isinstance(nested, str):
            raise BadCall("expected an element, found a list: the brackets nest too deeply")
        return [None if nested == "?" else _number(nested, element)]
    if isinstance(nested, str):
        example = "[" * len(shape) + "1,2" + "]" * len(shape)
        raise BadCall(f"expected a list such as `{example}`, found `{shortened(nested)}`")
    repeats = len(nested) > 1 and nested[-1] == _REPEAT
    if repeats and sizes[0] is None:
        raise BadCall(f"`{_REPEAT}` needs a size, and the type has `?`")
    rows = nested[:-1] if repeats else nested
    missing = shape[0] - len(rows)
    if missing < 0 or (missing and not repeats):
        hint = f"; `{_REPEAT}` after the last repeats it" if missing > 0 and sizes[0] else ""
        raise BadCall(f"expected {counted(shape[0], 'element')}, found {len(rows)}{hint}")
    parts = [_items(row, shape[1:], sizes[1:], element) for row in rows]
    return [item for part in parts for item in part] + (parts[-1] * missing if missing else [])


def _first_rows(nested: _Nested) -> Iterator[list[_Nested]]:
    while isinstance(nested, list):
        yield nested
        nested = nested[0] if nested else ""


def _without_type(text: str) -> tuple[str, Type]:
    match = _stated_type(text) if ":" in text else None
    if match is None:
        return text, UNKNOWN
    name = match[2]
    sized = types.integer if name[0] == "i" else types.floating
    return match[1] + match[3], types.INDEX if name == "index" else sized(int(name[1:]))


def _nested(text: str) -> _Nested:
    open_lists: list[list[_Nested]] = [[]]
    previous = "["
    for token in _tokens(text):
        follows_item = previous not in ("[", ",")
        is_in_place = follows_item == (token in ",]") or (previous, token) == ("[", "]")
        if not is_in_place or (token in ",]" and len(open_lists) == 1):
            raise BadCall(f"expected a list such as `[1,2]`, but `{shortened(token)}` is astray")
        if token == "[":
            open_lists.append([])
        elif token == "]":
            closed = open_lists.pop()
            open_lists[-1].append(closed)
        elif token != ",":
            open_lists[-1].append(token)
        if len(open_lists) > limits.NESTING:
            raise BadCall(f"brackets nest at most {limits.NESTING} deep")
        previous = token
    if len(open_lists) > 1 or not open_lists[0]:
        raise BadCall("expected a list such as `[1,2]`, closed by `]`")
    return open_lists[0][0]
