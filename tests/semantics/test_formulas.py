import pytest

from tests.dialects.support import example, mistake, toy
from tests.passes.support import assert_keeps, optimised
from tests.semantics.support import assert_stops, function, results


def keys(fold, operand="i8", result="i8"):
    return f"""
        operands = {{ a = "{operand}", b = "{operand}" }}
        results = {{ r = "{result}" }}
        traits = ["pure"]
        format = "$a `,` $b"
        fold = "{fold}"
    """


@pytest.mark.parametrize(
    ("fold", "operand", "result", "values", "expected"),
    [
        ("sub(b, a)", "i8", "i8", (1, 5), "4"),
        ("div(mul(a, b), 2)", "i8", "i8", (16, 17), "8"),
        ("div(mul(a, b), 2)", "i8", "i32", (16, 17), "136"),
        ("min(max(a, -3), b)", "i8", "i8", (-9, 5), "-3"),
        ("add(mul(a, a), b)", "f32", "f32", (1.5, 0.25), "2.5"),
        ("select(isnan(a), b, a)", "f32", "f32", ("nan", 2), "2.0"),
        ("sitofp(add(a, b))", "i8", "f32", (3, 4), "7.0"),
    ],
)
def test_rules_nest(fold, operand, result, values, expected):
    source = function(f"%a: {operand}, %b: {operand}", result, "%r = toy.op %a, %b")
    assert results(source, *values, registry=toy(keys(fold, operand, result))) == expected


def test_an_inner_division_by_zero_stops_a_run_and_is_kept_when_dead():
    registry = toy(keys("add(div(a, b), 1)"))
    source = function("%a: i8, %b: i8", "i8", "%r = «division-by-zero:toy.op» %a, %b")
    assert_stops(source, 1, 0, registry=registry)
    assert_keeps("dce", function("%r: i8", "i8", "%dead = toy.op %r, %r"), registry)


def test_the_fold_pass_uses_a_nested_rule():
    source = function("", "i8", "%a = arith.constant 3 : i8", "%r = ll.muladd %a, %a, %a : i8")
    assert "%r = arith.constant 12 : i8" in optimised(source, "fold", example("ll"))


@pytest.mark.parametrize(
    ("fold", "message"),
    [
        ("add(a, c)", "`c` is no operand of the op"),
        ("add(mull(a, b), b)", "no rule is named `mull`; did you mean `mul`?"),
        ("add(a)", "the rule `add` does not take 1 operand"),
        ("add(a, b", "expected `,` or `)` after an operand of `add`"),
        ("add(a, b))", "expected nothing more, found `)`"),
        ("neg(" * 300 + "a" + ")" * 300, "a `fold` has at most 400"),
    ],
)
def test_a_mistake_is_named(fold, message):
    assert f"ops.op.fold: {message}" in mistake(keys(fold))
