from tests.checks.cases import PARAMETERS, each_line, programs
from tests.support import assert_diagnostics

FRAME = f"""«unknown-dialect:gpu.init»
func.func @f({PARAMETERS}) {{
%s
    func.return
}}
"""


@each_line(
    """
    gpu.any %n : f32
    gpu.any < > > , = : - * + % $ ^ # ! ~ @ ? -> [1, {a}] (b.c) "s" 0.5
    gpu.move %n, f0, (i0)
    gpu.any mode = fast : tensor<4*f32> -> result
    gpu.any {mode = fast, scale = 0.5}
    gpu.any {a = 1, «duplicate-attribute:a» = 2}
    gpu.any {a = «undefined-register:%gone»}
    gpu.any «undefined-register:%gone», «undefined-block:^gone», @gone
    gpu.any !gpu.of<«undefined-register:%gone»>
    gpu.any %n -> «unknown-type:f7»
    gpu.any -> «unknown-type:!ivy.nothing»
    gpu.any %n : #builtin.int<32>, #ivy.id
    gpu.any %n : (#builtin.float<32>, «unknown-type:#ivy.nothing»), #builtin.int<1 : i8>
    gpu.any %n, «bad-attribute:#ivy.nothing»
    gpu.any (%new) {}
    ~gpu.any(«undefined-register:%new») ({}) : (i32) -> ()
    ~gpu.any(«type-mismatch:%n») : (f32) -> ()
    ~gpu.any() {a = «bad-literal:256» : i8} : () -> «unknown-type:int»
    «arity:~gpu.any»(%n) : () -> ()
    %r, %s = «arity:~gpu.any»() : () -> i32
    %r, %s = gpu.any -> i32
    """,
    FRAME,
)
def test_any_tokens_may_follow_an_unknown_name(program):
    assert_diagnostics(program)


@each_line(
    """
    %a, %b = gpu.any %n : (i32) -> (f32, f32)
    %a, %b = gpu.any %n -> f32, f32
    %a, %b = gpu.any %n -> i32 -> (f32, !builtin.float<32>) {}
    %a, %b = gpu.any -> (f32, f32) {note = 1}
    %a, %b = gpu.any -> !gpu.function<(i32) -> i32>, f32
    %a, %b = ~gpu.any() : () -> (f32, f32)
    """,
    FRAME.replace("%s", "%s\n    arith.addi «type-mismatch:%a», «type-mismatch:%b» : i32"),
)
def test_results_have_the_types_after_the_final_arrow(program):
    assert_diagnostics(program)


@programs("""
    ; a register that cannot be used in the header is a parameter of each region
    %outer = ptr.alloca i32
    func.func @f(%n: i32) {
        «unknown-dialect:gpu.loop» %new, %outer, %late, %n {
            arith.addi %new, %outer : i32
        } and {
            arith.addi %new, %late : i32
            arith.truncate «type-mismatch:%n» : f32 -> f32
        }
        %late = ptr.alloca i32
        ptr.load «undefined-register:%new» : ptr -> i32
        func.return
    }

    ; directly inside it neither order nor control flow is checked
    «unknown-dialect:gpu.region» {
        ptr.load %p : ptr -> i32
        func.return
        %p = ptr.alloca i32
    ^dead:
    ^deader:
        %a = arith.truncate %a : i32 -> i32
    }

    ; names, stated types and definitions still are
    «unknown-dialect:gpu.region» {
        %p = ptr.alloca i32
        «duplicate-register:%p» = ptr.alloca i32
        arith.truncate «type-mismatch:%p» : i32 -> i32
        «bad-form:arith.constant»
        cf.br «successor-mismatch:^a»
    ^a(%n: i32):
        cf.br «undefined-block:^gone»
    «duplicate-block:^a»:
    }

    ; one level further in, all is checked again
    «unknown-dialect:gpu.region» {
        ivy.init-text {
            ptr.load %outer : ptr -> i32
            ptr.load «not-dominated:%p» : ptr -> i32
            %p = ptr.alloca i32
        }
        %outer = ptr.alloca i32
    }

    ; it takes any clause
    «unknown-dialect:gpu.match»
    when (%a) {
        ptr.load %a : ptr -> i32
    }
    otherwise {
    }
""")
def test_regions_of_an_unknown_op(program):
    assert_diagnostics(program)
