"""The rules that work out an op's one result from its operands, for folding and running alike.

A rule looks at the op's types once, and gives a plain function of its operands' values.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from mie_lsp.ir.literals import signed
from mie_lsp.ir.types import Type, matches
from mie_lsp.semantics import arithmetic
from mie_lsp.semantics.arithmetic import FLOATS, Number, saturated, to_float, total, unsigned

_MOST_BITS = 4096
"""Of a folded value. A type may be millions of bits wide, and a few products would fill it."""


class Constant(NamedTuple):
    value: Number
    """An integer is signed, but for an `i1`, which is 0 or 1."""
    type: Type


class OpSignature(NamedTuple):
    """All that a rule sees of an op."""

    operands: tuple[Type, ...]
    result: Type
    literal: Number | None = None
    """The op's first attribute that is a number."""
    case: str | None = None
    """The case of its first enum attribute."""


class Operation(NamedTuple):
    compute: Callable[..., Any]
    """Its value is yet to be wrapped around or rounded to the result's type."""
    gives: Literal["integer", "float", "operand"]
    divides: bool = False
    """Whether it raises `ZeroDivisionError` for a divisor of 0. Nothing else raises."""


Rule: TypeAlias = Callable[[OpSignature], Operation | None]


def bind(rule: str, signature: OpSignature) -> Operation | None:
    """None if the rule does not take such operands, or its value cannot have the result's type."""
    operation = FOLD_RULES[rule](signature) if rule in FOLD_RULES else None
    if operation is None or operation.gives == "operand" or _is_float(signature.result):
        return operation
    return operation if operation.gives == "integer" and signature.result.is_integer else None


def held_by(type_: Type, value: Number) -> Number | None:
    """The value, wrapped around or rounded to the type. None if that cannot hold such a value."""
    if not (_is_float(type_) or (type_.is_integer and isinstance(value, int))):
        return None
    held: Number = holder(type_)(value)
    return None if isinstance(held, int) and held.bit_length() > _MOST_BITS else held


def holder(type_: Type) -> Callable[[Any], Any]:
    """It wraps a value around, or rounds it, to a type of number."""
    return (arithmetic.wrapper if type_.is_integer else arithmetic.rounder)(type_.width)


def is_number(type_: Type) -> bool:
    """Whether the rules can compute with it."""
    return type_.is_integer or _is_float(type_)


def _is_float(type_: Type) -> bool:
    return type_.is_float and type_.width in FLOATS


def _kinds(signature: OpSignature) -> str:
    """A letter for each operand: `i` for an integer, `f` for a float, else `?`."""
    return "".join(
        "i" if t.is_integer else "f" if _is_float(t) else "?" for t in signature.operands
    )


def _constant(signature: OpSignature) -> Operation | None:
    literal = signature.literal
    if literal is None:
        return None
    return Operation(lambda *_: literal, "float" if isinstance(literal, float) else "integer")


def _arithmetic(
    on_integers: Callable[[int, int], int],
    on_floats: Callable[[float, float], Number],
    divides: bool = False,
) -> Rule:
    def rule(signature: OpSignature) -> Operation | None:
        match _kinds(signature):
            case "ii":
                return Operation(on_integers, "integer", divides)
            case "ff":
                return Operation(on_floats, "float")
            case "if" | "fi":
                return Operation(lambda a, b: on_floats(to_float(a, 64), to_float(b, 64)), "float")
        return None

    return rule


def _on_integers(function: Callable[..., int], arity: int = 2) -> Rule:
    operation = Operation(function, "integer")
    return lambda signature: operation if _kinds(signature) == "i" * arity else None


def _on_unsigned(function: Callable[[int, int], int], divides: bool = False) -> Rule:
    def rule(signature: OpSignature) -> Operation | None:
        if _kinds(signature) != "ii":
            return None
        left, right = (each.width for each in signature.operands)
        return Operation(
            lambda a, b: function(unsigned(a, left), unsigned(b, right)), "integer", divides
        )

    return rule


def _extreme(on_integers: Callable[..., int], on_floats: Callable[[float, float], float]) -> Rule:
    def rule(signature: OpSignature) -> Operation | None:
        if _kinds(signature) == "ii" and signature.operands[0].width == 1:
            return Operation(partial(on_integers, key=operator.neg), "integer")
        return _arithmetic(on_integers, on_floats)(signature)

    return rule


def _shift(function: Callable[[int, int], int], read: Callable[[int, int], int]) -> Rule:
    def rule(signature: OpSignature) -> Operation | None:
        if _kinds(signature) != "ii":
            return None
        width, count_width = (each.width for each in signature.operands)
        most = max(width, signature.result.width if signature.result.is_integer else 0)
        return Operation(
            lambda a, b: function(read(a, width), min(unsigned(b, count_width), most)), "integer"
        )

    return rule


def _on_floats(
    function: Callable[..., Number], *arities: int, gives: Literal["integer", "float"] = "float"
) -> Rule:
    operation = Operation(partial(total, function), gives)
    taken = ["f" * arity for arity in arities or (1,)]
    return lambda signature: operation if _kinds(signature) in taken else None


def _negate(signature: OpSignature) -> Operation | None:
    return (_on_integers(operator.neg, 1)(signature)) or _on_floats(operator.neg)(signature)


RELATIONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}


