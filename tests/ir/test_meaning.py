"""What an op means is the same however it is written."""

import pytest

from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.workspace.project import Projects
from tests.dialects.support import toy
from tests.support import ROOT, analysed


def ops(source, registry=None):
    return list(ops_in(analysed(source, registry).module.chunks))


def value(text):
    return ops(f"~z.op() {{key = {text}}} : () -> ()")[0].attributes["key"]


def names(registers):
    return [register.name for register in registers]


def meaning(op):
    parts = op.definition.with_role("operand") if op.definition else ()
    return (
        op.name,
        names(op.operands),
        {part.name: names(op.operands_of(part.name)) for part in parts},
        op.attributes,
        [(each.block and each.block.name, names(each.arguments)) for each in op.successors],
        [names(region.parameters) for region in op.regions if region.blocks],
    )


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/**/*.mie")), ids=lambda path: path.name)
def test_both_forms_mean_the_same(path):
    registry, source = Projects().of(path).registry, path.read_text("utf-8")
    generic = convert(analysed(source, registry).module, registry, to_generic=True)
    assert list(map(meaning, ops(generic, registry))) == list(map(meaning, ops(source, registry)))


@pytest.mark.parametrize(
    "text", ["arith.constant 7 : i32", "i32.constant 7", "~i32.constant() {value = 7} : () -> i32"]
)
def test_a_legacy_spelling_has_the_canonical_name(text):
    (op,) = ops(text)
    assert (op.name, op.attributes["value"].value) == ("arith.constant", 7)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("255 : i8", "-1 : i8"),
        ("18446744073709551615 : i32", "-1 : !builtin.int<32>"),
        ("0x10", "#builtin.int<16 : i64>"),
        ("0x7F800000 : f32", "inf : f32"),
        ("nan : f32", "nan : f32"),
        ("2 : f32", "2.00000001 : f32"),
        ("[1, @f]", "#builtin.array<[1 : i64, @f]>"),
        ("!z.t<a,b>", "!z.t<a, b>"),
        ("#z.a<1,2>", "#z.a< 1, 2 >"),
    ],
)
def test_spellings_of_one_value_are_equal(one, other):
    assert len({value(one), value(other)}) == 1


def test_other_values_differ():
    texts = ["1", "1 : i32", "1 : f64", "0 : f32", "-0.0 : f32", '"f"', "@f", "[1]", "i1", "#z.a"]
    texts += ["#z.a<1>", "INF : i128", "1.00000000000000000001 : f128", "1 : f128"]
    assert len(set(map(value, texts))) == len(texts)


def test_operands_by_name():
    *_, load = ops("%m = z.m -> memref<2*i8>\nmemref.load %m[%i] : memref<2*i8>")
    assert load.operand("buffer").defining_op.name == "z.m"
    (index,) = load.operand("indices")
    assert (index.name, index.defining_op, str(index.type)) == ("%i", None, "?")
    with pytest.raises(KeyError):
        load.operand("result")


def test_successors_are_resolved():
    function, branch = ops("func.func @f(%c: i1) {\n^top:\ncf.br-cond %c, ^top(%c: i1), ^gone\n}")
    top, gone = branch.successors
    assert top.block is function.regions[0].blocks[0]
    assert top.arguments == tuple(top.block.parameters) == branch.operands
    assert (gone.block, gone.name) == (None, "^gone")


def test_an_unknown_op_keeps_its_words_and_literals():
    (op,) = ops('%r = z.load volatile %p, 4, "s" as @f #z.a<b> {align = 8} : ptr -> i32')
    assert op.words == ("volatile", "as")
    assert [str(each.value) for each in op.literals] == ["4", "s", "@f", "#z.a<b>"]
    assert op.attributes["align"].value == 8


def test_a_known_op_keeps_what_its_parts_do_not_hold():
    registry = toy(
        'operands.n = { type = "any", takes-integer = true }\nformat = "(`fast`)? $n `times`"'
    )
    fast, slow = ops("toy.op fast 3 times\ntoy.op %a times", registry)
    assert (fast.words, [each.value for each in fast.literals]) == (("fast",), [3])
    assert (slow.words, slow.literals) == ((), ())
