import pytest

from benchmarks.opt import repeated_chain
from tests.dialects.support import EXAMPLES, load, toy
from tests.passes.support import assert_keeps, assert_rewrites, optimised


def test_form_and_spelling_do_not_matter_and_users_follow():
    assert_rewrites(
        "cse",
        """
         |%a = arith.constant 255 : i8
        -|%b = ~arith.constant() {value = -1 : !builtin.int<8>} : () -> i8 ; again
        +|; again
         |%c = arith.addi %a, %a : i8
        -|%d = arith.addi %b, %a : i8
        -|toy.use %d, %b
        +|toy.use %c, %a
        """,
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("arith.constant 1 : i32", "arith.constant 1 : i64"),
        ("arith.constant 0.0 : f32", "arith.constant -0.0 : f32"),
        ("arith.constant nan : f32", "arith.constant -nan : f32"),
        ("arith.sub %x, %y : (i32, i32) -> i32", "arith.sub %y, %x : (i32, i32) -> i32"),
        ("arith.cmpi slt %x, %y : i32", "arith.cmpi ult %x, %y : i32"),
        ("arith.truncate %x : i32 -> i8", "arith.truncate %x : i32 -> i16"),
        ("arith.addi %x, %y : i32", "arith.addi %x, %y : i32 {exact = 1}"),
        ("arith.addi $R, %y : i32", "arith.addi $R, %y : i32"),
        ("ptr.load %p : ptr -> i32", "ptr.load %p : ptr -> i32"),
        ("toy.op %x -> i32", "toy.op %x -> i32"),
    ],
)
def test_what_may_differ_stays(first, second):
    body = f"%a = {first}\n%b = {second}\nfunc.return"
    assert_keeps("cse", f"func.func @f(%x: i32, %y: i32, %p: ptr) {{\n{body}\n}}")


def test_integers_among_the_operands_count_with_their_places():
    registry = toy("""
        operands.a = { type = "i32", takes-integer = true }
        operands.b = { type = "i32", takes-integer = true }
        results = { result = "i32" }
        traits = ["pure"]
        format = "$a `,` $b"
    """)
    assert_rewrites(
        "cse",
        """
         |%x = arith.constant 1 : i32
         |%a = toy.op %x, 1
         |%b = toy.op %x, 2
        -|%c = toy.op %x, 1
        """,
        registry,
    )


def test_it_goes_by_dominance_and_not_by_the_order_of_the_text():
    assert_rewrites(
        "cse",
        """
         |func.func @f(%c: i1) {
         |  cf.br-cond %c, ^first, ^beside
         |^second:
        -|  %b = arith.constant 1
         |  scf.if %c {
        -|    %inner = arith.constant 1
        -|    toy.use %inner, %b
        +|    toy.use %a, %a
         |    %two = arith.constant 2
         |  } else {
         |    %two = arith.constant 2
         |  }
         |  %late = arith.constant 2
         |  func.return
         |^beside:
         |  %other = arith.constant 1
         |  func.return
         |^first:
         |  %a = arith.constant 1
         |  cf.br ^second
         |}
        """,
    )


def test_a_name_that_an_inner_region_hides_is_not_used_there():
    assert_keeps(
        "cse",
        """
        %a = arith.constant 1 : i1
        %b = arith.constant 1 : i1
        scf.if %a {
          %a = arith.constant 0 : i1
          toy.use %a, %b
        }
        """,
    )


@pytest.mark.parametrize(
    "header", ["func.func @f()", "builtin.module", "ivy.init-text", "toy.unknown", "select.graph"]
)
def test_no_register_is_brought_into_a_region_that_may_not_see_it(header):
    assert_rewrites(
        "cse",
        f"""
         |%a = arith.constant 1
         |{header} {{
         |  %b = arith.constant 1
        -|  %c = arith.constant 1
         |  toy.end
         |}}
        -|%d = arith.constant 1
        """,
    )


def test_phis_stay():
    assert_keeps(
        "cse",
        """
        func.func @f(%x: i32) {
        ^entry:
          dxil.br ^next
        ^next:
          %a = dxil.phi [%x, ^entry] : i32
          %b = dxil.phi [%x, ^entry] : i32
          dxil.ret
        }
        """,
        load(EXAMPLES["dxil"].read_text("utf-8")),
    )


def test_a_long_chain_is_one_round():
    assert "%b" not in optimised(repeated_chain(1500), "cse")


@pytest.mark.parametrize("is_known", [False, True])
def test_a_branch_in_mid_block_skips_the_ops_after_it(is_known):
    leave = """
        [ops.leave]
        successors = ["target"]
        traits = ["may-terminate"]
        format = "$target"
    """
    assert_rewrites(
        "cse",
        """
         |func.func @f(%x: i8) {
         |  %early = arith.constant 1 : i8
         |  toy.leave ^end
         |  %skipped = arith.addi %x, %x : i8
         |  cf.br ^next
         |^end:
        -|  %one = arith.constant 1 : i8
         |  %sum = arith.addi %x, %x : i8
        -|  other.use %one, %sum
        +|  other.use %early, %sum
         |  func.return
         |^next:
        -|  %again = arith.addi %x, %x : i8
        -|  other.use %again
        +|  other.use %skipped
         |  cf.br ^end
         |}
        """,
        toy(leave) if is_known else None,
    )


def test_results_of_unknown_types_may_differ():
    assert_keeps(
        "cse",
        """
        %wide = toy.read -> i64
        %a = arith.truncate %wide : i64 -> ?
        %b = arith.truncate %wide : i64 -> ?
        arith.addi %a, %a : i8
        arith.addi %b, %b : i16
        """,
    )
