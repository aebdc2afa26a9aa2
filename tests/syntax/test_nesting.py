import pytest

from tests.checks.cases import programs
from tests.support import assert_diagnostics, snippet

PROGRAM = snippet("""
    ivy.module {
        func.func @first(%c: i1, %n: index) -> index {
            %r = scf.if %c -> index {
                scf.for %i = %n to %n step %n {
                    ptr.alloca i32
                }
                scf.yield %n : index
            } else {
                scf.yield %n : index
            }
            cf.br ^exit
        ^exit:
            scf.switch : () -> void
            case {
                scf.condition %c
            } then {
            }
            func.return %r : index
        }

        ~func.func() ({
        ^entry(%c: i1):
            func.return
        }) {sym_name = "second", function_type = (i1) -> ()} : () -> ()
        ivy.class @C {
            ivy.method put:%c -> void {
                func.return
            }
        }
    }
    func.func @last(%c: i1) {
        scf.if %c {
            scf.if «undefined-register:%r» {}
        }
        func.return
    }
""").splitlines()


def depth(line):
    return len(line) - len(line.lstrip())


@pytest.mark.parametrize("row", [row for row, line in enumerate(PROGRAM) if line.strip() == "}"])
def test_a_missing_brace_is_blamed_on_its_opener(row):
    lines = PROGRAM[:row] + PROGRAM[row + 1 :]
    opener = max(
        r for r in range(row) if lines[r].endswith("{") and depth(lines[r]) == depth(PROGRAM[row])
    )
    lines[opener] = lines[opener][:-1] + "«syntax:{»"
    assert_diagnostics("\n".join(lines))


@pytest.mark.parametrize("row", [row for row, line in enumerate(PROGRAM) if line.strip() == "}"])
def test_a_doubled_brace_is_astray(row):
    extra = PROGRAM[row].replace("}", "«syntax:}»")
    assert_diagnostics("\n".join([*PROGRAM[: row + 1], extra, *PROGRAM[row + 1 :]]))


@pytest.mark.parametrize("row", [row for row, line in enumerate(PROGRAM) if line.endswith("{")])
def test_a_brace_at_the_depth_of_a_body_is_astray(row):
    extra = " " * (depth(PROGRAM[row]) + 4) + "«syntax:}»"
    assert_diagnostics("\n".join([*PROGRAM[: row + 1], extra, *PROGRAM[row + 1 :]]))


@programs("""
    ; indentation means nothing while braces balance
            func.func @f(%c: i1) {
    scf.if %c {
    ptr.alloca i32
                }
    func.return
        }

    ; several regions left open
    ivy.module «syntax:{»
        func.func @f(%c: i1) «syntax:{»
            scf.if %c «syntax:{»
                ptr.alloca i32
    func.func @f() {
        scf.if «undefined-register:%c» {}
        func.return
    }

    ; a region left open ends before a label of the region around it
    func.func @f(%c: i1) {
        cf.br-cond %c, ^a, ^b
    ^a:
        ivy.init-text «syntax:{»
            func.return
    ^b:
        func.return
    }

    ; a separator ends a region left open
    ivy.module «syntax:{»
        %a = ptr.alloca i32
    ; -----
        ptr.load «undefined-register:%a» : ptr -> i32
    «syntax:}»

    ; a clause that lost its brace
    func.func @f(%c: i1) {
        scf.if %c «syntax:{»
            scf.yield
         else {
            scf.yield
        }
        func.return
    }

    ; a region just opened
    func.func @f(%c: i1) {
        scf.if %c «syntax:{»
        func.return
    }

    ; a generic function left open
    ~func.func() («syntax:{»
    ^entry(%a: i32):
        func.return
    func.func @g(%a: i32) {}
""")
def test_repair(program):
    assert_diagnostics(program)


def test_a_doubled_brace_does_not_part_a_clause_from_its_op():
    [found] = assert_diagnostics("""
        ivy.class @C {
            ivy.object-prop size
            get {
            }
            «syntax:}»
            set (%new: i8) {
                func.return %new : i8
            }
        }
    """)
    assert found.message == "this `}` closes no region"
