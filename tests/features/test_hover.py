import pytest

from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.features.hover import hover
from mie_lsp.tools.markup import to_plain_text
from tests.support import analysed_at


def shown(source):
    analysis, position = analysed_at(source)
    found = hover(analysis.module, builtin_registry(), position)
    return found and to_plain_text(found.sections)


def test_an_op_shows_all_of_its_definition():
    text = shown("%r = arith.cm‸pi eq %a, %b : i32")
    for fact in (
        "Compare two integers",
        "lhs: integer",
        "result: i1",
        "slt (2)",
        "builtin.pure, select.graph-op",
        "Status: registered",
        "Example:",
    ):
        assert fact in text


def test_an_op_shows_its_interfaces():
    assert "Interfaces: builtin.symbol" in shown("func.‸func @f() {}")


def test_a_register_shows_its_type_value_uses_and_line():
    text = shown("%a = arith.constant 7 : i32 ; seven\n%b = arith.addi %‸a, %a : i32")
    assert text.split("\n\n") == [
        "%a : i32",
        "Value: 7",
        "Defined on line 1, with 2 uses:",
        "%a = arith.constant 7 : i32",
    ]


def test_a_block_shows_its_parameters_and_edges():
    text = shown("""
        func.func @f(%a: i32) {
            cf.br ^loop(%a: i32)
        ^lo‸op(%i: i32):
            cf.br ^loop(%i: i32)
        }
    """)
    assert text == "^loop(%i: i32)\n\nPredecessors: the entry block, ^loop\n\nSuccessors: ^loop"


def test_a_symbol_shows_its_header():
    text = shown("func.func @f(%a: i32) {\n func.call @‸f(%a) : (i32) -> ()\n}")
    assert text == "func.func @f(%a: i32)"


def test_a_generic_symbol_shows_its_op_and_signature():
    text = shown('~func.func() ({\n}) {sym_name = "‸f", function_type = () -> i1} : () -> ()')
    assert text.startswith('~func.func() ({ ... }) {sym_name = "f"')
    assert text.endswith("Signature: () -> i1")


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        ("ptr.alloca i‸32", ["An integer", "!builtin.int<32>"]),
        ("ptr.alloca #ivy.‸id", ["any Ivy object", "Long spelling: !ivy.id"]),
        ("ptr.alloca mem‸ref<4*f32>", ["!memref.memref<4*f32>"]),
        ("scf.while -> vo‸id {} do {}", ["No types"]),
        ("arith.constant ‸9", ["An integer", "#builtin.int<9 : i64>"]),
        ('ivy.atom "‸a"', ["A string", '#builtin.string<"a">']),
        ("~a.b() {k = #builtin.ty‸pe<i1>} : () -> ()", ["A type as an attribute"]),
        ("toy.‸op", ["unknown dialect toy"]),
        ("*ivy.PUSH $‸X0 : i32", ["not written above"]),
    ],
)
def test_other_things(source, facts):
    assert [fact for fact in facts if fact not in shown(source)] == []


@pytest.mark.parametrize("source", ["‸", "; a ‸comment", "func.return %go‸ne"])
def test_nothing_to_show(source):
    assert shown(source) is None
