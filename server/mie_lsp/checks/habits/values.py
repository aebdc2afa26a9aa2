"""MLIR's types and attributes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mie_lsp.base.spelling import shortened
from mie_lsp.checks.habits.line import Habit, Line, TokenChange
from mie_lsp.checks.habits.mlir import mlir
from mie_lsp.ir import types
from mie_lsp.syntax import tokens as kinds

_MEMREFS = ("memref", f"!{types.MEMREF}")
_DIALECT_NAMES = (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE)
_TRUTHS = {"true": "1 : i1", "false": "0 : i1"}
# `0x4*f32` is Mie, and `0x4xf32` is not.
_sizes = re.compile(r"(?:(?!0x[0-9A-Fa-f]++ ?\*)(?:[0-9]++|\?) ?[x*] ?)+").match
_is_signed = re.compile(r"[su]i[0-9]+").fullmatch


def shapes(line: Line) -> Iterator[Habit]:
    """`memref<4x?xf32>`, `memref<*xf32>` and `memref<4xf32, 1>`"""
    for name in line.find(*_MEMREFS):
        if not line.is_group(name + 1, "<") or not (items := line.items_in(name + 1)):
            continue
        end, (first, last) = line.after(name + 1), items[0]
        inside = line.written(first, last)
        sizes = _sizes(inside)
        if inside.startswith("*"):
            message = "Mie has no unranked memrefs; a bare `memref` matches every one"
            yield Habit(name, end, message)
        elif sizes and "x" in sizes[0]:
            spelled = sizes[0].replace(" ", "").replace("x", "*") + inside[sizes.end() :]
            whole = shortened(f"{line.texts[name]}<{spelled}>")
            message = f"sizes are joined by `*` in Mie: `{whole}`"
            yield Habit(name, end, message, [TokenChange(first, last, spelled)])
        elif len(items) > 1 and line.kind(last - 1) != kinds.INTEGER:
            yield Habit(name, end, "a memref has no layout or memory space in Mie")


def other_types(line: Line) -> Iterator[Habit]:
    """`tensor<4xf32>`, `bf16`, `ui8`"""
    for index in line.find_kind(kinds.WORD):
        word = line.texts[index]
        if not _is_value_expected(line, index):
            continue
        if word in mlir().types:
            message = f"`{word}` is MLIR's, and Mie has no such type"
            yield Habit(index, _after_angles(line, index), message)
        elif _is_signed(word):
            message = f"an integer type has no sign in Mie: `{word[1:]}`"
            yield Habit(index, index + 1, message)


def other_attributes(line: Line) -> Iterator[Habit]:
    """`true`, `dense<0> : tensor<4xi8>`"""
    for index in line.find(*_TRUTHS, *mlir().attributes):
        if not _is_value_expected(line, index):
            continue
        word, end = line.texts[index], _after_angles(line, index)
        is_typed = line.text(end) == ":" and line.kind(end + 1) == kinds.WORD
        end = _after_angles(line, end + 1) if is_typed else end
        if word not in _TRUTHS:
            yield Habit(index, end, f"`{word}` is MLIR's, and Mie has no such attribute")
        elif line.text(index - 1) in ("=", "[") or line.kind(index - 1) == kinds.OP_NAME:
            is_bit = not is_typed or line.texts[end - 1] == types.BIT.text
            changes = [TokenChange(index, end, _TRUTHS[word])] if is_bit else []
            yield Habit(index, end, f"`{word}` is `{_TRUTHS[word]}` in Mie", changes)


def flags(line: Line) -> Iterator[Habit]:
    """`overflow<nsw>` and `fastmath = #arith.fastmath<none>`. Only `none` means nothing."""
    for index in line.find_kind(kinds.WORD, kinds.DIALECT_ATTRIBUTE):
        name = line.texts[index].rpartition(".")[2]
        is_defined = line.texts[index][1:] in line.vocabulary.attributes
        if name in mlir().flags and line.is_group(index + 1, "<") and not is_defined:
            end = line.after(index + 1)
            is_entry = line.text(index - 1) == "=" and line.text(index - 3) in ("{", ",")
            removal = line.without_entry(index - 2, end) if is_entry else TokenChange(index, end)
            is_alone = line.text(end) in (",", "}") if is_entry else line.kind(index) == kinds.WORD
            changes = [removal] if is_alone and line.written(index + 1, end) == "<none>" else []
            yield Habit(index, end, f"Mie has no `{name}` flags", changes)


def dictionaries(line: Line) -> Iterator[Habit]:
    """`{inline}`, `{outer = {inner = 1}}`, and one that belongs to a parameter."""
    for opener in line.find("{"):
        if not line.is_group(opener, "{"):
            continue
        end = line.after(opener)
        if line.text(opener - 1) in ("=", "["):
            yield Habit(opener, end, "a dictionary is no attribute in Mie")
        elif line.syntax.style == "custom" and line.text(end) in (",", ")", "loc"):
            yield Habit(opener, end, "a parameter or a result has no attributes in Mie")
        for start, stop in line.items_in(opener):
            key = line.texts[start]
            is_key = line.kind(start) in (kinds.WORD, kinds.NAME) and key not in line.vocabulary.ops
            if is_key and stop == start + 1:
                message = f"expected `=` and a value after `{key}`; Mie has no unit attributes"
                yield Habit(start, stop + 1, message)


def aliases(line: Line) -> Iterator[Habit]:
    """`#map = affine_map<...>` and `!buffer = memref<...>`, and their uses."""
    for index in line.find_kind(*_DIALECT_NAMES):
        name = line.texts[index]
        remedy = f"write the {'type' if name[0] == '!' else 'attribute'} in full"
        if index == 0 and line.text(1) == "=":
            yield Habit(0, 1, f"Mie has no aliases; {remedy} wherever `{name}` is used")
        elif index and "." not in name and line.text(index + 1) != "<":
            message = f"`{name}` is no known dialect, and Mie has no aliases; {remedy}"
            yield from [] if line.vocabulary.knows(name[1:]) else [Habit(index, index + 1, message)]


def _is_value_expected(line: Line, index: int) -> bool:
    is_first = line.kind(index - 1) == kinds.OP_NAME
    is_result = line.text(index - 1) == "=" and line.syntax.name is None
    return is_first or (line.kind(index - 1) == kinds.PUNCTUATION and not is_result)


def _after_angles(line: Line, index: int) -> int:
    return line.after(index + 1) if line.is_group(index + 1, "<") else index + 1
