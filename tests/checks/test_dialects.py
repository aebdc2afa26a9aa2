from tests.checks.cases import programs
from tests.support import assert_diagnostics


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
