from mie_lsp.base import limits
from tests.checks.cases import each_line, each_line_in_a_function, each_line_in_a_graph, programs
from tests.support import assert_diagnostics


@each_line_in_a_function("""
    %r = arith.constant -0x80 : i8
    %r = arith.addi %i, %i : index
    arith.addi %n, %n : i32
    %r=arith.addi %n,%n:i32
    %r = arith.addi %n, %n {note = "kept"} : i32
    %r = arith.addi %n, %n : i32 {note = "kept"}
    %r = arith.cmpi ule %w, %w : i64
    %r = arith.sub %x, %x : (f32, f32) -> f32
    %r = arith.cmp ge %n, %x : (i32, f32) -> i1
    %r = arith.build-pair %n, %n : (i32, i32) -> i64
    %r = arith.truncate %w : i64->i32
    %r = memref.load %m[%i] : !memref.memref<4*f32>
    memref.store %x, %m[%i] : memref<4*f32>
    %r = ptr.alloca (i32, f32) -> ptr
    %r = ptr.alloca (i32, f32)
    %r = ptr.alloca (i32) -> i1 -> ptr
    %r = ptr.alloca memref<4*?*#ivy.id> -> !ptr.ptr
    %r = ptr.load %p : ptr -> (i32)
    %r = ptr.load %p : ptr -> (i32) -> i1
    ptr.store %n, %p : (i32, ptr)
    scf.if %c {}
    scf.if %c -> () {} else {}
    scf.for %k = %n to %n step %n {}
    scf.for %k = %n to %n step %n -> void {}
    scf.while {} do {}
    scf.switch : () -> void
    scf.switch : () -> () case {} then {} default {}
    %r = ivy.global-ref @a.b
    %r = ivy.global-ref @a.b : ptr
    %r = ivy.msg.send to %o, index
    %r = ivy.msg.send to %o, nan:%n str:-1 _:0x10 inf:$X0
    %r, %s = ivy.msg.send to %o, new(a:%n, _:2) -> (i32, f32)
    ivy.msg.send to %o, to:%n step:%n do:%o->void
    ivy.msg.send to %o, run()
    ivy.string-builder.add %o<<"text"
    ivy.string-builder.add %o << %n : i32
    %r = ivy.string-builder.create
    %r = ivy.lambda (%a = %n, %b = %x) %y, %z : (i32, f32) -> (i1, i1) {}
    %r = ivy.lambda.body <%env> (%y: i32) -> void {}
    %r = ivy.lambda.create <%o> %u -> !ivy.id
    ivy.pkg.put %o[@k] = %n : (!ivy.id, f32)
    %r = ivy.tuple.get-item %o[2] : (!ivy.id, i32) -> f32
    %r = ivy.tuple.create : () -> !ivy.id
    %r = ivy.for %y in %o -> i32 {}
    ivy.try -> void {} catch (%e = %o), %d {} catch (%e = %o), %d {} catch-all %e, %d {}
    %r = ivy.bp-slot -1 -> !ivy.bp-slot
    %r = ivy.pool.selector index -> !ivy.pool-slot
    $X0, $X1 = *ivy.LDR-BP $BP -> (i32, i32)
    *ivy.MSG-I $X0, %o, %n : (!ivy.id, !ivy.id, i32) -> void
    *risc-v.RET : () -> ()
""")
def test_valid_custom_forms(program):
    assert_diagnostics(program)


