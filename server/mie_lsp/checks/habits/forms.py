"""How MLIR lays an op out: its header, successors, dictionaries and location."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.base.spelling import shortened
from mie_lsp.checks.habits.line import Habit, Line, TokenChange
from mie_lsp.checks.habits.mlir import mlir
from mie_lsp.checks.habits.names import bare_names
from mie_lsp.ir.definitions import FUNCTION
from mie_lsp.ir.literals import integer_value
from mie_lsp.syntax import tokens as kinds

_SEGMENT_SIZES = "operandSegmentSizes"


def locations(line: Line) -> Iterator[Habit]:
    """`loc(#loc3)`, and `#loc3 = loc("a.c":1:2)`"""
    for index in line.find("loc"):
        if line.is_group(index + 1, "("):
            is_alias = (
                index == 2 and line.kind(0) == kinds.DIALECT_ATTRIBUTE and line.text(1) == "="
            )
            start, end = 0 if is_alias else index, line.after(index + 1)
            yield Habit(
                start, end, "Mie has no locations; remove this one", line.without(start, end)
            )


def visibilities(line: Line) -> Iterator[Habit]:
    """`func.func private @f`"""
    for index in line.find(*mlir().visibilities):
        if line.kind(index - 1) == kinds.OP_NAME and line.text(index + 1).startswith("@"):
            message = f"Mie has no visibility; remove `{line.texts[index]}`"
            changes = [TokenChange(index, index + 1), *_empty_body(line)]
            yield Habit(index, index + 1, message, changes)


def unnamed_parameters(line: Line) -> Iterator[Habit]:
    """`func.func @f(i32, f32)`"""
    symbol = next(line.find_kind(kinds.SYMBOL), line.end)
    if not _is_function(line) or not line.is_group(symbol + 1, "("):
        return
    items = line.items_in(symbol + 1)
    starts_type = (kinds.WORD, kinds.DIALECT_TYPE)
    if items and all(
        (line.kind(start) in starts_type and line.text(start + 1) != ":") or line.text(start) == "("
        for start, _ in items
    ):
        changes = [
            TokenChange(start, start + 1, f"%arg{number}: {line.texts[start]}")
            for number, (start, _) in enumerate(items)
        ]
        first = shortened(line.written(*items[0]))
        message = f"each parameter has a name in Mie, even in a declaration: `%arg0: {first}`"
        yield Habit(items[0][0], items[-1][1], message, [*changes, *_empty_body(line)])


def declarations(line: Line) -> Iterator[Habit]:
    """`func.func @f(%a: i32)`, which may as well be a header whose `{` is yet to come."""
    error = line.syntax.fatal_error
    lacks_region = error and "a region" in error.message and error.first == line.syntax.name
    if error and lacks_region and (changes := _empty_body(line)):
        index = line.index_of(error.first)
        message = "expected `{` and a body after this header, or `{}` if it is a declaration"
        yield Habit(index, index + 1, message, changes, is_certain=False)


def attribute_keywords(line: Line) -> Iterator[Habit]:
    """`attributes {key = 1}`"""
    for index in line.find("attributes"):
        if line.is_group(index + 1, "{"):
            message = "a dictionary has no keyword in Mie; remove `attributes`"
            yield Habit(index, index + 1, message, line.without(index, index + 1))


def properties(line: Line) -> Iterator[Habit]:
    """`~a.b() <{key = 1}> ({...}) : () -> ()`"""
    if line.syntax.style != "generic":
        return
    outer = list(line.outermost(0, line.end))
    start = next((i for i in outer if line.is_group(i, "<") and line.is_group(i + 1, "{")), None)
    if start is None:
        return
    end = line.after(start)
    entries = line.written(start + 2, end - 2)
    message = "Mie has no properties; write them in the op's dictionary, `{...}` before its type"
    place = next((i for i in outer if i >= end and line.texts[i] in (":", "{")), None)
    changes = [TokenChange(start, end)]
    if place is None or not entries:
        changes = [] if entries else changes
    elif place == end and line.texts[place] == ":":
        changes = [TokenChange(start, start + 1), TokenChange(end - 1, end)]
    elif line.texts[place] == ":":
        changes.append(TokenChange(place, place, f" {{{entries}}}"))
    else:
        comma = "" if line.text(place + 1) == "}" else ", "
        changes.append(TokenChange(place + 1, place + 1, entries + comma))
    yield Habit(start, end, message, changes)


def branch_arguments(line: Line) -> Iterator[Habit]:
    """`^next(%a, %b : i32, i32)`"""
    for block in line.find_kind(kinds.BLOCK):
        if not line.is_group(block + 1, "("):
            continue
        start, end = block + 2, line.after(block + 1) - 1
        colons = [index for index in line.outermost(start, end) if line.texts[index] == ":"]
        if len(colons) != 1:
            continue
        values, types = line.items(start, colons[0]), line.items(colons[0] + 1, end)
        if len(values) == len(types) > 1:
            typed = _typed(line, values, types)
            spelled = shortened(f"{line.texts[block]}({typed})", 200)
            message = f"each argument has its type beside it in Mie: `{spelled}`"
            yield Habit(start, end, message, [TokenChange(start, end, typed)])


def generic_branch_arguments(line: Line) -> Iterator[Habit]:
    """`~cf.br(%a) [^next] : (i32) -> ()`"""
    syntax, definition = line.syntax, line.statement.intended
    if not (definition and syntax.name and syntax.style == "generic" and syntax.successors):
        return
    name, parts = line.index_of(syntax.name), definition.with_role("operand")
    colon = next((i for i in line.outermost(name, line.end) if line.texts[i] == ":"), line.end)
    values, types = line.items_in(name + 1), line.items_in(colon + 1)
    is_miscounted = syntax.fatal_error is not None and syntax.fatal_error.code == "arity"
    has_arguments = any(successor.arguments for successor in syntax.successors)
    if not is_miscounted or has_arguments or not len(parts) < len(values) == len(types):
        return
    if not all(part.is_fixed for part in parts):
        return
    blocks = [line.index_of(successor.token) for successor in syntax.successors]
    example = shortened(f"{line.texts[blocks[-1]]}({_typed(line, values[-1:], types[-1:])})")
    message = f"a successor holds its own arguments in Mie, as in `[{example}]`"
    sizes, changes = _segment_sizes(line)
    counts = [len(values) - len(parts)] if len(blocks) == 1 else sizes[len(parts) :]
    if len(counts) != len(blocks) or len(parts) + sum(counts) != len(values):
        yield Habit(name, name + 1, message)
        return
    at = len(parts)
    for items in (values, types):
        first = items[at][0] - 1 if at else items[at][0]  # With the comma before it.
        changes.append(TokenChange(first, items[-1][1]))
    for block, count in zip(blocks, counts, strict=True):
        typed = _typed(line, values[at : at + count], types[at : at + count])
        if count:
            changes.append(TokenChange(block + 1, block + 1, f"({typed})"))
        at += count
    yield Habit(name, name + 1, message, changes)


def predicate_commas(line: Line) -> Iterator[Habit]:
    """`arith.cmpi slt, %a, %b`"""
    definition, name = line.statement.intended, line.syntax.name
    if definition and name and line.text(comma := line.index_of(name) + 2) == ",":
        word = line.texts[comma - 1]
        if any(word in part.values for part in definition.with_role("attribute")):
            message = f"no comma follows `{word}` in Mie"
            yield Habit(comma, comma + 1, message, [TokenChange(comma, comma + 1)])


def surplus(line: Line) -> Iterator[Habit]:
    """What MLIR's custom form of an op has, and Mie's has not."""
    definition, error = line.statement.intended, line.syntax.fatal_error
    known = mlir().surplus.get(definition.name) if definition else None
    if not (known and error and error.code == "bad-form"):
        return
    start = line.index_of(error.first)
    end = line.end_of_form(start)
    if line.texts[start][0] in known.at and start < end:
        is_name = line.kind(start) == kinds.SYMBOL
        end = start + 1 if is_name else end
        changes = [TokenChange(start, end)] if known.drop or is_name else []
        yield Habit(start, end, known.message, changes, is_certain=known.drop)


def _is_function(line: Line) -> bool:
    definition = line.statement.intended
    return (
        definition is not None and FUNCTION in definition.traits and line.syntax.style == "custom"
    )


def _empty_body(line: Line) -> list[TokenChange]:
    """A declaration has no region in MLIR, and an empty one in Mie."""
    error = line.syntax.fatal_error
    if not _is_function(line) or ")" not in line.texts or (error and error.code == "syntax"):
        return []
    # The next op may have been taken for a clause of this one.
    swallowed = (habit.start for habit in bare_names(line) if habit.is_certain and habit.start)
    end = next(swallowed, line.end)
    has_body = any(index < end for index in line.find_kind(*kinds.REGIONS))
    return [] if has_body else [TokenChange(end, end, " {}")]


def _typed(line: Line, values: list[tuple[int, int]], types: list[tuple[int, int]]) -> str:
    pairs = zip(values, types, strict=True)
    return ", ".join(f"{line.written(*value)}: {line.written(*type_)}" for value, type_ in pairs)


def _segment_sizes(line: Line) -> tuple[list[int], list[TokenChange]]:
    """Those of `operandSegmentSizes = array<i32: 1, 2, 0>`, and the change that removes it."""
    key = next(line.find(_SEGMENT_SIZES), None)
    if key is None or not line.is_group(key + 3, "<"):
        return [], []
    end = line.after(key + 3)
    sizes = (integer_value(line.texts[start]) for start, _ in line.items(key + 6, end - 1))
    return [max(0, size or 0) for size in sizes], [line.without_entry(key, end)]
