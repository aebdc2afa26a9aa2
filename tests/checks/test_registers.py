from tests.checks.cases import programs
from tests.support import assert_diagnostics


@programs("""
    ; every later definition is a duplicate
    func.func @f(%a: i32, «duplicate-register:%a»: i32) {
        «duplicate-register:%a» = ptr.alloca i32
        %b, «duplicate-register:%b» = ivy.msg.send to %a, pair -> (i1, i1)
        func.return
    }

    ; a use of a duplicate binds to the nearest above, else the first
    arith.addi %a, %a : i32
    %a = arith.constant 1 : i32
    «duplicate-register:%a» = arith.truncate %a : i32 -> f32
    arith.addf %a, %a : f32

    ; a loop's counter shares the table of its body
    %n = arith.constant 1 : index
    scf.for %i = %n to %n step %n {
        «duplicate-register:%i» = ptr.alloca i32
    }

    ; each region of an op has its own table
    %c = arith.constant 1 : i1
    scf.if %c {
        %a = ptr.alloca i32
    } else {
        ptr.load «undefined-register:%a» : ptr -> i32
    }

    ; a header is looked up outside its regions
    %i = arith.constant 1 : index
    scf.for %i = %i to %i step «undefined-register:%inner» {
        %inner = arith.addi %i, %i : index
    }

    ; a clause's parameters belong to its own region
    %o = ivy.atom "a"
    ivy.try -> void {
        ivy.msg.send to «undefined-register:%e», run
    } catch (%e = %o), %d {
        ivy.msg.send to %e, put:%d
    } catch-all %e, %rest {
        ivy.msg.send to %e, put:«undefined-register:%d»
    }

    ; the innermost definition wins even if it comes later
    %c = arith.constant 1 : i1
    scf.if %c {
        arith.addi «not-dominated:%c», «not-dominated:%c» : i1
        %c = arith.constant 0 : i1
    }

    ; machine registers are not checked
    $X0 = *ivy.LDR $X9 -> i32
    $X0 = *ivy.LDR $X0 : f32 -> f32

    ; a separator ends a file
    %a = ptr.alloca i32
    ; -----
    ptr.load «undefined-register:%a» : ptr -> i32
""")
def test_tables(program):
    assert_diagnostics(program)


@programs("""
    ; an op cannot use its own result
    %a = arith.truncate «not-dominated:%a» : i32 -> i32

    ; the definition must dominate the op that holds the region
    ivy.init-text {
        ptr.load «not-dominated:%late» : ptr -> i32
    }
    %late = ptr.alloca i32

    ; a block's parameter does not reach round a loop's exit
    func.func @f(%c: i1) {
        cf.br-cond %c, ^loop(%c: i1), ^exit
    ^loop(%again: i1):
        cf.br-cond %again, ^loop(%again: i1), ^exit
    ^exit:
        scf.if «not-dominated:%again» {}
        func.return
    }

    ; uses in an unreachable block are not checked, at any depth
    func.func @f(%c: i1) {
        func.return
    «unreachable-block:^dead»:
        scf.if %c {
            ptr.load %p : ptr -> i32
        }
        %p = ptr.alloca i32
        func.return
    }

    ; a definition in an unreachable block dominates nothing else
    func.func @f() {
        cf.br ^exit
    «unreachable-block:^dead»:
        %p = ptr.alloca i32
        cf.br ^exit
    ^exit:
        ptr.load «not-dominated:%p» : ptr -> i32
        func.return
    }

    ; with broken control flow only the order in a block is checked
    func.func @f(%c: i1) {
        ptr.load %p : ptr -> i32
        ptr.load «not-dominated:%q» : ptr -> i32
        %q = ptr.alloca i32
        cf.br «undefined-block:^gone»
    ^next:
        %p = ptr.alloca i32
        func.return
    }

    ; a capture is found at any depth, and before dominance
    func.func @f() {
        ivy.init-text {
            ptr.load «isolated-capture:%p» : ptr -> i32
        }
        func.return
    }
    %p = ptr.alloca i32
    builtin.module {
        ptr.load «isolated-capture:%p» : ptr -> i32
    }
    ivy.module {
        ptr.load %p : ptr -> i32
    }
""")
def test_dominance_and_isolation(program):
    assert_diagnostics(program)


def test_only_results_of_sound_pure_ops_are_unused():
    assert_diagnostics(
        """
        «unused-register:%a» = ivy.atom "a"
        %p = ptr.alloca i32
        %inner = arith.constant 1 : i32
        %half = arith.constant 1 : i32
        $X0 = arith.constant 1 : i32
        %broken = «bad-form:arith.constant»
        ivy.init-text {
            «unused-register:%b» = arith.addi %inner, %inner : i32
            ~arith.addi«syntax:(»%half,
        }
        """,
        hints=True,
    )


def test_messages_suggest_a_name_and_link_the_first_definition():
    undefined, duplicate = assert_diagnostics("""
        %count = ptr.alloca i32
        ptr.load «undefined-register:%cuont» : ptr -> i32
        «duplicate-register:%count» = ptr.alloca i32
    """)
    assert undefined.message == "`%cuont` is not defined; did you mean `%count`?"
    assert duplicate.related[0].span.start == (0, 0)
