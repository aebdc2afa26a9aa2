from tests.support import assert_diagnostics


def test_a_result_takes_a_stated_type_that_breaks_the_ops_rule():
    assert_diagnostics("""
        func.func @f(%a: i32, %x: f32) -> i32 {
            %r = arith.addi «type-mismatch:%a», %x : f32
            func.return «type-mismatch:%r» : i32
        }
    """)
