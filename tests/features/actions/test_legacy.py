import pytest

from mie_lsp.base.text import apply_edits
from mie_lsp.features.actions.legacy import modernise
from tests.support import analysed


def modernised(source):
    return apply_edits(source, modernise(analysed(source)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("%a = i32.constant 3 ; three\r\n", "%a = arith.constant 3 : i32 ; three\r\n"),
        ("%a = i32.constant 3 -> i32", "%a = arith.constant 3 : i32"),
        ("%a = i32.constant 3 \\\n  -> (i32)\n", "%a = arith.constant 3 : i32\n"),
        ("%a = i8.constant 3 -> #builtin.int<8>", "%a = arith.constant 3 : i8"),
        ("^b: f32.constant 0 {n = 1} -> f32", "^b: arith.constant 0 : f32 {n = 1}"),
        (
            "~f32.constant() {value = 0.0} : () -> f32",
            "~arith.constant() {value = 0.0 : f32} : () -> f32",
        ),
        (
            "*f32.constant() {value = 0.0 : f32} : () -> f32",
            "~arith.constant() {value = 0.0 : f32} : () -> f32",
        ),
        ("*arith.addi(%a, %a) : (i8, i8) -> i8", "~arith.addi(%a, %a) : (i8, i8) -> i8"),
        (
            "scf.for %i = %a to %a step %a iter_args(%x = %a) -> #ivy.id {} ; iter_args",
            "scf.for %i = %a to %a step %a iter-args(%x = %a) -> !ivy.id {} ; iter_args",
        ),
        ("^b(%a: #ivy.id): ptr.alloca #ivy.atom", "^b(%a: !ivy.id): ptr.alloca !ivy.atom"),
    ],
)
def test_spelling(before, after):
    assert modernised(before) == after
    assert modernise(analysed(after)) == []


@pytest.mark.parametrize(
    "source",
    [
        "i32.constant 3 -> i64",
        "i32.constant",
        "f7.constant 1.0",
        "~f32.constant() {value = 1 : i32} : () -> i32",
    ],
)
def test_an_op_whose_meaning_is_in_doubt_stays(source):
    assert modernised(source) == source


def test_there_is_no_cap():
    assert modernised("i8.constant 1\n" * 1200) == "arith.constant 1 : i8\n" * 1200
