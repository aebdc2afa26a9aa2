"""`diff`, `cse` and the printer's read-back agree on whether two ops are the same."""

from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.asm.meaning import meaning_of
from mie_lsp.asm.printer.print_op import print_op
from mie_lsp.asm.printer.read_back import is_same, read_back
from mie_lsp.diff.compare import compare
from mie_lsp.ir.walk import ops_in
from tests.diff.texts import function, module_of
from tests.passes.support import optimised

# Each list holds spellings of one op, and no two lists mean the same.
NEAR_MISSES = [
    [
        ["arith.constant -1 : i8", "arith.constant 0xFF : !builtin.int<8>", "i8.constant 255"],
        ["arith.constant 255 : i16", "~arith.constant() {value = 255 : i16} : () -> i16"],
        ["arith.constant 255 : index", "~arith.constant() {value = 255} : () -> index"],
        ["arith.constant 255", "~arith.constant() {value = #builtin.int<255>} : () -> i64"],
    ],
    [
        ["arith.constant 0 : f32", "arith.constant 0.0 : f32", "arith.constant 0x0 : f32"],
        ["arith.constant -0.0 : f32", "~arith.constant() {value = 0x80000000 : f32} : () -> f32"],
        ["arith.constant nan : f32", "arith.constant 0x7FC00000 : f32"],
        ["arith.constant 0x7FC00001 : f32", "arith.constant 0x7fc00001 : f32"],
    ],
    [
        ["arith.cmpi slt %a, %b : i32", "~arith.cmpi(%a, %b) {predicate = 2} : (i32, i32) -> i1"],
        ["arith.cmpi ult %a, %b : i32", "*arith.cmpi(%a, %b) {predicate = 6} : (i32, i32) -> i1"],
        ["arith.cmpi slt %b, %a : i32", "arith.cmpi slt %b,%a:!builtin.int<32>"],
    ],
    [
        ["arith.truncate %a : i32 -> !x.t<1,2>", "~arith.truncate(%a) : (i32) -> !x.t<1, 2>"],
        ["arith.truncate %a : i32 -> !x.t<12>", "arith.truncate %a : i32 -> !x.t< 12 >"],
        ["arith.truncate %a : i32 -> memref", "arith.truncate %a : i32 -> memref.memref"],
        ["arith.truncate %a : i32 -> memref<?*i8>"],
    ],
]
DICTIONARIES = [
    [""],
    [" {p = 1, q = [0.5 : f32]}", " {q = [0.50 : f32], p = 1 : i64}"],
    [" {p = 1, q = [0.5 : f64]}"],
    [" {p = 1 : i8, q = [0.5 : f32]}"],
]


@st.composite
def pairs(draw):
    """Two ops, and whether they are the same."""
    family, texts, kinds = draw(st.sampled_from(NEAR_MISSES)), [], []
    for _ in range(2):
        is_new = not kinds or draw(st.booleans())
        spellings = draw(st.sampled_from(family)) if is_new else kinds[0][0]
        text = draw(st.sampled_from(spellings))
        dictionaries = [""] if text[0] in "~*" else draw(st.sampled_from(DICTIONARIES))
        texts.append(text + draw(st.sampled_from(dictionaries)))
        kinds.append((spellings, dictionaries))
    return *texts, kinds[0] == kinds[1]


def only_op(text):
    _, op, *_ = ops_in(module_of(function(f"%r = {text}")).chunks)
    return op


def reads_back(op, text):
    meaning = meaning_of(op)
    reading = read_back(op, meaning, text)
    return reading is not None and is_same(meaning, reading.meaning)


@given(pairs())
def test_diff_cse_and_the_printer_agree(pair):
    one, other, are_same = pair
    first, second = only_op(one), only_op(other)
    assert (compare(first.parent, second.parent).changes == []) == are_same
    assert ("%y" not in optimised(function(f"%x = {one}", f"%y = {other}"), "cse")) == are_same
    assert reads_back(first, other) == are_same
    for mode in ("custom", "generic"):
        assert reads_back(first, print_op(second, mode).text) == are_same
