from mie_lsp.ir.walk import ops_in
from tests.dialects.support import load, mistake
from tests.support import analysed, assert_diagnostics

VEC = load("""
    name = "vec"
    ops.any = { opaque = true }
    ops.node = { opaque = true, traits = ["graph-op"] }
    ops.root = { opaque = true, traits = ["graph-only"] }
    ops.kernel = { opaque = true, traits = ["isolated-from-above"], interfaces = ["symbol"] }
""")


def test_an_opaque_op_takes_any_text_and_is_not_broken():
    source = """
        func.func @f(%a: i32) {
            %b, %c = vec.any fast [%a, 3] -> (i32, f32)
            ~vec.any(%b) {n = 1} : (i32) -> ()
            vec.any %i in %c {
                vec.any %i
            }
            vec.any ^exit
        ^exit:
            vec.any
        }
    """
    assert VEC.errors == []
    assert_diagnostics(source, VEC, hints=True)
    assert not any(op.is_broken for op in ops_in(analysed(source, VEC).module.chunks))


def test_its_name_and_its_registers_are_checked():
    assert_diagnostics("«unknown-op:vec.anny»\nvec.any «undefined-register:%a»", VEC)


def test_its_traits_hold():
    source = """
        %a = vec.any
        vec.kernel @k {
            vec.any «isolated-capture:%a»
        }
        vec.kernel «duplicate-symbol:@k» {}
        «misplaced-op:+vec.root»
        select.graph {
            +vec.root %n
            %n = vec.node
            «misplaced-op:vec.any»
        }
    """
    assert_diagnostics(source, VEC)


def test_it_has_no_parts():
    assert mistake('opaque = true\noperands.a = "i32"') == (
        "ops.op.operands: an opaque op accepts any text, and has no `operands`; drop `opaque`"
    )
