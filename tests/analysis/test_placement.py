from tests.checks.cases import each_line_in_a_function, each_line_in_a_graph, programs
from tests.support import assert_diagnostics


@each_line_in_a_function("""
    «misplaced-op:scf.yield» %n : i32
    «misplaced-op:~scf.condition»(%c) : (i1) -> ()
    «misplaced-op:scf.switch-condition» %c
    «misplaced-op:scf.switch-break» : ()
    «misplaced-op:ivy.object-prop» size
    «misplaced-op:ivy.msgh.object» run -> void {}
    «misplaced-op:+select.root» %n
    «unknown-dialect:+gpu.node» %n
""")
def test_an_op_needs_its_parent(program):
    assert_diagnostics(program)


@each_line_in_a_graph("""
    «misplaced-op:select.graph» {}
    «misplaced-op:func.return»
    «misplaced-op:ivy.atom» "a"
    «misplaced-op:~ptr.load»(%n) : (i32) -> i32
    ptr.alloca i32
    *ivy.PUSH %n : i32
    «unknown-dialect:gpu.node» %n
""")
def test_a_graph_takes_only_graph_ops(program):
    assert_diagnostics(program)


@programs("""
    ; the parent must be the direct one
    ivy.class @C {
        ivy.init-text {
            «misplaced-op:ivy.object-var» @v : i32 -> ptr
        }
    }

    ; a module or a loop is no function
    %o = ivy.atom "a"
    ivy.for %y in %o -> void {
        «misplaced-op:func.return»
        «misplaced-op:scf.yield»
    }

    ; only directly inside an unknown op is nothing misplaced
    «unknown-dialect:gpu.region» {
        +select.entry
        scf.yield
        ivy.module {
            «misplaced-op:+select.entry»
            func.return
        }
    }
""")
def test_parents(program):
    assert_diagnostics(program)
