import pytest

from mie_lsp.analysis.symbols import find_symbol
from mie_lsp.ir.walk import ops_in
from tests.support import analysed

PROGRAM = """
    func.func @shadowed() {}
    func.func @outer() {}
    builtin.module {
        %r = gpu.address @kernel
        gpu.func @kernel calls @outer {}
        func.func @shadowed() {}
        ptr.alloca i32
    }
"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [("@shadowed", (5, True)), ("@kernel", (4, False)), ("@outer", (1, False)), ("@none", None)],
)
def test_a_reference_means_the_likeliest_definition(name, expected):
    *_, last = ops_in(analysed(PROGRAM).module.chunks)
    symbol = find_symbol(last.region, name)
    assert (symbol and (symbol.op.row, symbol.is_certain)) == expected
