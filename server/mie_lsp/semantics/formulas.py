"""Nested `fold` rules, such as `add(mul(a, b), c)`: reading one, and binding it to an op's types.

An inner rule gives the widest type among its operands and the op's result, if they are of one
kind. An inner test gives an `i1`, and an inner conversion the type of the op's result.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mie_lsp.base.spelling import counted, did_you_mean, nearest, shortened
from mie_lsp.ir import literals, types
from mie_lsp.ir.definitions import Formula
from mie_lsp.ir.types import Type
from mie_lsp.semantics.arithmetic import Number
from mie_lsp.semantics.rules import (
    FOLD_RULES,
    Constant,
    Operation,
    OpSignature,
    bind,
    held_by,
    holder,
    is_number,
)

_MOST_TOKENS = 400
_TESTS = ("compare", "isfinite", "isinf", "isnan", "isnormal", "signbit")
_CONVERSIONS = ("truncate", "fpext", "sext", "zext", "sitofp", "uitofp", "fptosi", "fptoui", "pair")
_WITHOUT_OPERANDS = ("constant", "epsilon", "nan", "inf")
_tokens = re.compile(r"[(),]|[^(),\s]+").findall


class BadFormula(Exception):
    """The message is for the author of the dialect."""


class _Term(NamedTuple):
    type: Type
    evaluate: Callable[[Sequence[Any]], Any]
    divides: bool = False


class FoldInputs(NamedTuple):
    """An op whose operands are all constants."""

    operands: tuple[Constant, ...]
    result: Type
    literal: Number | None = None
    case: str | None = None


def fold(rule: str | Formula, inputs: FoldInputs) -> Constant | None:
    operands, result, literal, case = inputs
    given = tuple(each.type for each in operands)
    operation = bind_rule(rule, OpSignature(given, result, literal, case))
    try:
        value = operation and operation.compute(*(each.value for each in operands))
    except ZeroDivisionError:
        return None
    held = None if value is None else held_by(result, value)
    return None if held is None else Constant(held, result)


def read_formula(text: str, operands: Sequence[str]) -> Formula:
    pending = _tokens(text)[::-1]
    if len(pending) > _MOST_TOKENS:
        raise BadFormula(f"a `fold` has at most {_MOST_TOKENS} names, numbers, brackets and commas")
    formula = _read(pending, operands)
    if pending:
        raise BadFormula(f"expected nothing more, found `{shortened(pending[-1])}`")
    return formula


def _read(pending: list[str], operands: Sequence[str]) -> Formula:
    word = pending.pop() if pending else ""
    if word in "(),":
        found = f"`{word}`" if word else "the end"
        raise BadFormula(f"expected a rule, an operand or a whole number, found {found}")
    if pending[-1:] != ["("]:
        if word in operands:
            return Formula(operand=operands.index(word))
        if (number := literals.integer_value(word)) is not None:
            return Formula(number=number)
        hint = did_you_mean(nearest(word, operands))
        raise BadFormula(f"`{shortened(word)}` is no operand of the op, nor a whole number{hint}")
    if word not in FOLD_RULES:
        hint = did_you_mean(nearest(word, FOLD_RULES))
        raise BadFormula(f"no rule is named `{shortened(word)}`{hint}")
    pending.pop()
    arguments: list[Formula] = []
    while pending[-1:] != [")"]:
        if arguments and (not pending or pending.pop() != ","):
            raise BadFormula(f"expected `,` or `)` after an operand of `{word}`")
        arguments.append(_read(pending, operands))
    pending.pop()
    if not _takes(word, len(arguments)):
        raise BadFormula(f"the rule `{word}` does not take {counted(len(arguments), 'operand')}")
    return Formula(word, tuple(arguments))


def _takes(rule: str, count: int) -> bool:
    if rule in _WITHOUT_OPERANDS:
        return count == 0
    numbers = (types.DEFAULT_INTEGER, types.floating(64))
    signatures = (
        OpSignature((each,) * count, result, 0, "eq") for each in numbers for result in numbers
    )
    return any(bind(rule, each) for each in signatures)


def bind_rule(rule: str | Formula, signature: OpSignature) -> Operation | None:
    """Like `bind`, for a nested rule too."""
    if isinstance(rule, str):
        return bind(rule, signature)
    term = _bind(rule, signature, signature.result, is_outermost=True)
    if term is None or not is_number(term.type) or term.type.is_float != signature.result.is_float:
        return None
    evaluate = term.evaluate
    return Operation(
        lambda *values: evaluate(values), "float" if term.type.is_float else "integer", term.divides
    )


def may_divide_by_zero(formula: Formula) -> bool:
    integers = OpSignature((types.DEFAULT_INTEGER,) * 2, types.DEFAULT_INTEGER)
    operation = bind(formula.rule, integers)
    # A multiple of 256 wraps around to zero in a narrow type.
    if operation and operation.divides and not (formula.arguments[-1].number or 0) % 256:
        return True
    return any(map(may_divide_by_zero, formula.arguments))


def _bind(
    formula: Formula, op: OpSignature, number_type: Type, is_outermost: bool = False
) -> _Term | None:
    if (index := formula.operand) is not None:
        return _Term(op.operands[index], lambda values: values[index])
    if formula.number is not None:
        number = holder(number_type)(formula.number) if is_number(number_type) else None
        return None if number is None else _Term(number_type, lambda _: number)
    terms = _bind_arguments(formula, op)
    if terms is None:
        return None
    given = tuple(each.type for each in terms)
    result = _result_type(formula.rule, given, op.result)
    if is_outermost and formula.rule != "select":
        result = op.result
    operation = bind(formula.rule, op._replace(operands=given, result=result))
    if operation is None or not is_number(result):
        return None
    parts, compute, hold = [each.evaluate for each in terms], operation.compute, holder(result)
    divides = operation.divides or any(each.divides for each in terms)
    if formula.rule == "select":
        test, first, second = parts
        return _Term(result, lambda values: (first if test(values) else second)(values), divides)
    return _Term(result, lambda values: hold(compute(*[each(values) for each in parts])), divides)


def _bind_arguments(formula: Formula, op: OpSignature) -> list[_Term] | None:
    """A whole number has the type of the value beside it."""
    arguments = formula.arguments
    bound = [None if each.number is not None else _bind(each, op, op.result) for each in arguments]
    beside = bound[1:] if formula.rule == "select" else bound
    type_ = _widest([each.type for each in beside if each], op.result)
    terms = [
        term if each.number is None else _bind(each, op, type_)
        for each, term in zip(arguments, bound, strict=True)
    ]
    return None if None in terms else list(filter(None, terms))


def _result_type(rule: str, operands: Sequence[Type], result: Type) -> Type:
    if rule in _TESTS:
        return types.BIT
    if rule == "select":
        return operands[-1]
    return result if rule in _CONVERSIONS else _widest(operands, result)


def _widest(operands: Sequence[Type], result: Type) -> Type:
    is_float = any(each.is_float for each in operands) if operands else result.is_float
    alike = [each for each in (*operands, result) if is_number(each) and each.is_float == is_float]
    return max(alike, key=lambda each: each.width, default=result)
