from itertools import permutations

import pytest

from mie_lsp.diff.canonical import canonical
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.workspace.document import Document
from tests.diff.texts import GCD, compared, function, module_of
from tests.properties.starts import project_of
from tests.support import ROOT, snippet

BANNER = "*** IR Dump After X ***\n"


def printed(text, folder="."):
    return canonical(module_of(text, folder))


def errors_in(text, folder="."):
    found = Document(text, project_of(folder)).diagnostics()
    return [each.message for each in found if str(each.severity) == "error"]


def test_names_order_form_and_spelling():
    text = """
        ~func.func() ({ ; generic
        ^start(%n: !builtin.int<8>):
          %k = i8.constant 0xFF
          cf.br ^first
        ^second(%r: i8): func.return %r : i8
        ^first:
          ~arith.addi(%n, %k) {z = 1.50 : f32, a = 2} : (i8, i8) -> i8
          cf.br ^second(%n: i8)
        }) {function_type = (i8) -> i8, sym_name = "g"} : () -> ()

        func.func @a(%x: #ivy.id) -> void {
        }
    """
    assert printed(text) == snippet("""
        func.func @a(%arg0: !ivy.id) {}
        func.func @g(%arg0: i8) -> i8 {
          %0 = arith.constant -1 : i8
          cf.br ^bb1
        ^bb1:
          %bb1.0 = arith.addi %arg0, %0 : i8 {a = 2 : i64, z = 1.5 : f32}
          cf.br ^bb2(%arg0: i8)
        ^bb2(%bb2.arg0: i8):
          func.return %bb2.arg0 : i8
        }
    """).replace("  ", "\t")


def test_a_new_op_renames_nothing_outside_its_block():
    after = printed(GCD.replace("^step:\n", "^step:\n%new = toy.op\n"))
    assert len(set(printed(GCD).splitlines()) - set(after.splitlines())) == 2


@pytest.mark.parametrize(
    "ops",
    [
        ["%x = i8.constant 1", "%y = i8.constant 1", "toy.use %x, %y", "toy.use %y, %y"],
        ["%x = toy.op %z", "%y = toy.op %x", "%z = toy.op %y", "%w = toy.op %y"],
        ["%x = toy.op", "%y = toy.op", "toy.use %x, %y", "toy.use %y, %x"],
    ],
)
def test_any_order_of_a_graph_of_alike_ops_prints_the_same(ops):
    texts = {printed(function("select.graph {", *each, "}")) for each in permutations(ops)}
    assert len(texts) == 1


def test_any_order_of_unreachable_blocks_prints_the_same():
    blocks = ["^x:\ncf.br ^y", "^y:\ncf.br ^x", "^z:\ncf.br ^y", "^w:\ncf.br ^end"]
    texts = {printed(function("cf.br ^end", *each, "^end:")) for each in permutations(blocks)}
    assert len(texts) == 1


@pytest.mark.parametrize(
    "text",
    [
        "~x.y() {m = #x.set<(d) : (d - 1 >= 0, d <= 0)>} : () -> !x.t<0 xf, a- >\n",
        "ptr.alloca !x.t<a <= b, c<d> = 1, 2 * e.f>\n",
        "%k = i8.constant 1\nivy.class @A {\nivy.method m -> i8 {\nfunc.return %k : i8\n}\n}\n",
        function("scf.if %c {", "cf.br-cond %c, ^p, ^q", "^q:", "cf.br ^p", "^p:", "toy.op", "}"),
        function("scf.if %c {", "cf.br-cond %c, ^p, ^q", "^q:", "scf.yield", "^p:", "}"),
        "toy.task (%x: i8) {\n^again:\ntoy.jump ^again, %x\n} then {\ntoy.use %x\n}\n",
        BANNER.join(["", "func.func @g() {}\n", "func.call @g() : () -> ()\n"]),
    ],
)
def test_valid_text_stays_valid_and_the_same(text):
    assert errors_in(text) == errors_in(printed(text)) == []
    assert compared(text, printed(text)).changes == []


@pytest.mark.parametrize("folder", ["examples/js", "examples/ll", "examples/toy"])
def test_users_dialects_print_the_same_from_either_form(folder):
    for path in (ROOT / folder).glob("*.mie"):
        if path.name != "mistakes.mie":
            text = printed(source := path.read_text("utf-8"), folder)
            generic = convert(module_of(source, folder), project_of(folder).registry, True)
            assert printed(generic, folder) == text
            assert errors_in(text, folder) == []
            assert compared(generic, text, folder).changes == []


@pytest.mark.parametrize(
    ("type_", "values"),
    [
        ("f32", [["nan", "0x7fc00000"], ["-nan", "0xFFC00000"], ["0x7F800001", "0x07f800001"]]),
        ("f16", [["nan", "0x7E00"], ["0x7E01"], ["0x7E02"]]),
        ("f128", [["1", "1.000000", "1e+00"], ["1.00000000000000000001"], ["0"], ["-0.0"]]),
        ("f80", [["inf"], ["1e+400"], ["1e-99999999999999999999999"], ["0.0"], ["nan"], ["-nan"]]),
    ],
)
def test_floats_are_the_same_only_if_their_bits_are(type_, values):
    texts = [[f"arith.constant {each} : {type_}\n" for each in alike] for alike in values]
    assert [len({printed(each) for each in alike}) for alike in texts] == [1] * len(texts)
    assert len({printed(alike[0]) for alike in texts}) == len(texts)
    assert all(compared(one[0], other[0]).changes for one, other in permutations(texts, 2))
