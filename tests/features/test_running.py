from mie_lsp.features.running import inline_values, runnable
from tests.support import analysed, analysed_at


def test_only_named_functions_with_bodies_can_run():
    module = analysed("""
        builtin.module {
            func.func @declared() {}
            func.func @f() {
                func.return
            }
            ivy.init-text {
                func.return
            }
        }
    """).module
    assert [op.symbol for op in runnable(module.chunks)] == ["@f"]


def test_inline_values_are_those_that_the_stopped_op_can_see():
    analysis, position = analysed_at("""
        func.func @other(%a: i1) {}
        func.func @f(%a: i1, %b: i1) {
            scf.if %a {
                %gone = arith.constant 1 : i1
            } else {
                %b = arith.constant 0 : i1
                ‸%r = arith.addi %a, %b : i1
            }
            func.return
        }
    """)
    found = inline_values(analysis.module, range(99), position.row)
    assert [(span.start.row, name) for span, name in found] == [
        (1, "%a"),
        (5, "%b"),
        (6, "%a"),
        (6, "%b"),
    ]
    assert inline_values(analysis.module, range(99), 0) == []
