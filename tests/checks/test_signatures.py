from tests.checks.cases import each_line, programs
from tests.support import assert_diagnostics


@each_line(
    """
    func.return %n, %x : i32, f32
    func.return %n, %x : (i32, f32)
    func.return %n, %x
    func.return %n, %x :
    func.return %n, $X0
    ~func.return(%n, %x) : (i32, f32) -> ()
    func.return %n, «undefined-register:%gone»
    func.return %n, «type-mismatch:%n» : i32, f32
    «signature-mismatch:func.return» %x, %n
    «signature-mismatch:func.return» %n : i32
    «signature-mismatch:func.return» : ()
    «signature-mismatch:~func.return» : () -> ()
    «arity:func.return» %n, %x : i32
    «arity:func.return» : i32, f32
    """,
    "func.func @f(%n: i32, %x: f32) -> (i32, f32) {\n%s\n}\n",
)
def test_a_return_matches_its_function(program):
    assert_diagnostics(program)


@programs("""
    ; a return matches the nearest function at any depth
    func.func @f(%c: i1) -> i1 {
        scf.if %c {
            «signature-mismatch:func.return»
        }
        %g = ivy.lambda : () -> void {
            «signature-mismatch:func.return» %c : i1
        }
        ivy.init-text {
            «signature-mismatch:func.return» %c : i1
        }
        func.return %c : i1
    }

    ; a property declares no results, and a method does
    ivy.class @C {
        ivy.object.prop size set (%v: i32) {
            func.return %v : i32
        }
        ivy.object.func put:%v -> i32 {
            «signature-mismatch:func.return» %v : !ivy.id
        }
        %code = ivy.lambda.body <%env> () -> i32 {
            «signature-mismatch:func.return» : ()
        }
        ~ivy.method() ({
        ^entry(%v: !ivy.id):
            func.return %v : !ivy.id
        }) : () -> ()
    }

    ; an unknown op between them may be the function
    func.func @f(%c: i1) {
        «unknown-dialect:gpu.closure» {
            scf.if %c {
                func.return %c : i1
            }
        }
        func.return
    }

    ; a yield matches a condition but not a while loop
    %c = arith.constant 1 : i1
    scf.if %c {
        «signature-mismatch:scf.yield» %c : i1
    }
    scf.if %c -> (i1, i1) {
        scf.yield %c, %c : i1, i1
    } else {
        «signature-mismatch:scf.yield»
    }
    scf.while -> i32 {} do {
        scf.yield %c : i1
    }

    ; a break matches its switch
    %c = arith.constant 1 : i1
    %r = scf.switch : () -> i32
    case {
        scf.condition %c
    } then {
        «signature-mismatch:scf.switch-break» %c : i1
    } default {
        «signature-mismatch:scf.switch-break» : ()
    }

    ; a generic function's inputs are its entry block's parameters
    «signature-mismatch:~func.func»() ({
        func.return
    }) {sym_name = "f", function_type = (i32) -> ()} : () -> ()
    ~func.func() ({}) {sym_name = "g", function_type = (i32) -> ()} : () -> ()

    ; a function whose type is missing checks no return
    «missing-attribute:~func.func»() ({
    ^entry(%a: i32):
        func.return %a : i32
    }) {sym_name = "f"} : () -> ()

    ; a generic loop
    %n = arith.constant 1 : index
    %r = ~scf.for(%n, %n, %n, %n) ({
    ^body(%i: index, %sum: index):
        «signature-mismatch:~scf.yield»() : () -> ()
    }) : (index, index, index, index) -> index
""")
def test_signatures(program):
    assert_diagnostics(program)


def test_the_message_links_the_function():
    [found] = assert_diagnostics("func.func @f() -> i1 {\n«signature-mismatch:func.return»\n}")
    assert found.message == "expected `(i1)`, the results of `func.func`, found `()`"
    assert found.related[0].span.start == (0, 0)
