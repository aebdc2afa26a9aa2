"""The rules that an op's `run` key may name, and the parts that each needs the op to have."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from mie_lsp.base.spelling import counted
from mie_lsp.ir.definitions import NESTED, PartDefinition
from mie_lsp.semantics.rules import FOLD_RULES


class Count(NamedTuple):
    least: int
    most: float


_NONE, _ONE, _ANY = Count(0, 0), Count(1, 1), Count(0, math.inf)


class Shape(NamedTuple):
    """How many items an op may have in each role."""

    operand: Count = _NONE
    result: Count = _NONE
    successor: Count = _NONE
    region: Count = _NONE


_COMPUTING = Shape(_ANY, _ONE)
RUN_RULES: Mapping[str, Shape] = {
    **dict.fromkeys(FOLD_RULES, _COMPUTING),
    "nothing": Shape(_ANY, region=_ANY),
    "branch": Shape(Count(0, 1), successor=Count(1, 2)),
    "call": Shape(_ANY, _ANY),
    "send": Shape(_ANY, _ANY),
    "return": Shape(_ANY),
    "for": Shape(Count(3, math.inf), _ANY, region=_ONE),
    "if": Shape(_ONE, _ANY, region=Count(1, 2)),
    "while": Shape(result=_ANY, region=Count(2, 2)),
    "switch": Shape(result=_ANY, region=_ANY),
    "yield": Shape(_ANY),
    "condition": Shape(_ONE),
    "allocate": Shape(_ANY, _ONE),
    "load": Shape(Count(1, math.inf), _ONE),
    "store": Shape(Count(2, math.inf)),
}


def shape_of(parts: Iterable[PartDefinition]) -> Shape:
    """That which a definition allows."""
    counts = dict.fromkeys(Shape._fields, _NONE)
    for part in parts:
        if part.role in counts:
            least, most = counts[part.role]
            more = math.inf if part.is_variadic else 1
            counts[part.role] = Count(least + 1 if part.is_fixed else least, most + more)
    return Shape(**counts)


def misfit(rule: str, shape: Shape) -> str | None:
    """Why no op of that shape can have the rule."""
    wanted = _COMPUTING if rule == NESTED else RUN_RULES[rule]
    for role, (least, most), given in zip(Shape._fields, wanted, shape, strict=True):
        if given.most < least:
            return f"the rule `{rule}` needs at least {counted(least, role)}"
        if given.least > most:
            allowed = f"at most {counted(int(most), role)}" if most else f"no {role}"
            return f"the rule `{rule}` takes {allowed}"
    return None
