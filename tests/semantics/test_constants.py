import pytest

from mie_lsp.semantics.constants import Constants, spell
from tests.support import analysed


def value_of_r(source):
    region = analysed(source).module.chunks[0]
    region = region if "%r" in region.registers else region.blocks[0].ops[0].regions[0]
    constant = Constants().of(region.registers["%r"])
    return constant and spell(constant).replace("`", "")


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("arith.constant 0xFF : i8", "-1 (255 unsigned)"),
        ("arith.constant 18446744073709551615 : i32", "-1 (4294967295 unsigned)"),
        ("arith.constant 0.1 : f32", "0.1"),
        ("arith.constant 16777217 : f32", "16777216.0"),
        ("arith.constant -inf : f16", "-inf"),
        ("i32.constant 3", "3"),
        ("~arith.constant() {value = #builtin.int<9 : i32>} : () -> i32", "9"),
        ("arith.addi %a, %b : i8", "44"),
        ("arith.mul %b, %b : (i8, i8) -> i8", "16"),
        ("arith.cmpi ult %a, %b : i8", "0 (false)"),
        ("~arith.cmpi(%a, %b) {predicate = 2} : (i8, i8) -> i1", "1 (true)"),
        ("~arith.cmpi(%a, %b) {predicate = 99} : (i8, i8) -> i1", None),
        ("arith.constant 300 : i8", None),
        ("arith.constant 1.5 : i8", None),
        ("arith.constant NaN : f16", None),
        ("arith.addi %a, %b : i32", None),
        ("arith.addi %a, %gone : i8", None),
        ("ivy.add %a, %b : (i8, i8) -> i8", None),
    ],
)
def test_values(op, expected):
    source = f"%a = arith.constant 200 : i8\n%b = arith.constant 100 : i8\n%r = {op}"
    assert value_of_r(source) == expected


def test_a_long_chain_in_which_each_op_uses_the_last_twice():
    lines = ["%0 = arith.constant 1 : i32"]
    lines += [f"%{n + 1} = arith.mul %{n}, %{n} : (i32, i32) -> i32" for n in range(3000)]
    assert value_of_r("\n".join([*lines, "%r = arith.addi %3000, %0 : i32"])) == "2"


def test_a_cycle_has_no_value():
    source = "select.graph {\n%r = arith.addi %s, %s : i32\n%s = arith.addi %r, %r : i32\n}"
    assert value_of_r(source) is None
