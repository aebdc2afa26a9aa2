import pytest

from benchmarks.opt import foldable_chain
from tests.dialects.support import load
from tests.passes.support import assert_keeps, assert_rewrites, optimised

TOY = """
    name = "toy"
    [ops.number]
    attributes = { n = "integer" }
    results = { result = "i32" }
    traits = ["pure"]
    fold = "constant"
    format = "$n"
    [ops.twice]
    operands = { a = "any", b = "type(a)" }
    results = { result = "type(a)" }
    traits = ["pure"]
    fold = "add"
    format = "$a `,` $b"
    [ops.noisy]
    operands = { a = "i32", b = "i32" }
    results = { result = "i32" }
    fold = "add"
    format = "$a `,` $b"
"""


def test_a_constant_takes_the_ops_name_form_and_comment():
    assert_rewrites(
        "fold",
        """
         |%a = arith.constant 100 : i8
        -|%b = arith.addi %a, \\
        -|    %a : i8 ; wraps
        -|%c = ~arith.cmpi(%b, %a) {predicate = 2} : (i8, i8) -> i1
        +|%b = arith.constant -56 : i8 ; wraps
        +|%c = ~arith.constant() {value = 1 : i1} : () -> i1
        """,
    )


@pytest.mark.parametrize(
    ("a", "b", "quotient"),
    [
        ("1.0", "4.0", "0.25"),
        ("-1.0", "0.0", "-inf"),
        ("-0.0", "2.0", "-0.0"),
        ("-nan", "1.0", "-nan"),
    ],
)
def test_a_float_is_written_so_that_it_reads_back(a, b, quotient):
    constants = f"%a = arith.constant {a} : f32\n%b = arith.constant {b} : f32\n"
    folded = optimised(f"{constants}%c = arith.div %a, %b : (f32, f32) -> f32", "fold")
    assert folded == f"{constants}%c = arith.constant {quotient} : f32"


def test_a_division_by_zero_stays_and_so_do_its_users():
    assert_keeps(
        "fold",
        """
        %zero = arith.constant 0 : i32
        %q = arith.div %zero, %zero : (i32, i32) -> i32
        %r = arith.mul %q, %zero : (i32, i32) -> i32
        """,
    )


def test_a_dialect_gets_its_own_constant_where_that_fits_and_keeps_its_effects():
    assert_rewrites(
        "fold",
        """
         |%a = toy.number 2
         |%wide = arith.constant 2 : i64
        -|%b = toy.twice %a, %a
        -|%c = toy.twice %wide, %wide
        +|%b = toy.number 4
        +|%c = arith.constant 4 : i64
         |%d = toy.noisy %a, %a
        """,
        load(TOY),
    )


def test_a_value_passes_through_the_branches_that_can_be_taken():
    assert_rewrites(
        "fold",
        """
         |func.func @f(%x: i32, %c: i1) {
         |  %one = arith.constant 1 : i32
         |  %no = arith.constant 0 : i1
         |  cf.br-cond %no, ^loop(%x: i32, %x: i32), ^loop(%one: i32, %one: i32)
         |^loop(%same: i32, %grows: i32):
        -|  %a = arith.addi %same, %one : i32
        +|  %a = arith.constant 2 : i32
         |  %b = arith.addi %grows, %one : i32
         |  cf.br ^loop(%same: i32, %b: i32)
         |}
        """,
    )


def test_an_unknown_branch_and_the_two_zeros_give_no_value():
    assert_keeps(
        "fold",
        """
        func.func @f(%c: i1) {
          %plus = arith.constant 0.0 : f32
          %minus = arith.constant -0.0 : f32
          cf.br-cond %c, ^a(%plus: f32), ^a(%minus: f32)
        ^a(%p: f32):
          %x = arith.addf %p, %p : f32
          toy.br ^b(%plus: f32)
        ^b(%q: f32):
          %y = arith.addf %q, %q : f32
          func.return
        }
        """,
    )


def test_a_long_chain_is_one_round():
    assert "arith.addi" not in optimised(foldable_chain(1500), "fold")


def test_a_constant_is_written_as_upstream_reads_it():
    assert_rewrites(
        "fold",
        """
         |%a = ~arith.constant() {value = 7} : () -> index
        -|%b = ~arith.addi(%a, %a) : (index, index) -> index
        +|%b = ~arith.constant() {value = 14} : () -> index
         |%c = ~arith.constant() {value = 5.0e+19 : f64} : () -> f64
        -|%d = ~arith.addf(%c, %c) : (f64, f64) -> f64
        +|%d = ~arith.constant() {value = 1.0e+20 : f64} : () -> f64
        """,
    )
