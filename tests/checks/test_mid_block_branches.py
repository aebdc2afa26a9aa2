import pytest

from tests.support import assert_diagnostics

PROGRAM = """
    func.func @f(%a: i32) {{
        cf.br ^head
    ^head:
        {naming} %a, ^body
        %b = arith.addi %a, %a : i32
        cf.br ^body
    ^body:
        x.use {use}
        cf.br ^head
    }}
"""


@pytest.mark.parametrize(
    ("naming", "use"),
    [("«unknown-dialect:x.br-if»", "«not-dominated:%b»"), ("%p = «unknown-dialect:x.phi»", "%b")],
)
def test_an_unknown_op_with_a_result_may_be_a_phi_and_skip_nothing(naming, use):
    assert_diagnostics(PROGRAM.format(naming=naming, use=use))