def _compare(signature: OpSignature) -> Operation | None:
    case, kinds = signature.case or "", _kinds(signature)
    signedness, relation = case[:-2], RELATIONS.get(case[-2:])
    if relation is None or len(kinds) != 2 or "?" in kinds:
        return None
    if not signedness:
        return Operation(relation, "integer")
    if kinds != "ii" or signedness not in ("s", "u"):
        return None
    if signedness == "u":
        # Read as unsigned, the negative numbers come after all the others, in the same order.
        return Operation(
            lambda a, b: relation(a, b) if (a < 0) == (b < 0) else relation(b, a), "integer"
        )
    width = signature.operands[0].width
    if 1 < width >= signature.operands[1].width:
        return Operation(relation, "integer")
    return Operation(lambda a, b: relation(signed(a, width), signed(b, width)), "integer")


def _resize(fits: Callable[[int, int], bool], *kinds: str) -> Rule:
    """`fits` compares the operand's width with the result's."""

    def rule(signature: OpSignature) -> Operation | None:
        if _kinds(signature) not in kinds:
            return None
        (source,), result = signature.operands, signature.result
        if not is_number(result) or source.is_float != result.is_float:
            return None
        if not fits(source.width, result.width):
            return None
        return Operation(operator.pos, "float" if source.is_float else "integer")

    return rule


def _from_integer(read: Callable[[int, int], int], to_float: bool) -> Rule:
    def rule(signature: OpSignature) -> Operation | None:
        if _kinds(signature) != "i" or signature.result.is_float != to_float:
            return None
        width = signature.operands[0].width
        return Operation(lambda value: read(value, width), "integer")

    return rule


def _to_integer(is_signed: bool) -> Rule:
    def rule(signature: OpSignature) -> Operation | None:
        if _kinds(signature) != "f" or not signature.result.is_integer:
            return None
        size = 1 << signature.result.width
        least = -size // 2 if is_signed else 0
        return Operation(partial(saturated, least=least, most=least + size - 1), "integer")

    return rule


def _pair(signature: OpSignature) -> Operation | None:
    if _kinds(signature) != "ii" or not signature.result.is_integer:
        return None
    left, right = (each.width for each in signature.operands)
    return Operation(
        lambda low, high: unsigned(high, right) << left | unsigned(low, left), "integer"
    )


def _select(signature: OpSignature) -> Operation | None:
    result = signature.result
    if _kinds(signature)[:1] != "i" or not matches(signature.operands[1:], (result, result)):
        return None
    return Operation(lambda condition, a, b: a if condition else b, "operand")


def _is_normal(signature: OpSignature) -> Operation | None:
    if _kinds(signature) != "f":
        return None
    least = FLOATS[signature.operands[0].width].least_normal
    return Operation(lambda value: least <= abs(value) < math.inf, "integer")


def _epsilon(signature: OpSignature) -> Operation | None:
    result = signature.result
    epsilon = FLOATS[result.width].epsilon if _is_float(result) else None
    return _constant(signature._replace(literal=epsilon))


FOLD_RULES: Mapping[str, Rule] = {
    "constant": _constant,
    "add": _arithmetic(operator.add, operator.add),
    "sub": _arithmetic(operator.sub, operator.sub),
    "mul": _arithmetic(operator.mul, operator.mul),
    "div": _arithmetic(arithmetic.quotient, arithmetic.divide, divides=True),
    "mod": _arithmetic(arithmetic.remainder, partial(total, math.fmod), divides=True),
    "udiv": _on_unsigned(operator.floordiv, divides=True),
    "umod": _on_unsigned(operator.mod, divides=True),
    "neg": _negate,
    "min": _extreme(min, arithmetic.minimum),
    "max": _extreme(max, arithmetic.maximum),
    "umin": _on_unsigned(min),
    "umax": _on_unsigned(max),
    "and": _on_integers(operator.and_),
    "or": _on_integers(operator.or_),
    "xor": _on_integers(operator.xor),
    "not": _on_integers(partial(operator.xor, -1), 1),
    "shl": _shift(operator.lshift, signed),
    "ashr": _shift(operator.rshift, signed),
    "lshr": _shift(operator.rshift, unsigned),
    "compare": _compare,
    "select": _select,
    "truncate": _resize(operator.ge, "i", "f"),
    "fpext": _resize(operator.le, "f"),
    "sext": _from_integer(signed, to_float=False),
    "zext": _from_integer(unsigned, to_float=False),
    "sitofp": _from_integer(signed, to_float=True),
    "uitofp": _from_integer(unsigned, to_float=True),
    "fptosi": _to_integer(is_signed=True),
    "fptoui": _to_integer(is_signed=False),
    "pair": _pair,
    "isfinite": _on_floats(math.isfinite, gives="integer"),
    "isinf": _on_floats(math.isinf, gives="integer"),
    "isnan": _on_floats(math.isnan, gives="integer"),
    "isnormal": _is_normal,
    "signbit": _on_floats(lambda value: math.copysign(1, value) < 0, gives="integer"),
    "acosh": _on_floats(math.acosh),
    "asinh": _on_floats(math.asinh),
    "atanh": _on_floats(arithmetic.atanh),
    "exp": _on_floats(math.exp),
    "exp2": _on_floats(math.exp2),
    "expm1": _on_floats(math.expm1),
    "pow": _on_floats(arithmetic.power, 2),
    "fabs": _on_floats(math.fabs),
    "ln": _on_floats(arithmetic.logarithm, 1, 2),
    "epsilon": _epsilon,
    "nan": lambda signature: _constant(signature._replace(literal=math.nan)),
    "inf": lambda signature: _constant(signature._replace(literal=math.inf)),
}
"""A rule gives None where it has no meaning for an op."""