@each_line_in_a_function("""
    %r = ~arith.cmp(%n, %x) : (i32, f32) -> i1
    %r = ~arith.cmpi(%n, %n) {predicate = #builtin.int<3 : i8>} : (i32, i32) -> i1
    %r = ~arith.constant {value = 9} : () -> i64
    %r = ~arith.constant() {"value" = 9, my.note = []} : () -> (i64)
    %r = ~ptr.alloca : () -> ptr
    %r = ~ptr.alloca() {} : () -> ptr
    %r = ~ptr.alloca() [] {} : () -> ptr
    ~ptr.store(%n, %p) : (i32, ptr) -> void
    ~memref.store(%x, %m, %i) : (f32, memref<4*f32>, index) -> ()
    ~scf.if(%c) ({}) : (i1) -> ()
    ~scf.if(%c) ({}, {}) : (i1) -> ()
    ~scf.for(%i, %i, %i) ({}) : (index, index, index) -> ()
    ~scf.while ({}, {}) : () -> ()
    ~scf.switch() ({}, {}, {}) : () -> ()
    ~select.graph() ({}) : () -> ()
    ~meta.source-filename() : () -> ()
    %r = ~ivy.msg.send(%o, %n) : (!ivy.id, i32) -> !ivy.id
    %r = ~ivy.lambda(%n) ({}) : (i32) -> !ivy.id
    %r = ~ivy.lambda.create(%o, %o) : (!ivy.id, !ivy.id) -> !ivy.id
    ~ivy.string-builder.add(%o) : (!ivy.id) -> ()
    %r = ~ivy.string-builder.begin() : () -> !ivy.id
    ~ivy.pkg.put(%o, %n) : (!ivy.id, i32) -> ()
    ~ivy.try(%o) ({}, {}, {}) : (!ivy.id) -> ()
""")
def test_valid_generic_forms(program):
    assert_diagnostics(program)


@each_line_in_a_graph("""
    %r = +select.mach-register @x0 : i64
    %r = +select.register @1 : (i32, i32) -> !select.register
    +select.graph-root %ch : !select.chain
    %r = +select.root %ch
    %r = +select.chain-group %ch : (!select.chain) -> !select.chain
    %r = +cf.br %ch, %blk
    +cf.br %ch, %blk : (!select.chain, !select.block) -> !select.chain
    %r = ~arith.addi(%n, %n) : (i32, i32) -> i32
    %r = i32.constant 3
    *ivy.RET-N : ()
    %r = +select.register.read %ch«bad-form::» (!select.chain) -> i32
    %r = «arity:+select.register.read» %ch, %reg : (!select.chain, !select.register) -> i32
    %r = «bad-form:+select.register» @1
    %r = +select.block-ref «bad-form:next»
""")
def test_graph_forms(program):
    assert_diagnostics(program)


@each_line_in_a_function("""
    %r = «bad-form:arith.constant»
    %r = «bad-form:arith.constant» 1 :
    %r = arith.constant «bad-form:%n» : i32
    %r = arith.constant 1 «bad-form:i32»
    %r = arith.constant 1 : i32 «bad-form:->» i32
    %r = arith.addi %n «bad-form::» i32
    %r = arith.addi %n, %n«bad-form:,» %n : i32
    %r = arith.addi %n, «bad-form:1» : i32
    %r = arith.addi %n, %n : i32 «bad-form:extra»
    %r = arith.addi«bad-form:(»%n, %n) : (i32, i32) -> i32
    %r = arith.cmpi «bad-form:%n», %n : i32
    %r = arith.cmp «bad-form:slt» %n, %n : (i32, i32) -> i1
    %r = arith.add %n, %n : «bad-form:i32»
    %r = «bad-form:arith.add» %n, %n : (i32, i32)
    %r = «bad-form:ptr.load» %p : ptr
    %r = ptr.alloca «bad-form:->» ptr
    %r = memref.load %m[«bad-form:0»] : memref<4*f32>
    %r = memref.load %m[%i,«bad-form:]» : memref<4*f32>
    %r = «bad-form:memref.load» %m[%i] : memref<4*f32
    meta.source-filename «bad-form:main»
    «bad-form:scf.if» %c
    scf.if %c {} «bad-form:otherwise» {}
    «bad-form:scf.while» {}
    scf.for %k = %n «bad-form:until» %n step %n {}
    «bad-form:scf.switch» : () -> void case {}
    scf.switch : () -> void default {} «bad-form:case» {} then {}
    ivy.msg.send «bad-form:%o», run
    ivy.msg.send to %o, put:«bad-form:"text"»
    ivy.msg.send to %o, put «bad-form:%n»
    «bad-form:ivy.string-builder.add» %o << %n
    *ivy.ADD %n, «bad-form:1» : (i32, i32) -> i32
    *ivy.PUSH «bad-form:1» : i32
    func.call «bad-form:host»() : () -> ()
    func.func «bad-form:inner»() {}
    func.func @inner(%a«bad-form:)» {}
    func.func @inner(«bad-form:i32») {}
    «bad-form:func.func» @inner()
    func.func @inner() «bad-form:{» func.return }
""")
def test_bad_form_is_at_the_first_token_that_does_not_fit(program):
    assert_diagnostics(program)


