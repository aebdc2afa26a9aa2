from tests.checks.cases import each_line, programs
from tests.support import assert_diagnostics


@each_line(
    """
    cf.br ^next(%n: i32)
    cf.br ^next:(%n: !builtin.int<32>)
    cf.br ^next(%n: ?)
    cf.br ^next($X0: i32)
    ~cf.br() [^next:(%n: i32)] : () -> ()
    cf.br «successor-mismatch:^next»
    cf.br «successor-mismatch:^next»()
    cf.br «successor-mismatch:^next»(%x: f32)
    cf.br «successor-mismatch:^next»(%n: i32, %n: i32)
    ~cf.br [«successor-mismatch:^next»] : () -> ()
    cf.br ^next(«type-mismatch:%x»: i32)
    cf.br «successor-mismatch:^next»(«type-mismatch:%n»: f32)
    cf.br ^next(«undefined-register:%gone»: f32, %n: i32)
    cf.br ^next(%x: «unknown-type:int»)
    cf.br ^next(%n«bad-form:)»
    cf.br ^next(%n: i32)«bad-form:,» ^next
    «arity:~cf.br» [^next, ^next] : () -> ()
    «unknown-dialect:gpu.jump» ^next(%x: f32, %x: f32)
    «unknown-dialect:~gpu.jump» [^next] : () -> ()
    cf.br «undefined-block:^nxet»(%n: i32)
    """,
    "func.func @f(%n: i32, %x: f32) {\n%s\n^next(%a: i32):\n    func.return\n}\n",
)
def test_successors(program):
    assert_diagnostics(program)


@each_line(
    """
    ^next(%a: i32):
    ^next (%a : i32) : ptr.alloca i32
    ^next(%a: «unknown-type:int»):
    «syntax:^next»(%a: i32)
    ^next(%a«syntax:)»:
    ^next(%a: i32, «syntax:)»:
    ^next«syntax:(»%a: i32:
    ^next «syntax:%a»: i32:
    ^next(%a: i32) «syntax:ptr.alloca» i32
    """,
    "func.func @f(%n: i32) -> i32 {\n    cf.br ^next(%n: i32)\n%s\n    func.return %a : i32\n}\n",
)
def test_a_malformed_label_still_defines_its_block_and_parameters(program):
    assert_diagnostics(program)


@programs("""
    ; a loop of unreachable blocks
    func.func @f() {
        func.return
    «unreachable-block:^a»:
        cf.br ^b
    «unreachable-block:^b»:
        cf.br ^a
    }

    ; a successor binds to the first block of its name
    func.func @f() {
        cf.br ^a
    ^a:
        func.return
    «duplicate-block:^a»(%x: i32):
        func.return
    ^dead:
        func.return
    }

    ; a branch cannot enter a region
    func.func @f(%c: i1) {
        scf.if %c {
        ^inner:
            scf.yield
        }
        cf.br «undefined-block:^inner»
    }

    ; a branch to the entry may pass the header's parameters or leave them
    func.func @f(%c: i1, %n: i32) {
    ^top:
        cf.br-cond %c, ^top, ^again
    ^again:
        cf.br-cond %c, ^top(%c: i1, %n: i32), «successor-mismatch:^top»(%n: i32)
    }

    ; an unknown op's block is an edge wherever the op stands
    func.func @f() {
        «unknown-dialect:gpu.invoke» or ^handler
        func.return
    ^handler:
        func.return
    «unreachable-block:^dead»:
        gpu.exit
    }

    ; a syntax error anywhere hides reachability
    func.func @f() {
        «syntax:oops»
        func.return
    ^dead:
        func.return
    }

    ; a broken op hides it only at the end of a block
    func.func @f() {
        «bad-form:arith.constant»
        func.return
    «unreachable-block:^dead»:
        func.return
    }

    ; a label still being typed is no duplicate
    func.func @f(%n: i32) {
        cf.br ^exit(%n: i32)
    «syntax:^exit»
    ^exit(%a: i32):
        func.return
    }

    ; a label that runs into a region is at fault on its own line
    «syntax:^a» ({
        ptr.load «undefined-register:%p» : ptr -> i32
    }) "unclosed

    ; two labels on one line are one mistake
    func.func @f() {
        cf.br ^a
    ^a: «syntax:^b»:
        func.return
    }
""")
def test_blocks(program):
    assert_diagnostics(program)


def test_a_mismatch_links_the_label():
    [found] = assert_diagnostics("cf.br «successor-mismatch:^a»\n^a(%x: i32):\n")
    assert found.message == "expected the arguments `(i32)` for `^a`, found `()`"
    assert found.related[0].span.start == (1, 0)
