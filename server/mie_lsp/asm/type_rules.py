"""The outcome of an op's type rules, remembered for each list of types."""

from __future__ import annotations

from mie_lsp.asm.computed_types import with_computed_types
from mie_lsp.asm.type_solver import TypeSolver
from mie_lsp.base.pausing import paced
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.template import StatementTemplate, TemplateTypes
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.typing import Typing


def typing_of(op: Op) -> Typing:
    instance = op._template
    usual = instance.types.first_typing
    is_usual = not instance.shape.computes_types and _uses_just(op, instance.types.first_actual)
    if is_usual and usual and not usual.error:
        return usual
    return typing_with(op, tuple([register.type if register else UNKNOWN for register in op.uses]))


def _uses_just(op: Op, listed: tuple[Type, ...]) -> bool:
    for register, type_ in zip(op.uses, listed):
        if register is None or register.type is not type_:
            return False
    return len(op.uses) == len(listed)


def typing_with(op: Op, actual: tuple[Type, ...]) -> Typing:
    """As if the registers that the op uses had these types."""
    instance = op._template
    shape, filled = instance.shape, instance.types
    typing = filled.typing(actual) or _apply(shape, filled, actual)
    if typing.error:
        # An error points at a token, and a shape's tokens have no place.
        whole = instance.without_holes
        return whole.types.typing(actual) or _apply(whole.shape, whole.types, actual)
    if shape.computes_types:
        # A computed type may depend on the op's literals, so only the rest is remembered.
        effective = [stated or own for stated, own in zip(filled.stated, actual)]
        return with_computed_types(op, typing, effective)
    return typing


def ill_typed(ops: list[Op]) -> list[tuple[Op, Typing]]:
    """Those that misstate a type or break a rule."""
    found = []
    for op in paced(ops):
        typing = typing_of(op)
        if typing.error or typing.misstated:
            found.append((op, typing))
    return found


def effective_types(op: Op) -> list[Type]:
    """Of each operand: the type stated for it, else its register's."""
    effective = []
    for stated, register in zip(op._template.types.stated, op.uses):
        effective.append(stated or (register.type if register else UNKNOWN))
    return effective


def apply_rules(template: StatementTemplate, actual: tuple[Type, ...]) -> Typing:
    """For a template with no holes. `actual` holds the type of each operand's register."""
    return _apply(template, TemplateTypes(template, {}, ()), actual)


def solve_shape(shape: StatementTemplate, filled: TemplateTypes) -> bool:
    """Work out the results' types. False if the types show a wrong count."""
    if shape.definition is None:
        filled.results = tuple([filled.actual(each) for each in shape.result_types])
        return True
    # These tell no more than the op's own text does, and they are what most uses will have.
    expected = [
        stated or (use.part.constraint.exact if use.part else None) or UNKNOWN
        for stated, use in zip(filled.stated, shape.uses)
    ]
    typing = _apply(shape, filled, tuple(expected))
    filled.results = typing.results
    return typing.error is None or typing.error.code != "arity"


def _apply(template: StatementTemplate, filled: TemplateTypes, actual: tuple[Type, ...]) -> Typing:
    wrong = []
    for index, stated in enumerate(filled.stated):
        if stated and stated is not actual[index] and not types.matches(stated, actual[index]):
            wrong.append(index)
    misstated = tuple(wrong)
    if template.definition is None:
        nothing = (None,) * len(template.regions)
        typing = Typing(misstated, None, filled.results, ((),) * len(nothing), nothing)
    else:
        typing = TypeSolver(template, filled, actual).solve(misstated)
    return filled.remember_typing(actual, typing)