@each_line_in_a_function("""
    %r, %s = «arity:arith.addi» %n, %n : i32
    %r = «arity:arith.add» %n, %n : (i32) -> i32
    %r = «arity:arith.add» %n, %n : (i32, i32) -> (i32, i32)
    %r = «arity:ptr.load» %p : ptr -> void
    «arity:ptr.load» %p : ptr -> void
    «arity:ptr.store» %n, %p : i32
    «arity:ptr.store» %n, %p : i32, ptr, ptr
    %r = «arity:memref.load» %m[] : memref<4*f32>
    «arity:memref.store» %x, %m[%i, %i] : memref<4*f32>
    %r = «arity:scf.if» %c {}
    %r = «arity:ivy.msg.send» to %o, run -> void
    %r, %s = «arity:ivy.msg.send» to %o, run
    %r = «arity:ivy.msg.send» to %o, run -> (i32, i32)
    «arity:scf.for» %k = %n to %n step %n iter-args(%a = %x) {}
    %r = «arity:scf.for» %k = %n to %n step %n -> (f32) {}
    %r = «arity:ivy.lambda» %y : (i32, i32) -> void {}
    %r = «arity:ivy.tuple.create» %n, %n : (i32) -> !ivy.id
    %r = «arity:func.func» @inner() -> i32 {}
    «arity:func.call» @host(%n) : () -> ()
    «arity:~arith.addi»(%n, %n) : (i32, i32) -> ()
    %r = «arity:~arith.addi»(%n, %n) ({}) : (i32, i32) -> i32
    %r = «arity:~arith.cmpi»(%n) : (i32) -> i1
    «arity:~scf.if»(%c) : (i1) -> ()
    «arity:~scf.for»(%i, %i) ({}) : (index, index) -> ()
    «arity:~scf.for»(%i, %i, %i, %x) ({}) : (index, index, index, f32) -> ()
    «arity:~memref.load»(%m) : (memref<4*f32>) -> f32
    «arity:~cf.br» : () -> ()
""")
def test_arity(program):
    assert_diagnostics(program)


@each_line_in_a_function("""
    %r = «unknown-op:arith.muli» %n, %n : i32
    %r = «unknown-op:~arith.muli»(%n, %n) : (i32, i32) -> i32
    %r = «unknown-op:index.constant» 1
    %r = «unknown-op:+arith.addi» %n, %n : i32
    %r = «unknown-op:*arith.addi» %n, %n : i32
    %r = «unknown-op:ivy.ADD» %n, %n : (i32, i32) -> i32
    %r = «unknown-op:*ivy.add» %n, %n : (i32, i32) -> i32
    %r = «unknown-op:~ivy.ADD»(%n, %n) : (i32, i32) -> i32
    %r = «unknown-op:~select.entry»() : () -> !select.chain
    %r = «unknown-op:ivy.msg» to %o, run
""")
def test_unknown_op(program):
    assert_diagnostics(program)


@each_line_in_a_function("""
    %r = ~arith.addi(%n «syntax:%n») : (i32, i32) -> i32
    %r = ~arith.addi(%n, «syntax:1») : (i32, i32) -> i32
    %r = ~arith.addi «syntax:%n», %n : i32
    %r = «syntax:~arith.addi»(%n, %n)
    %r = ~arith.addi(%n, %n) : «syntax:i32»
    %r = ~arith.addi(%n, %n) «syntax:->» i32
    %r = ~arith.constant() {value«syntax:}» : () -> i32
    %r = ~arith.constant() {value = «syntax:}» : () -> i32
    %r = ~arith.constant() : () -> i32 «syntax:{»value = 1}
    %r = ~arith.nothing(%n «syntax:%n») : (i32, i32) -> i32
""")
def test_a_malformed_generic_op_is_a_syntax_error(program):
    assert_diagnostics(program)


