from tests.checks.cases import each_line, programs
from tests.support import assert_diagnostics


@each_line(
    """
    %r = func.call @g(%n) : (i32) -> f32
    %r = func.call @g(%n) : (?) -> ?
    %r = ~func.call(%n) {callee = @g} : (i32) -> f32
    %r = ~func.call(%n) {callee = "g"} : (i32) -> f32
    %r = func.call @g(«type-mismatch:%x») : (i32) -> f32
    %r = «signature-mismatch:func.call» @g(%x) : (f32) -> f32
    «signature-mismatch:func.call» @g(%n) : (i32) -> void
    %r = «signature-mismatch:~func.call»() {callee = @g} : () -> f32
    func.call «undefined-symbol:@h»() : () -> ()
    ~func.call() {callee = «undefined-symbol:@h»} : () -> ()
    %r = «arity:func.call» @h() : () -> ()
    %r = ivy.global-ref @elsewhere
    %r = ivy.pool.ident @elsewhere -> !ivy.pool-slot
    """,
    "func.func @f(%n: i32, %x: f32) {\n%s\n    func.return\n}\nfunc.func @g(%a: i32) -> f32 {}\n",
)
def test_calls(program):
    assert_diagnostics(program)


@programs("""
    ; tables are searched from the inside out
    func.func @f() {}
    func.func @outer() {}
    ivy.module {
        func.call @f() : () -> i32
        func.call @outer() : () -> ()
        func.func @f() -> i32 {}
        func.func @inner() {}
    }
    func.call «undefined-symbol:@inner»() : () -> ()

    ; all kinds of symbol share a table
    ivy.class @C {
        ivy.object-var @C : i32 -> ptr
        func.func «duplicate-symbol:@C»() {}
    }
    ~ivy.class() ({}) {sym_name = «duplicate-symbol:"C"»} : () -> ()

    ; a function is no table
    func.func @f() {
        func.func @g() {}
        func.return
    }
    func.func «duplicate-symbol:@g»() {}

    ; a name of the wrong kind still defines its symbol
    ~func.func() ({}) {sym_name = «bad-attribute:@f», function_type = () -> ()} : () -> ()
    func.call @f() : () -> ()

    ; an unknown op may be no table, and may define a symbol
    «unknown-dialect:gpu.group» {
        func.func @f() {}
        func.func «duplicate-symbol:@f»() {}
    }
    ~gpu.func() {sym_name = "g"} : () -> ()
    gpu.global @h
    func.func @h() {}
    func.call @f() : () -> i32
    func.call @g() : () -> i32

    ; so may a line that is no op
    «syntax:func» @f() {
        func.return
    }
    func.call @f() : () -> ()

    ; a plain name is no symbol
    %o = ivy.pkg.create -> !ivy.id
    ivy.pkg.get %o[@f] : !ivy.id -> i32
    func.call «undefined-symbol:@f»() : () -> ()
""")
def test_tables(program):
    assert_diagnostics(program)


def test_a_mistyped_callee_gets_a_suggestion():
    [found] = assert_diagnostics(
        "func.func @main() {}\nfunc.call «undefined-symbol:@mian»() : () -> ()"
    )
    assert found.replacement == "@main"
