"""Finds the function that a user names, and reads its arguments from their text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from mie_lsp.base import limits
from mie_lsp.base.pausing import paced, pause
from mie_lsp.base.spelling import counted, did_you_mean, nearest, one_of, shortened
from mie_lsp.ir import literals, types
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.semantics.constants import Constants
from mie_lsp.semantics.functions import function_at, has_body
from mie_lsp.semantics.making_up import make_up, pointee_of, seed_of, type_in_use
from mie_lsp.semantics.names import function_name
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.rules import is_number
from mie_lsp.semantics.stops import Fault, Limits
from mie_lsp.semantics.values import (
    Buffer,
    Cell,
    TokenValue,
    Value,
    brief,
    copy_of,
    element_of,
    has_type,
    is_pointer,
    is_token_type,
    size_of,
    sizes_of,
    spell,
)

_Nested: TypeAlias = "str | list[_Nested]"

_MOST_LINES_LISTED = 5
SAME = "same:"
_REPEAT = "..."
_is_token = re.compile(r"[\w-][\w.-]*").fullmatch
_token_in_cell = re.compile(r"\[\s*([^\W\d][\w.-]*)\s*\]").fullmatch
_tokens = re.compile(r"[][,]|[^][,\s]+").findall
_stated_type = re.compile(r"(.*?)\s*:\s*(index|[if][1-9]\d{0,6})([\s\]]*)", re.S | re.A).fullmatch
_is_float = re.compile(
    r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|nan)|0x[\da-f]+", re.I | re.A
).fullmatch


class BadCall(Exception):
    """The function or an argument is not as it must be. The message is for the user."""


class RunArguments:
    """The values that a run starts with, and what becomes of the memory among them."""

    def __init__(self, program: Program, function: Op, texts: Sequence[str], memory: int) -> None:
        """Raises `BadCall`. An outer register that is left out has a made-up value."""
        self.values = read_arguments(program, function, texts, memory)
        self._given = len(self.values)
        self.registers = [] if function.is_broken else program.inputs_of(function).registers
        self.values += [_outer_value(program, each) for each in self.registers[self._given :]]
        self.initial = list(map(copy_of, self.values))

    def assumptions(self) -> list[str]:
        """A line for each outer register that was left out."""
        pairs = list(zip(self.registers, self.initial, strict=True))[self._given :]
        return [
            f"`{register.name}` is not given, so it is taken to be {brief(value, register.type)}"
            for register, value in pairs
        ]

    def changes(self) -> list[str]:
        """For each memref or pointer that the run has changed, `%m = [1,2]`."""
        return [
            f"{register.name} = {after}"
            for register, old, new in zip(self.registers, self.initial, self.values, strict=True)
            if isinstance(new, Buffer | Cell)
            and (after := spell(new, register.type)) != spell(old, register.type)
        ]


def _outer_value(program: Program, register: Register) -> Value:
    if constant := Constants().of(register):
        return constant.value
    pointee = pointee_of(register, program.find_callee)
    try:
        return make_up(type_in_use(register), seed_of(register.name), pointee)
    except Fault as fault:
        raise BadCall(f"`{register.name}`: {fault.message}") from fault


def find_function(program: Program, name: str, row: int | None = None) -> Op:
    """`row` picks among several of one name: the last that starts at or above it.

    With no name, it is the function that holds the row.
    """
    name = "@" + name.removeprefix("@")
    if name == "@" and row is not None:
        if function := function_at(program.analysis.module, row):
            return function
        raise BadCall(f"line {row + 1} is in no function")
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
    program: Program, function: Op, texts: Sequence[str], memory: int = Limits().memory
) -> list[Value]:
    if function.is_broken:
        # Its parameters are anyone's guess, and the run stops at its header.
        return []
    inputs = program.inputs_of(function)
    if not len(inputs.parameters) <= len(texts) <= len(inputs.registers):
        wanted = _listed(inputs.parameters, "argument")
        if inputs.outer:
            wanted += f" and up to {_listed(inputs.outer, 'outer register')}"
        raise BadCall(f"`{function_name(function)}` takes {wanted}, but is given {len(texts)}")
    values: list[Value] = []
    for register, text in zip(inputs.registers, texts, strict=False):
        type_ = type_in_use(register)
        try:
            if text.startswith(SAME):
                values.append(_same_memory(text, type_, values))
                continue
            if not program.has_effects:
                _refuse_tokens(type_)
            values.append(value := read_value(text, type_, memory))
        except BadCall as error:
            raise BadCall(f"argument `{register.name}: {register.type}`: {error}") from error
        memory -= size_of(value.shape) if isinstance(value, Buffer) else 0
    return values


def _refuse_tokens(type_: Type) -> None:
    # A memref's argument may state the type of its elements.
    if type_.name == types.MEMREF and element_of(type_) is not UNKNOWN:
        type_ = element_of(type_)
    if is_token_type(type_):
        raise BadCall(f"a run has no values of `{type_}`, unless it has `--effects`")


def _listed(registers: Sequence[Register], noun: str) -> str:
    listed = ", ".join(f"{each.name}: {each.type}" for each in registers)
    return counted(len(registers), noun) + (f" (`{listed}`)" if listed else "")


def _same_memory(text: str, type_: Type, earlier: Sequence[Value]) -> Value:
    by_text = {f"{SAME}{n}": value for n, value in enumerate(earlier, 1)}
    value = by_text.get(text)
    if not isinstance(value, Buffer | Cell):
        raise BadCall(f"`{shortened(text)}` names no earlier memref or pointer; they count from 1")
    if not has_type(value, type_):
        raise BadCall(f"`{text}` names memory of another type")
    return value


def read_value(text: str, type_: Type, memory: int = Limits().memory) -> Value:
    if is_pointer(type_):
        return _cell(text)
    if type_.name == types.MEMREF:
        return _buffer(text, type_, memory)
    return _scalar(text.strip(), type_)


def _scalar(text: str, type_: Type) -> Value:
    if not is_token_type(type_):
        return _number(text, type_)
    if not _is_token(text):
        raise BadCall(f"expected a word such as `a` to stand for it, found `{shortened(text)}`")
    return TokenValue(text)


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
    if token := _token_in_cell(text.strip()):
        return Cell(TokenValue(token[1]))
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
        return [None if nested == "?" else _scalar(nested, element)]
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
    pause()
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
    for token in paced(_tokens(text)):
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