@each_line_in_a_function("""
    %r = «missing-attribute:~arith.constant»() : () -> i32
    «missing-attribute:~func.call»() : () -> ()
    «missing-attribute:~func.func»() ({}) {sym_name = "g"} : () -> ()
    «missing-attribute:~func.func»() ({}) {function_type = () -> ()} : () -> ()
    «missing-attribute:~ivy.class»() ({}) : () -> ()
    %r = arith.constant «bad-attribute:"one"»
    %r = arith.constant «bad-attribute:"one"» : i32
    %r = arith.constant «bad-attribute:0.5»
    %r = arith.constant «bad-attribute:1e+06»
    %r = ~arith.constant() {value = «bad-attribute:[1]»} : () -> i32
    %r = ~arith.constant() {value = «bad-attribute:i32»} : () -> i32
    %r = ~arith.constant() {value = «bad-attribute:0.5»} : () -> f32
    %r = ~arith.constant() {value = «bad-attribute:#builtin.integer<1>»} : () -> i64
    %r = ~arith.cmpi(%n, %n) {predicate = «bad-attribute:-1»} : (i32, i32) -> i1
    %r = ~arith.cmpi(%n, %n) {predicate = «bad-attribute:"eq"»} : (i32, i32) -> i1
    %r = ~arith.cmpi(%n, %n) {predicate = «bad-attribute:eq»} : (i32, i32) -> i1
    %r = ~arith.cmpi(%n, %n) {predicate = «bad-literal:1.5» : i32} : (i32, i32) -> i1
    ~func.call() {callee = «bad-attribute:1»} : () -> ()
    ~func.func() ({}) {sym_name = «bad-attribute:1», function_type = () -> ()} : () -> ()
    ~func.func() ({}) {sym_name = "g", function_type = «bad-attribute:i32»} : () -> ()
    ~ptr.alloca() {a = 1, «duplicate-attribute:a» = 1, «duplicate-attribute:a» = 2} : () -> ptr
    ptr.alloca i32 {a = 1, «duplicate-attribute:a» = 1}
""")
def test_attributes_of_known_ops(program):
    assert_diagnostics(program)


@each_line(
    """
    [1, [2 : i8, "a"], [], @name, i32, (i32) -> f32, !ivy.id, #ivy.id, ?]
    #builtin.array<[ #builtin.int<9>, #builtin.float<0 : f32>, #builtin.string<"a"> ]>
    #builtin.type<memref<4*f32>>
    #builtin.type<#ivy.id>
    #builtin.type<#builtin.int<32>>
    #builtin.type<«unknown-dialect:#gpu.token»>
    «unknown-dialect:#gpu.layout»<1, [2], "a">
    [0.5 : f16, 1e-07 : f64, -inf : f32, nan : f80, -nan : f128, INF : i128, NaN : f16]
    [«bad-attribute:0.5», «bad-literal:256» : i8]
    «bad-attribute:#builtin.string<1>»
    «bad-attribute:#ivy.nothing»
    «unknown-type:true»
    """,
    "~builtin.module() ({}) {note = %s} : () -> ()\n",
)
def test_spellings_of_attributes(program):
    assert_diagnostics(program)


@each_line(
    """
    i1
    i777
    str
    !builtin.string
    memref<f32>
    memref<?*?*memref<2*ptr>>
    memref<4*?>
    (i32, (f32, ptr))
    () -> ()
    (i32) -> (i32) -> void
    «unknown-type:i0»
    «unknown-type:f8»
    «unknown-type:bool»
    «unknown-type:tensor<4*f32>»
    «unknown-type:!builtin.int<0>»
    «unknown-type:!builtin.float<7>»
    «unknown-type:!builtin.int»
    «unknown-type:!ivy.id<1>»
    «unknown-type:#ivy.object»
    memref<4*«unknown-type:float»>
    («unknown-type:u8») -> «unknown-type:!select.chian»
    """,
    "func.func @f(%a: %s) {}\n",
)
def test_spellings_of_types(program):
    assert_diagnostics(program)


