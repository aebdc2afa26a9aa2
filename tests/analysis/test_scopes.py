import pytest

from mie_lsp.analysis.scopes import nearest_write
from mie_lsp.ir.walk import ops_in
from tests.support import analysed

PROGRAM = """
    $A = *ivy.LDR $SP -> i32
    $B = *ivy.LDR $SP -> i32
    ivy.init-text {
        $B = *ivy.LDR $SP -> i32
        ivy.init-text {
            $A = *ivy.LDR $SP -> i32
        }
        cf.br ^next($SP: i32)
    ^next($C: i32): $B = *ivy.ADD $A, $B : (i32, i32) -> i32
        $D = *ivy.LDR $SP -> i32
    }
"""


@pytest.mark.parametrize(("name", "row"), [("$A", 0), ("$B", 3), ("$C", 8), ("$D", None)])
def test_a_machine_register_means_the_nearest_write_above_here_or_further_out(name, row):
    [user] = [
        op for op in ops_in(analysed(PROGRAM).module.chunks) if op.syntax.spelling == "*ivy.ADD"
    ]
    write = nearest_write(user, name)
    assert (write and write.span.start.row) == row
