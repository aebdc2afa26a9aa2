import pytest

from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.ir.definitions import NESTED
from mie_lsp.semantics.program import INSTRUCTIONS
from mie_lsp.semantics.run_rules import RUN_RULES
from tests.semantics.support import assert_stops, function, results
from tests.support import ROOT


def binary(op, left, right=None, result=None):
    right, result = right or left, result or left
    line = f"%r = {op} %a, %b : ({left}, {right}) -> {result}"
    return function(f"%a: {left}, %b: {right}", result, line)


@pytest.mark.parametrize(
    ("source", "a", "b", "expected"),
    [
        (binary("arith.add", "i8"), 127, 1, "-128"),
        (binary("arith.add", "i1"), 1, "true", "0"),
        (binary("arith.sub", "i3"), -4, 1, "3"),
        (binary("arith.mul", "index"), 2**62, 2, str(-(2**63))),
        (binary("arith.mul", "i128"), 2**64, 2**63, str(-(2**127))),
        (binary("arith.mul", "i20000"), 10**3000, 10**3000, "1" + "0" * 6000),
        (binary("arith.sub", "i16777216"), 1, 2, "-1"),
        (binary("arith.div", "i32"), -7, 2, "-3"),
        (binary("arith.add", "f16"), 2048, 1, "2048.0"),
        (binary("arith.add", "f32"), 0.1, 0.2, "0.3"),
        (binary("arith.add", "f64"), 0.1, 0.2, "0.30000000000000004"),
        (binary("arith.mul", "f32"), "-3e38", 2, "-inf"),
        (binary("arith.div", "f32"), 0, 0, "nan"),
        (binary("arith.cmp lt", "i32", "f32", "i1"), 1, 1.5, "1"),
        (binary("arith.build-pair", "i8", "i8", "i16"), -1, 1, "511"),
        (binary("ivy.add", "i32", "f32", "f32"), 1, 0.5, "1.5"),
        (binary("ivy.sub", "i8", "i32", "i32"), -1, 1, "-2"),
        (binary("ivy.cmp ge", "i32", "i32", "i1"), 1, 2, "0"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_arithmetic(source, a, b, expected):
    assert results(source, a, b) == expected


def test_a_division_by_zero_shows_its_operands():
    stop = assert_stops(binary("«division-by-zero:arith.div»", "i32"), 7, 0)
    assert stop.message == "in `@f`: division by zero (%a = 7, %b = 0)"


@pytest.mark.parametrize(
    "line",
    [
        "%x = «no-meaning:arith.constant» 1.0 : f128",
        "%x = «no-meaning:arith.constant» INF : i128",
        "%x = «no-meaning:ivy.add» %r, %r : (i32, i32) -> !ivy.id",
        "%x = «no-meaning:arith.truncate» %r : i32 -> !ivy.id",
        "%x = «no-meaning:ivy.msg.send» to %r, size",
        "%x = «no-meaning:arith.addi» $X0, %r : i32",
        "«no-meaning:toy.op» %r",
        "%x = «broken-op:arith.addi» %r %r : i32",
        "%x = «broken-op:arith.addi» %r, %gone : i32",
        "%x = «broken-op:arith.addi» %r, %r : i8 ; expect: type-mismatch",
        "«broken-op:arith.konstant» 1",
    ],
)
def test_ops_that_cannot_run(line):
    assert_stops(function("%r: i32", "i32", line), 1)


def test_a_value_has_a_limit_on_its_bits():
    squares = [f"%{n + 1} = arith.mul %{n}, %{n} : (i99999, i99999) -> i99999" for n in range(15)]
    last = "%r = «limit:arith.mul» %15, %15 : (i99999, i99999) -> i99999"
    assert_stops(function("%0: i99999", "i99999", *squares, last), 2)


def test_every_rule_has_an_instruction():
    assert set(INSTRUCTIONS) == {*RUN_RULES, NESTED}


def test_the_manual_has_every_rule():
    page = (ROOT / "docs" / "dialect-format.md").read_text("utf-8").partition("Folding rules")[2]
    assert [rule for rule in RUN_RULES if f"`{rule}`" not in page] == []


def test_every_op_of_the_core_dialects_has_a_rule():
    dialects = ("arith.", "cf.", "func.", "scf.", "memref.", "ptr.")
    ops = builtin_registry().ops
    assert [name for name, op in ops.items() if name.startswith(dialects) and not op.run] == []