@each_line_in_a_function("""
    «legacy-syntax:i8.constant» 3 -> i8
    «legacy-syntax:f64.constant» 3
    «legacy-syntax:~f32.constant»() {value = 0.5 : f32} : () -> f32
    «legacy-syntax:*arith.addi»(%n, %n) : (i32, i32) -> i32
    «legacy-syntax:*scf.if»(%c) ({}) : (i1) -> ()
    ivy.is-null-ref %o : «legacy-syntax:#ivy.id» -> i1
    ptr.alloca «legacy-syntax:#builtin.int»<32>
    «legacy-syntax:i8.constant» «bad-literal:300»
    «legacy-syntax:i8.constant» «bad-literal:0.5»
    «legacy-syntax:i8.constant» «bad-form:%n»
""")
def test_legacy_spellings(program):
    assert_diagnostics(program, hints=True)


@each_line_in_a_function("""
    %r = «arity:ptr.store» %n, %p : «unknown-type:int», ptr
    %r, %s = «arity:arith.constant» «bad-literal:256» : i8
    %r, %s = «arity:arith.addi» %n, «undefined-register:%gone» : i32
    %r = «misplaced-op:+select.register» @0 : «unknown-type:int»
    %r = «misplaced-op:ivy.object-var» @v : «unknown-type:object» -> ptr
    %r = arith.addi «undefined-register:%gone» «bad-form:%n» : i32
    %r = «arity:~arith.addi»(«type-mismatch:%x») : (i32) -> i32
    %r, %s = «misplaced-op:+select.entry»
    %r = +select.entry «bad-form:now»
    %r = «arity:arith.add» %x, %x : (i32) -> i32
""")
def test_a_broken_op_gets_one_breakage_and_keeps_its_independent_mistakes(program):
    assert_diagnostics(program)


@programs("""
    ; a broken op defines its results with the types after its arrow
    %a = ptr.load «bad-form::» ptr -> f32
    arith.addi «type-mismatch:%a», «type-mismatch:%a» : i32

    ; otherwise its results match every type
    %a, %b = «arity:arith.constant» 1.0 : f32
    arith.addi %a, %b : i32

    ; it defines its regions and their parameters
    func.func @f(%a: i32 «bad-form:%b»: i32) -> i32 {
        %s = arith.addi %a, %b : i32
        func.return «undefined-register:%t» : i32
    }

    ; it defines its symbol
    func.func @f(%a«bad-form:)» {}
    func.call @f() : () -> ()
    func.func «duplicate-symbol:@f»() {}

    ; a misplaced method keeps its parameters, and may hold a return
    «misplaced-op:ivy.method» put:%a -> void {
        func.return %a : !ivy.id
    }

    ; a mistyped op may be the parent that its ops need
    func.func @f(%n: index) {
        «unknown-op:scf.fro» %i = %n to %n step %n {
            scf.yield %i : index
        }
        «unknown-op:func.retrun»
    }

    ; a generic op that ends too soon is at fault on its last line
    ~builtin.module() ({
    }«syntax:)»

    ; also after a continuation
    ~ptr.alloca() \\
        : («syntax:)»
""")
def test_a_broken_op_counts_as_unknown(program):
    assert_diagnostics(program)


def test_messages_say_what_was_expected_and_suggest_a_name():
    found = assert_diagnostics("""
        func.func @f(%n: i32, %t: «unknown-type:indx») {
            «unknown-op:arith.adi» %n, %n : i32
            arith.cmpi «bad-form:stl» %n, %n : i32
            «unknown-op:ivy.PUSH» %n : i32
            arith.addi %n «bad-form:%n» : i32
            func.return
        }
    """)
    assert [each.replacement for each in found] == ["index", "arith.addi", "slt", "*ivy.PUSH", None]
    assert found[-1].message == "expected `,`, found `%n`"


def test_a_type_under_another_name_gets_its_spelling_here():
    found = assert_diagnostics("""
        ptr.alloca «unknown-type:bool»
        ptr.alloca «unknown-type:id»
        ptr.alloca «bad-form:ivy.id»
    """)
    assert [each.replacement for each in found] == ["i1", "!ivy.id", "!ivy.id"]


def test_the_angles_of_an_unknown_type_nest_within_the_limit():
    nested = "!gpu.of<" * limits.NESTING
    assert_diagnostics(f"ptr.alloca {nested}!gpu.of«limit:<»i32")
