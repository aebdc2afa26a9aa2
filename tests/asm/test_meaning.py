import pytest

from mie_lsp.asm.meaning import meaning_of
from mie_lsp.ir.walk import ops_in
from tests.diff.texts import function, module_of


def meanings(*lines):
    _, *ops, _ = ops_in(module_of(function(*lines)).chunks)
    return [meaning_of(op) for op in ops]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("%x = arith.addi %a, %b : i32", "arith.addi %b, %b : !builtin.int<32>"),
        ("arith.cmpi slt %a, %b : i32", "~arith.cmpi(%a, %b) {predicate = 2} : (i32, i32) -> i1"),
        ("arith.constant 255 : i8", "i8.constant -1"),
        ("arith.constant 1 : f32", "arith.constant 0x3F800000 : f32"),
        ("arith.constant 1 {p = 1, q = 2}", 'arith.constant 1 {q = 2, "p" = 1}'),
        ("ptr.alloca !x.t<1,2>", "ptr.alloca !x.t<1, 2>"),
        ("%x = x.y %a, 1 : i32", "%y = x.y %b , 1 : !builtin.int<32>"),
    ],
)
def test_names_forms_and_spellings_do_not_count(one, other):
    first, second = meanings(one, other)
    assert first == second
    assert hash(first) == hash(second)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("arith.cmpi slt %a, %b : i32", "arith.cmpi sle %a, %b : i32"),
        ("arith.constant 0.0 : f32", "arith.constant -0.0 : f32"),
        ("arith.constant 0x7FC00000 : f32", "arith.constant 0x7FC00001 : f32"),
        ("$X0 = *ivy.LDR %a -> i32", "$X1 = *ivy.LDR %a -> i32"),
        ("ivy.msg.send to %a, at:1 put:%b", "ivy.msg.send to %a, at:%b put:1"),
        ("~arith.addi(%a, %b) : (i32, i32) -> i8", "~arith.addi(%a, %b) : (i32, i32) -> i1"),
        ("x.y %a, 1", "x.y %a, 2"),
    ],
)
def test_all_else_counts(one, other):
    first, second = meanings(one, other)
    assert first != second
