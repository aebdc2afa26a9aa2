"""The header of a known op whose region is not typed yet."""

import pytest

from mie_lsp.api import parse
from tests.checks.cases import each_line_in_a_function
from tests.support import assert_diagnostics

HEADERS = [
    "func.func @f(%a: i32, %b: memref<4*f32>, %c: !ivy.id) -> (i32, i1) {",
    "scf.for %i = %n to %n step %n iter-args(%a = %n, %b = %n) -> (i32, i32) {",
    "ivy.for %x in %n -> void {",
    "ivy.msgh.object put:%a at:%b -> void {",
    "ivy.lambda.body <%env> (%p: i32) -> void {",
]


@pytest.mark.parametrize("header", HEADERS)
def test_each_key_of_a_header_gives_one_error(header):
    for end in range(1, len(header) + 1):
        module = parse(f"%n = arith.constant 1 : i32\n{header[:end]}\n")
        errors = [each.code for each in module.diagnostics if str(each.severity) == "error"]
        assert len(errors) <= 1 and "undefined-register" not in errors, header[:end]


@each_line_in_a_function(
    """
    «bad-form:scf.for» %k = «undefined-register:%gone» to %n
    scf.for %k = %n to %n step %n iter-args«syntax:(»%a = «undefined-register:%gone», %b
    «bad-form:scf.if» «undefined-register:%gone»
    func.func «bad-form:(»%a: i32, %b: i32)
    """
)
def test_an_operand_is_still_a_use(program):
    assert_diagnostics(program)
