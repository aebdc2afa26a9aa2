from mie_lsp.features.running import inline_values, run_targets
from tests.logs import support as logs
from tests.support import analysed, analysed_at


def test_only_functions_with_bodies_can_run():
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
    assert [each.symbol for each in run_targets(module)] == ["@f", "ivy.init-text"]


def test_a_getter_and_a_setter_are_a_target_each():
    lines = ["ivy.object-prop size get {", "func.return", "} set (%n: i8) {", "func.return", "}"]
    targets = run_targets(analysed("\n".join(["ivy.class @Box {", *lines, "}"])).module)
    assert list(targets) == [("size", range(1, 3), []), ("size", range(3, 6), ["%n: i8"])]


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


def test_a_long_log_has_the_same_targets_and_loads_no_dump(monkeypatch):
    declared = "func.func @declared(%a: i8) {}\n"
    defined = "func.func @f(%a: i8, %m: memref<2*i8>) {\n\tfunc.return\n}\n"
    text = logs.log(logs.module(declared, defined), defined, logs.module(logs.module(defined)))
    expected = list(run_targets(analysed(text).module))
    assert [each.rows for each in expected] == [range(3, 6), range(8, 11), range(14, 17)]
    monkeypatch.setattr("mie_lsp.ir.log.MOST_LINES_WALKED", 5)
    monkeypatch.setattr("mie_lsp.incremental.log.analysis.LogAnalysis.load", None)
    assert list(run_targets(analysed(text).module)) == expected
