import pytest

from benchmarks.opt import dead_chain
from tests.dialects.support import EXAMPLES, load, toy
from tests.passes.support import assert_keeps, assert_rewrites, optimised


def test_effects_and_what_they_need_stay():
    assert_rewrites(
        "dce",
        """
         |%p = ptr.alloca i32
         |%v = ptr.load %p : ptr -> i32
        -|%a = arith.addi %v, %v : i32 ; gone
        -|%b = arith.addi %a, %v : i32
        -|arith.constant 3
        +|; gone
         |%c = arith.addi %v, %v : i32
         |%d = toy.op %c
         |$R = arith.constant 1
        """,
    )


def test_a_division_goes_only_if_it_cannot_stop_a_run():
    assert_rewrites(
        "dce",
        """
         |func.func @f(%x: i32, %y: f32) {
        -|  %two = arith.constant 2 : i32
         |  %a = arith.div %x, %x : (i32, i32) -> i32
        -|  %b = arith.div %x, %two : (i32, i32) -> i32
        -|  %c = arith.div %y, %y : (f32, f32) -> f32
         |  func.return
         |}
        """,
    )


def test_parameters_go_with_their_arguments_also_round_a_loop():
    assert_rewrites(
        "dce",
        """
         |func.func @f(%x: i32, %c: i1, %unused: i8) -> i32 {
        -|  cf.br ^loop(%x: i32, %x: i32, \\
        -|      %x: i32)
        -|^loop(%a: i32, %kept: i32, %b: i32): %next = arith.addi %a, %b : i32
        -|  ~cf.br-cond(%c) [ ^loop:(%next: i32, %x: i32, %a: i32), ^end:(%b: i32) ] : (i1) -> ()
        -|^end(%last: i32):
        +|  cf.br ^loop(%x: i32)
        +|^loop(%kept: i32):
        +|  ~cf.br-cond(%c) [ ^loop:(%x: i32), ^end ] : (i1) -> ()
        +|^end:
         |  func.return %kept : i32
         |}
        """,
    )


def test_a_label_that_shares_a_continued_line_with_the_op_stays_whole():
    assert_rewrites(
        "dce",
        """
         |toy.br ^a, ^b
         |^a(%x: i32, \\
        -|    %y: i32): %one = arith.constant 1
        +|    %y: i32):
         |  toy.br ^b
        -|^b: \\
        -|  %two = arith.constant 2
        +|^b:
        """,
    )


def test_parameters_that_an_unknown_op_may_pass_or_read_stay():
    assert_keeps(
        "dce",
        """
        func.func @f(%x: i32) {
          toy.br ^next(%x: i32)
        ^next(%a: i32):
          toy.region {
            cf.br ^inner(%x: i32)
          ^inner(%b: i32):
          }
        }
        """,
    )


def test_a_cycle_through_a_phi_goes():
    assert_rewrites(
        "dce",
        """
         |func.func @f(%x: i32) {
         |^entry:
         |  dxil.br ^loop
         |^loop:
        -|  %i = dxil.phi [%x, ^entry], [%next, ^loop] : i32
        -|  %next = dxil.binop add %i, %x : i32
         |  dxil.br ^loop
         |}
        """,
        load(EXAMPLES["dxil"].read_text("utf-8")),
    )


def test_a_pure_op_goes_with_its_region_unless_that_has_an_effect():
    registry = toy('regions = ["body"]\ntraits = ["pure"]\nformat = "$body"')
    assert_rewrites(
        "dce",
        """
        -|toy.op { ; one
        -|  %a = arith.constant 1 ; two
        -|}
        +|; one
        +|  ; two
         |toy.op {
         |  other.op
         |}
        """,
        registry,
    )


def test_a_long_chain_is_one_round():
    assert "arith" not in optimised(dead_chain(1500), "dce")


@pytest.mark.parametrize("type_", ["?", "!toy.lanes<4>"])
def test_a_division_of_what_may_be_integers_stays(type_):
    assert_rewrites(
        "dce",
        f"""
         |%u = toy.read -> {type_}
         |%zero = arith.constant 0 : i32
        -|%two = arith.constant 2 : i32
         |%a = arith.div %u, %u : ({type_}, {type_}) -> {type_}
         |%b = arith.div %u, %zero : (?, ?) -> ?
        -|%c = arith.div %u, %two : (?, ?) -> ?
        """,
    )


@pytest.mark.parametrize("name", ["dce", "cse"])
def test_an_op_stays_if_an_unknown_ops_parameter_would_become_a_use(name):
    assert_keeps(
        name,
        """
        %i = arith.constant 1 : i1
        scf.if %i {
          toy.each %i {
            toy.use %i
          }
          %i = arith.constant 1 : i1
        }
        """,
    )
