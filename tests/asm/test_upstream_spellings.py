"""What upstream prints and reads, and the edges of the types that it has."""

from mie_lsp.api import parse
from tests.checks.cases import each_line, each_line_in_a_function
from tests.support import assert_diagnostics


@each_line_in_a_function(
    """
    memref.load %m[%i] : memref
    memref.load %m[%i, %i] : !memref.memref
    ~x.y(%m) : (memref) -> ()  ; expect: unknown-dialect
    ~arith.truncate(«type-mismatch:%n») : (memref) -> i8
    ptr.alloca «unknown-type:memref<4*-3*i8>»
    ptr.alloca «unknown-type:!memref.memref<2*void>»
    ptr.alloca «unknown-type:memref<()>»
    ptr.alloca memref<0*?*memref>
    """
)
def test_memref_types(program):
    assert_diagnostics(program)


def test_a_bare_memref_matches_every_one_and_prints_as_it_is():
    module = parse("func.func @f(%a: memref) -> memref<4*f32> {\nfunc.return %a : memref<4*f32>\n}")
    assert module.diagnostics == []
    assert str(next(module.walk()).signature) == "(memref) -> memref<4*f32>"


@each_line(
    """
    ~arith.constant() {value = 0} : () -> index
    ~arith.constant() {value = #builtin.int<0>} : () -> index
    «type-mismatch:~arith.constant»() {value = 0 : i64} : () -> index
    «type-mismatch:~arith.constant»() {value = 0} : () -> i32
    """
)
def test_an_integer_with_no_type_serves_for_an_index(program):
    assert_diagnostics(program)


def test_an_untyped_index_is_the_same_value():
    text = "~arith.constant() {value = 7} : () -> index\narith.constant 7 : index"
    generic, custom = parse(text).walk()
    assert generic.attributes == custom.attributes


@each_line(
    """
    ~x.y() {m = #x.set<(d0) : (d0 - 1 >= 0, d0 <= 9)>} : () -> ()
    ~x.y() : () -> ((!x.t<a >= 0>) -> i1)
    %a = x.y !x.t<a >= b -> c> -> i32
    """,
    "%s ; expect: unknown-dialect\n",
)
def test_a_comparison_is_no_angle_bracket(program):
    assert_diagnostics(program)


def test_a_region_that_takes_no_parameters():
    assert_diagnostics(
        """
        func.func @f(%c: i1) {
            «signature-mismatch:scf.if» %c {
            ^then:
                scf.yield
            } else {
            ^else(%p: f32):
                scf.yield
            }
            func.return
        }
        """
    )


def test_a_memref_by_its_full_name_is_the_bare_one():
    text = """
        func.func @f(%m: memref.memref, %i: index) -> memref.memref {
          memref.load %m[%i] : memref.memref
          %a = x.y %m : memref.memref -> memref.memref  ; expect: unknown-dialect
          %b = ~x.y(%a) {t = memref.memref} : (memref.memref) -> memref.memref
          cf.br ^end(%b: memref.memref)
        ^end(%c: memref.memref): func.return %c : memref<4*f32>
        }
    """
    assert_diagnostics(text)
    function, _, custom, generic, *_ = parse(text).walk()
    assert str(function.signature) == "(memref, index) -> memref"
    assert [str(op.results[0].type) for op in (custom, generic)] == ["memref", "memref"]
    assert str(generic.attributes["t"]) == "memref"
