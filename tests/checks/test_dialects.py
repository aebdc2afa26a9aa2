from mie_lsp.base.diagnostics import UNREGISTERED, Severity
from mie_lsp.incremental.report import DEFAULT_SEVERITIES, diagnose
from tests.checks.cases import programs
from tests.dialects.support import toy
from tests.support import analysed, assert_diagnostics, without_marks


@programs("""
    ; once for each dialect, at whatever comes first
    func.func @f(%a: «unknown-dialect:!gpu.token»<1>) {
        gpu.wait %a
        «unknown-dialect:~tpu.wait»() {a = «unknown-dialect:#npu.mode», b = #tpu.mode} : () -> ()
        «unknown-dialect:*x86.RET»
    }

    ; a body comes before the attributes that follow it
    ~builtin.module() ({
        «unknown-dialect:gpu.wait»
    }) {a = #gpu.mode} : () -> ()

    ; in a label
    ^a(%t: «unknown-dialect:!gpu.token»): gpu.wait %t

    ; once in each part of a split file
    «unknown-dialect:gpu.wait»
    ; -----
    «unknown-dialect:gpu.wait»
""")
def test_unknown_dialects(program):
    assert_diagnostics(program)


def test_a_mistyped_dialect_gets_a_suggestion():
    [found] = assert_diagnostics("«unknown-dialect:~airth.constant»() : () -> i32")
    assert found.replacement == "~arith.constant"


def test_unregistered_ops_are_reported_only_on_request():
    source, marks = without_marks("""
        «unregistered-op:ivy.package-ref» "std"
        func.func @f(%a: i32) -> i32 {
            %b = arith.addi %a, %a : i32
            %c = «unregistered-op:~arith.sub»(%a, %b) : (i32, i32) -> i32
            «bad-form:ptr.alloca»
            toy.op
            func.return %c : i32
        }
    """)
    analysis = analysed(source, toy('format = ""'))
    found = diagnose(analysis, DEFAULT_SEVERITIES | {UNREGISTERED: Severity.WARNING})
    assert [(each.code, each.span) for each in found] == marks
    assert [each.code for each in diagnose(analysis)] == ["bad-form"]


def test_a_mark_of_an_unregistered_op_is_met_while_the_code_is_off():
    assert_diagnostics("ptr.alloca i32 ; expect: unregistered-op")
