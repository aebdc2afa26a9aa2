"""Reads a newly printed op, and tells whether it is the op that it is to replace."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.asm.printer.contents import Body, Contents, Item
from mie_lsp.asm.shape_syntax import shape_syntax
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base import limits
from mie_lsp.ir import types
from mie_lsp.ir.definitions import TERMINATOR, PartDefinition
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.syntax.errors import ParseError


def read_back(op: Op, text: str) -> Op | None:
    """The op that a text gives in this one's place, if it is sound."""
    results = ", ".join(register.name for register in op.results)
    source = f"{results} = {text}" if results else text
    if len(source) > limits.LINE_CHARACTERS:
        return None
    new = op.region.module.parser.parse_op(source)
    if new.definition is not op.definition or not is_sound(new):
        return None
    bound = dict(zip(op.use_names, op.uses, strict=True))
    new.uses = tuple(map(bound.get, new.use_names))
    return new


def is_sound(op: Op) -> bool:
    """Whether the op's parts hold all that its text says, and none of them is in error."""
    syntax = shape_syntax(op)
    if op.is_broken or op.words or (syntax.label and syntax.label.is_malformed):
        return False
    return not (syntax.has_syntax_error or has_errors(syntax.errors))


def has_errors(errors: Sequence[ParseError]) -> bool:
    return any(error.code != "legacy-syntax" for error in errors)


def is_same(op: Op, held: Contents, new: Op, read: Contents) -> bool:
    return (
        _spellings(held) == _spellings(read)
        and [item.type for item in held.results] == [item.type for item in read.results]
        and _agree(held.results, read.results)
        and _agree(held.operands, read.operands)
        and _agree(held.successors, read.successors)
        and len(held.bodies) == len(read.bodies)
        and all(map(_region_agrees, op.regions, held.bodies, read.bodies))
        and _mistakes(op) == _mistakes(new)
    )


def _spellings(contents: Contents) -> dict[str, str]:
    return {name: value.generic for name, value in contents.attributes.items()}


def _agree(old: Sequence[Item], new: Sequence[Item]) -> bool:
    return len(old) == len(new) and all(
        (a.name, a.arguments) == (b.name, b.arguments)
        and types.matches(a.type, b.type)
        and (a.part is b.part or (None in (a.part, b.part) and _is_ordinary(a.part or b.part)))
        for a, b in zip(old, new, strict=True)
    )


def _is_ordinary(part: PartDefinition | None) -> bool:
    """Whether an item is checked alike when its part is not known."""
    return part is None or (part.must_dominate and part.is_branch)


def _region_agrees(region: Region, old: Body, new: Body) -> bool:
    if old.part and new.part:
        return old.part is new.part
    part = old.part or new.part
    return part is None or part.terminator == "never" or is_ended(region)


def is_ended(region: Region) -> bool:
    ops = region.blocks[-1].ops if region.blocks else []
    return bool(ops) and (ops[-1].definition is None or TERMINATOR in ops[-1].traits)


def _mistakes(op: Op) -> tuple[set[str], str | None]:
    typing = typing_of(op)
    misstated = {op.syntax.text_of(op.syntax.uses[index].token) for index in typing.misstated}
    return misstated, typing.error.code if typing.error else None
