from tests.checks.cases import each_line_in_a_function, each_line_in_a_graph, programs
from tests.support import assert_diagnostics


@each_line_in_a_function("""
    arith.addi %u, %n : i32
    arith.addi %n, %n : ?
    arith.addi %n, %n : !builtin.int<32>
    arith.addi $X0, $X1 : i32
    arith.addi %n, «type-mismatch:%w» : i32
    arith.addi «type-mismatch:%i», %w : i64
    arith.addi «type-mismatch:%n», «type-mismatch:%n» : f32
    arith.add «type-mismatch:%x», %x : (i32, f32) -> i1
    memref.load «type-mismatch:%m»[%n] : memref<8*f32>
    ptr.store «type-mismatch:%n», %p : i64, ptr
    ivy.string-builder.add %o << «type-mismatch:%n» : f32
    ivy.tuple.get-item «type-mismatch:%n»[0] : (!ivy.id, i32) -> i32
    ivy.pkg.put «type-mismatch:%n»[@k] = %n : (!ivy.id, !ivy.id)
    *ivy.LDR «type-mismatch:%n» : ptr -> i32
    *ivy.MSG %o, %o, «type-mismatch:%w» : (!ivy.id, !ivy.id, i32) -> void
    arith.addi %x, %x : «unknown-type:int»
""")
def test_a_stated_type_is_the_registers(program):
    assert_diagnostics(program)


@each_line_in_a_function("""
    arith.addf «type-mismatch:%n», %n : i32
    arith.cmpi eq «type-mismatch:%x», %x : f32
    arith.addi «type-mismatch:%u», %u : f32
    arith.mul %n, «type-mismatch:%w» : (i32, i64) -> i1
    «type-mismatch:arith.div» %n, %n : (i32, i32) -> i64
    «type-mismatch:arith.cmp» eq %n, %n : (i32, i32) -> i32
    ~arith.addi(%n, «type-mismatch:%w») : (i32, i64) -> i64
    «type-mismatch:~arith.cmpi»(%n, %n) {predicate = 0} : (i32, i32) -> i32
    «type-mismatch:~arith.constant»() {value = 1} : () -> i32
    «type-mismatch:i32.constant» 1 -> i64
    «type-mismatch:~f32.constant»() {value = 1.0 : f64} : () -> f64
    memref.load %m[«type-mismatch:%n»] : memref<4*f32>
    memref.load «type-mismatch:%p»[%i] : ptr
    memref.store «type-mismatch:%n», %m[%n] : memref<4*f32>
    «type-mismatch:~memref.load»(%m, %i) : (memref<4*f32>, index) -> i32
    «type-mismatch:ptr.alloca» i32 -> i32
    ptr.store %n, «type-mismatch:%n» : i32, i32
    scf.if «type-mismatch:%n» {}
    scf.for %k = «type-mismatch:%x» to %x step %x {}
    scf.for %k = %n to «type-mismatch:%w» step %i {}
    scf.for %k = %u to %n step «type-mismatch:%i» {}
    «type-mismatch:ivy.global-ref» @g -> i32
    «type-mismatch:ivy.is-null-ref» %o : !ivy.id -> i32
    «type-mismatch:ivy.cmp» eq %o, %n : (!ivy.id, i32) -> !ivy.id
    «type-mismatch:~ivy.atom»() : () -> !ivy.id
""")
def test_an_op_breaks_its_rules_at_most_once(program):
    assert_diagnostics(program)


@each_line_in_a_graph("""
    +select.root «type-mismatch:%n»
    +select.root «type-mismatch:%n» : i32
    +cf.br %ch, «type-mismatch:%reg»
    +select.chain-group %ch, «type-mismatch:%n», %n : (!select.chain, i32, i32) -> !select.chain
    +select.register.read %ch, «type-mismatch:%n» : (!select.chain, i32) -> (i32, !select.chain)
    +ptr.load «type-mismatch:%n», %n : (i32, i32) -> (i32, !select.chain)
    «type-mismatch:+select.entry» -> !select.glue
    «type-mismatch:+select.block-ref» @b -> i32
""")
def test_graph_ops(program):
    assert_diagnostics(program)


@programs("""
    ; after a wrong stated type the register keeps its own and the result takes the stated one
    func.func @f(%x: f32, %n: i32) -> i32 {
        %r = arith.addi «type-mismatch:%x», %n : i32
        arith.addf %x, %x : f32
        arith.truncate «type-mismatch:%r» : f32 -> f32
        func.return «type-mismatch:%x» : i32
    }

    ; a loop gives types to its counter and to what it carries
    func.func @f(%n: i32, %x: f32) {
        scf.for %k = %n to %n step %n iter-args(%a = %x, %b = «type-mismatch:%x») -> (f32, i32) {
            scf.yield %a, %b : f32, i32
        }
        scf.for %k = %n to %n step %n iter_args(%a = %x) -> (f32) {
            arith.addf «type-mismatch:%k», %a : f32
            scf.yield %a : f32
        }
        func.return
    }

    ; header parameters with no stated type are objects
    ivy.class @C {
        ivy.method put:%a -> void {
            ivy.for %y in %a -> void {
                arith.addi «type-mismatch:%a», «type-mismatch:%y» : i32
            }
            %n = arith.constant 1 : i32
            %f = ivy.lambda (%k = %n) %z : (i32) -> void {
                arith.addi «type-mismatch:%k», %z : i32
            }
            %r = ivy.msg.send to %f, call
            %b = ivy.string-builder.begin
            arith.addi «type-mismatch:%f», %b : i32
            arith.addi «type-mismatch:%r», %b : i32
        }
    }

    ; types of an unknown dialect compare by their tokens
    func.func @f(%a: «unknown-dialect:!gpu.vec»<4, i32>, %p: ptr) {
        ptr.store %a, %p : #gpu.vec< 4,i32 >, ptr
        ptr.store «type-mismatch:%a», %p : !gpu.vec<8, i32>, ptr
        ptr.store «type-mismatch:%a», %p : !gpu.vec, ptr
        func.return
    }

    ; a type with a part in error matches
    func.func @f(%m: memref<4*«unknown-type:real»>, %i: index) {
        %v = memref.load %m[%i] : memref<4*f32>
        func.return
    }

    ; a function type is one type
    func.func @f(%g: (i32) -> i1, %s: (i32, f32), %p: ptr) -> ((i32) -> i1) {
        ptr.store %g, %p : (i32) -> i1, ptr
        ptr.store %s, %p : (i32, f32), ptr
        func.return %g : (i32) -> i1
    }

    ; a condition is one bit
    func.func @f(%n: i32) {
        scf.while {
            scf.condition(«type-mismatch:%n»)
        } do {}
        scf.switch : () -> void
        case {
            scf.switch-condition «type-mismatch:%n»
        } then {}
        func.return
    }
""")
def test_types_flow(program):
    assert_diagnostics(program)


def test_a_wrong_stated_type_links_the_definition():
    [found] = assert_diagnostics("""
        %a = arith.constant 1 : i64
        arith.truncate «type-mismatch:%a» : i32 -> i8
    """)
    assert found.message == "expected the stated type `i32`, but `%a` is `i64`"
    assert found.related[0].span.start == (0, 0)


def test_a_broken_rule_links_the_definition_of_the_operand():
    [found] = assert_diagnostics("%p = ptr.alloca i32\nscf.if «type-mismatch:%p» {}")
    assert [related.message for related in found.related] == ["defined as `ptr` here"]
