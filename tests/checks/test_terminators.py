from tests.checks.cases import programs
from tests.support import assert_diagnostics


@programs("""
    ; a region with only comments is a declaration
    func.func @f() -> i32 {
        ; later
    }

    ; an empty block is blamed at its label
    func.func @f() {
    «missing-terminator:^a»:
    «missing-terminator:^b»:
    }

    ; an empty region is blamed at its op
    %c = arith.constant 1 : i1
    %r = «missing-terminator:scf.if» %c -> i32 {}

    ; only loops and conditions with results need one
    %n = arith.constant 1 : index
    scf.for %i = %n to %n step %n {
        ptr.alloca i32
    }
    scf.for %i = %n to %n step %n iter-args(%a = %n) -> (index) {
        %p = «missing-terminator:ptr.alloca» i32
    }

    ; elsewhere every block but the last needs one
    ivy.init-text {
        «missing-terminator:~ptr.alloca»() : () -> ptr
    ^next:
        ptr.alloca i32
    }

    ; an op with a region may be the last
    func.func @f(%c: i1) {
        «missing-terminator:scf.if» %c {
            func.return
        }
    }

    ; an unknown op may be one, and need not be
    func.func @f() {
        «unknown-dialect:gpu.exit»
        «missing-terminator:ptr.alloca» i32
    ^next:
        gpu.exit
    }

    ; so may a line that is no op
    func.func @f() {
        «syntax:return»
    }
""")
def test_missing_terminator(program):
    assert_diagnostics(program)


@programs("""
    ; only the first op after it is blamed
    ivy.init-text {
        *ivy.RET-N : ()
        «after-terminator:func.return»
        func.return
    }

    ; an unknown op is blamed too
    «unknown-dialect:gpu.init»
    func.func @f() {
        func.return
        «after-terminator:gpu.exit»
    }

    ; a line that is no op is not
    func.func @f() {
        func.return
        «syntax:oops»
    }

    ; an op with no name yet is the first, and has its own diagnostic
    func.func @f() {
        func.return
        %p «syntax:=»
        ptr.alloca i32
    }

    ; a misplaced terminator ends nothing
    func.func @f() {
        «misplaced-op:scf.yield»
        func.return
    }
""")
def test_after_terminator(program):
    assert_diagnostics(program)
