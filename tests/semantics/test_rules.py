from itertools import product
from math import inf, nan

import pytest

from mie_lsp.ir import types
from mie_lsp.semantics.formulas import FoldInputs, fold
from mie_lsp.semantics.rules import FOLD_RULES, Constant, held_by

I1, I8 = types.integer(1), types.integer(8)
F16, F32, F64 = map(types.floating, (16, 32, 64))


def folded(rule, type_, *values, result=None, case=None):
    operands = tuple(Constant(held_by(type_, value), type_) for value in values)
    constant = fold(rule, FoldInputs(operands, result or type_, case=case))
    return constant and constant.value


@pytest.mark.parametrize(
    ("rule", "type_", "values", "expected"),
    [
        ("add", I8, (127, 1), -128),
        ("add", I1, (1, 1), 0),
        ("sub", I8, (-128, 1), 127),
        ("mul", I8, (16, 17), 16),
        ("div", I8, (-7, 2), -3),
        ("div", I8, (-128, -1), -128),
        ("div", I8, (1, 0), None),
        ("mod", I8, (-7, 2), -1),
        ("udiv", I8, (-1, 2), 127),
        ("umod", I8, (1, 0), None),
        ("shl", I8, (1, 8), 0),
        ("ashr", I8, (-128, -1), -1),
        ("lshr", I8, (-1, 9), 0),
        ("min", I1, (0, 1), 1),
        ("min", F32, (0.0, -0.0), -0.0),
        ("max", F32, (1, nan), nan),
        ("add", F16, (2048, 1), 2048.0),
        ("mul", F16, (-300, 300), -inf),
        ("div", F32, (1, -0.0), -inf),
        ("div", F32, (0, 0), nan),
        ("mod", F32, (-7.5, 2), -1.5),
        ("mod", F32, (1, 0), nan),
        ("pow", F32, (2, 10), 1024.0),
        ("pow", F64, (-10, 999), -inf),
        ("pow", F64, (0, -1), inf),
        ("pow", F64, (-1, 0.5), nan),
        ("exp", F32, (100,), inf),
        ("exp2", F32, (3,), 8.0),
        ("expm1", F32, (0,), 0.0),
        ("ln", F32, (0,), -inf),
        ("ln", F32, (-1,), nan),
        ("ln", F32, (8, 2), 3.0),
        ("acosh", F32, (0,), nan),
        ("asinh", F32, (0,), 0.0),
        ("atanh", F32, (-1,), -inf),
        ("fabs", F32, (-2.5,), 2.5),
        ("signbit", F32, (-0.0,), 1.0),
        ("isnormal", F32, (1e-40,), 0.0),
        ("isnormal", F64, (1e-40,), 1.0),
        ("isfinite", F32, (inf,), 0.0),
        ("isinf", F32, (-inf,), 1.0),
        ("isnan", F32, (nan,), 1.0),
        ("epsilon", F32, (), 2.0**-23),
        ("nan", F32, (), nan),
        ("inf", F32, (), inf),
        ("inf", I8, (), None),
        ("inf", types.floating(128), (), None),
    ],
)
def test_rules(rule, type_, values, expected):
    assert repr(folded(rule, type_, *values)) == repr(expected)


@pytest.mark.parametrize(
    ("case", "expected"), [("slt", 1), ("ult", 0), ("uge", 1), ("lt", 1), ("eq", 0), ("odd", None)]
)
def test_comparing_minus_one_with_one(case, expected):
    assert folded("compare", I8, -1, 1, result=I1, case=case) == expected


def test_a_signed_true_is_minus_one():
    assert folded("compare", I1, 1, 0, case="slt") == 1


def test_truncation_keeps_the_low_bits_and_never_widens():
    assert folded("truncate", types.integer(32), 0x1FF, result=I8) == -1
    assert folded("truncate", I8, 1, result=types.integer(32)) is None


@pytest.mark.parametrize(
    ("rule", "value", "expected"),
    [("fptosi", 1e9, 127), ("fptosi", -inf, -128), ("fptoui", -3.0, 0), ("fptoui", nan, 0)],
)
def test_a_float_out_of_range_saturates(rule, value, expected):
    assert folded(rule, F32, value, result=I8) == expected


def test_an_integer_is_rounded_to_a_float_only_once():
    just_over_a_tie = 2**60 + 2**36 + 1
    assert folded("sitofp", types.integer(64), just_over_a_tie, result=F32) == 2.0**60 + 2.0**37


def test_a_value_of_very_many_bits_is_given_up():
    assert folded("mul", types.integer(2**24), 2**4000, 2**4000) is None


@pytest.mark.parametrize("rule", FOLD_RULES)
def test_a_rule_takes_any_operands(rule):
    values = [Constant(value, F64) for value in (0.0, -1.0, 1e308, -inf, nan)]
    values += [Constant(0, I8), Constant(2**2000, types.integer(4000))]
    for count, result in product(range(4), (I8, F32, types.UNKNOWN)):
        for operands in product(values, repeat=count):
            constant = fold(rule, FoldInputs(operands, result, case="ult"))
            assert constant is None or isinstance(constant.value, float) == result.is_float
