"""How MLIR names ops, results and symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mie_lsp.base.spelling import one_of, shortened
from mie_lsp.checks.habits.line import Habit, Line, TokenChange
from mie_lsp.checks.habits.mlir import mlir
from mie_lsp.syntax import tokens as kinds

_is_quoted_name = re.compile(r'"[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)+"', re.ASCII).fullmatch
_is_count = re.compile(r"[0-9]{1,9}").fullmatch


def quoted_names(line: Line) -> Iterator[Habit]:
    """`"arith.addi"(%a, %b)`"""
    for index in line.find_kind(kinds.STRING):
        text = line.texts[index]
        if _is_name_expected(line, index) and _is_quoted_name(text) and line.text(index + 1) == "(":
            name = text[1:-1]
            name = f"~{_in_mie(line, name) or name}"
            message = f"the generic form starts with `~` in Mie, and has no quotes: `{name}`"
            yield Habit(index, index + 1, message, [TokenChange(index, index + 1, name)])


def bare_names(line: Line) -> Iterator[Habit]:
    """`return`. A line such as `module {` reads as a clause of the op above it."""
    for index in line.find_kind(kinds.WORD):
        word = line.texts[index]
        if not _is_name_expected(line, index) or not (names := _full_names(line, word)):
            continue
        if word in line.vocabulary.dialects and index + 1 == line.end:
            continue  # It is the start of a name that is being typed.
        choices = one_of(f"`{name}`" for name in names)
        message = f"an op's name always has its dialect in Mie: {choices}"
        changes = [TokenChange(index, index + 1, names[0])] if len(names) == 1 else []
        is_certain = names[0].partition(".")[0] in mlir().default_dialects
        yield Habit(index, index + 1, message, changes, is_certain and _may_start_op(line, index))


def other_names(line: Line) -> Iterator[Habit]:
    """`cf.cond_br`, `arith.andi`"""
    token = line.syntax.name
    if token is None or line.statement.intended:
        return
    index = line.index_of(token)
    name = line.texts[index].removeprefix("~")
    prefix = line.texts[index].removesuffix(name)
    if own := _in_mie(line, name):
        changes = [TokenChange(index, index + 1, prefix + own)]
        changes += () if prefix else _type_changes(line, index, mlir().renamed[name].types)
        yield Habit(index, index + 1, f"MLIR's `{name}` is `{own}` in Mie", changes)
    elif name in mlir().lacking or name in mlir().similar:
        nearest = f"; the nearest is `{mlir().similar[name]}`" if name in mlir().similar else ""
        yield Habit(index, index + 1, f"`{name}` is MLIR's, and Mie has no such op{nearest}")


def result_groups(line: Line) -> Iterator[Habit]:
    """`%r:2 =` and `%r#1`"""
    equals = next(line.find("="), 0) if line.syntax.name is None else 0
    for index in line.find_kind(kinds.REGISTER):
        name, mark, number = line.texts[index], line.text(index + 1), line.text(index + 2)
        if not _is_count(number):
            continue
        if mark == ":" and index < equals and int(number):
            names = shortened(", ".join(member_names(name, min(int(number), 30))))
            message = f"Mie has no result groups; name each result: `{names}`"
            yield Habit(index, index + 3, message, group=index)
        elif mark == "#" and not line.tokens[index + 1].is_spaced:
            message = (
                f"Mie has no result groups; name each result, and use one as `{name}.{number}`"
            )
            yield Habit(index, index + 3, message, group=index)


def member_names(group: str, count: int) -> list[str]:
    return [f"{group}.{index}" for index in range(count)]


def symbols(line: Line) -> Iterator[Habit]:
    """`@outer::@inner` and `@"any text"`"""
    for index in line.find_kind(kinds.SYMBOL):
        if line.texts[index + 1 : index + 3] == [":", ":"] and line.kind(index + 3) == kinds.SYMBOL:
            message = (
                "Mie has no nested symbol references; only the tables around an op are searched"
            )
            yield Habit(index, index + 4, message)
    for index in line.find("@"):
        if line.kind(index + 1) == kinds.STRING:
            name = f"@{line.texts[index + 1][1:-1]}"
            message = "a symbol has no quotes in Mie, and only letters, digits, `_`, `.` and `-`"
            changes = [TokenChange(index, index + 2, name)] if kinds.is_symbol(name) else []
            yield Habit(index, index + 2, message, changes)


def _is_name_expected(line: Line, index: int) -> bool:
    if index == 0 or line.starts_clause(index):
        return True
    label, results = line.syntax.label, line.syntax.results
    if label and line.tokens[index - 1] == label.last:
        return True
    return bool(results) and line.syntax.name is None and index - 1 == next(line.find("="), None)


def _may_start_op(line: Line, index: int) -> bool:
    """Prose has one word after another."""
    following = line.text(index + 1)
    is_keyword = following in mlir().visibilities or following in ("attributes", "loc")
    return is_keyword or line.kind(index + 1) != kinds.WORD


def _full_names(line: Line, word: str) -> list[str]:
    ops = line.vocabulary.ops
    if defaults := [name for d in mlir().default_dialects if (name := f"{d}.{word}") in ops]:
        return defaults
    return [name for d in line.vocabulary.dialects if (name := f"{d}.{word}") in ops]


def _in_mie(line: Line, name: str) -> str | None:
    """Unless the project has defined MLIR's name."""
    renamed = mlir().renamed.get(name)
    return renamed.name if renamed and name not in line.vocabulary.ops else None


def _type_changes(line: Line, name: int, style: str) -> list[TokenChange]:
    end = line.end_of_form(name)
    outer = list(line.outermost(name, end))
    colon = next((index for index in outer if line.texts[index] == ":"), end)
    if style == "arrow":
        return [TokenChange(index, index + 1, "->") for index in outer if line.texts[index] == "to"]
    if style == "functional" and colon + 1 < end and line.texts[colon + 1] != "(":
        type_ = line.written(colon + 1, end)
        return [TokenChange(colon + 1, end, f"({type_}, {type_}) -> {type_}")]
    return []
