import pytest

from benchmarks.opt import branch_chain
from tests.dialects.support import EXAMPLES, load
from tests.passes.support import assert_keeps, assert_rewrites, optimised

TOY = """
    name = "toy"
    [ops.goto]
    successors = ["target"]
    traits = ["terminator"]
    run = "branch"
    format = "`to` $target"
    [ops.when]
    operands = { condition = "i1" }
    successors = ["yes", "no"]
    traits = ["terminator"]
    run = "branch"
    format = "$condition `then` $yes `else` $no"
"""


def test_a_branch_on_a_constant_leaves_one_block_and_all_comments():
    assert_rewrites(
        "simplify-cfg",
        """
         |func.func @f(%x: i32) -> i32 {
         |  %c = arith.constant 0 : i1
        -|  cf.br-cond %c, ^yes, ^no(%x: i32) ; test
        -|^end(%r: i32): func.return %r : i32
        -|
        -|^yes: ; never
        -|  cf.br ^end(%x: i32)
        -|; always
        -|^no(%p: i32):
        -|  %q = arith.addi %p, %p : i32
        -|  cf.br ^end(%q: i32)
        +|  ; test
        +|; always
        +|  %q = arith.addi %x, %x : i32
        +|  func.return %q : i32
        +|; never
         |}
        """,
    )


def test_a_dialect_gets_its_own_branch_in_the_same_form():
    assert_rewrites(
        "simplify-cfg",
        """
         |func.func @f(%x: i32) {
         |  %c = arith.constant 1 : i1
        -|  toy.when %c then ^loop(%x: i32) else ^out
        +|  toy.goto to ^loop(%x: i32)
         |^loop(%p: i32):
        -|  ~cf.br-cond(%c) [ ^loop:(%p: i32), ^out ] : (i1) -> ()
        -|^out:
        -|  func.return
        +|  ~cf.br() [ ^loop:(%p: i32) ] : () -> ()
         |}
        """,
        load(TOY),
    )


def test_a_branch_to_one_place_needs_no_constant():
    assert_rewrites(
        "simplify-cfg",
        """
         |func.func @f(%c: i1) {
        -|  cf.br-cond %c, ^a, ^a
        -|^a:
         |  func.return
         |}
        """,
    )


def test_blocks_move_inside_a_block_that_moves():
    assert_rewrites(
        "simplify-cfg",
        """
         |func.func @f(%c: i1) {
        -|  cf.br ^a(%c: i1)
        -|^b:
        -|  func.return
        -|^a(%p: i1):
        -|  scf.if %p {
        -|    cf.br ^x(%p: i1)
        -|  ^y:
        -|    scf.yield
        -|  ^x(%q: i1):
        -|    toy.use %q
        -|    cf.br ^y
        -|  }
        -|  cf.br ^b
        +|  scf.if %c {
        +|    toy.use %c
        +|    scf.yield
        +|  }
        +|  func.return
         |}
        """,
    )


def test_a_block_moves_from_the_end_of_a_file_with_no_final_newline():
    source = "cf.br ^a\n^b:\ncf.br ^b\n^a:\ntoy.op\ncf.br ^b"
    assert optimised(source, "simplify-cfg") == "toy.op\ncf.br ^b\n^b:\ncf.br ^b\n"


@pytest.mark.parametrize(
    "body",
    [
        "toy.br ^a\n^a:\nfunc.return",
        "cf.br ^a($R: i32)\n^a(%p: i32):\nfunc.return",
        "cf.br ^a(%c: i1)\n^a(%p: ?):\nfunc.return",
        "cf.br ^a(%c: i1)\n^a(%p: i1):\nscf.if %p {\n%c = toy.op %p\n}\nfunc.return",
        "toy.region {\ncf.br ^a\n^a:\n^dead:\n}",
        "^entry:\ncf.br ^a\n^a:\n%p = toy.phi [%c, ^entry]\nfunc.return",
        "toy.region {\ntoy.use %late\n}\n^dead:\n%late = toy.op\nfunc.return",
        "func.return\n^dead: ; expect: unreachable-block\nfunc.return",
        "scf.if %c {\ncf.br-cond %c, ^a, ^b\n^a:\ncf.br ^z\n^b:\nscf.yield\n^z:\n}\nfunc.return",
    ],
)
def test_what_could_change_the_meaning_or_add_an_error_stays(body):
    assert_keeps("simplify-cfg", f"func.func @f(%c: i1) {{\n{body}\n}}")


def test_the_edges_that_a_phi_lists_stay():
    assert_keeps(
        "simplify-cfg",
        """
        func.func @f(%x: i32) {
        ^entry:
          %c = arith.constant 1 : i1
          cf.br-cond %c, ^side, ^join
        ^side:
          cf.br ^join
        ^join:
          %p = dxil.phi [%x, ^entry], [%x, ^side] : i32
          func.return
        }
        """,
        load(EXAMPLES["dxil"].read_text("utf-8")),
    )


def test_a_long_chain_is_one_round():
    assert "^" not in optimised(branch_chain(1500), "simplify-cfg")


def test_no_register_comes_to_dominate_an_unknown_ops_parameter_of_its_name():
    assert_keeps(
        "simplify-cfg,fold",
        """
        func.func @f() {
          %yes = arith.constant 1 : i1
          cf.br-cond %yes, ^set, ^loop
        ^set:
          %n = arith.constant 3 : i8
          cf.br ^loop
        ^loop:
          toy.each %n {
            %sum = arith.addi %n, %n : i8
          }
          func.return
        }
        """,
    )


@pytest.mark.parametrize(
    "naming",
    [
        "toy.goto #toy.label<^far>",
        "toy.goto #toy.label<1, \\\n^far>",
        "~func.call(%a) {callee = @f, hint = #toy.near<%sum>} : (i8) -> ()",
        "~scf.while() ({\n}, {\n}) {hint = #toy.near<%sum>} : () -> ()",
    ],
)
def test_a_name_inside_an_unknown_attribute_may_be_a_use(naming):
    lines = ["func.func @f(%a: i8) {", "%sum = arith.addi %a, %a : i8", naming, "func.return"]
    source = "\n".join([*lines, "^far:", "func.return", "}"])
    assert optimised(source, "simplify-cfg,dce") == source
