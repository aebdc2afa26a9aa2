from tests.checks.cases import each_line
from tests.support import assert_diagnostics


@each_line(
    """
    1 : i1
    -1 : i1
    «bad-literal:2» : i1
    «bad-literal:-2» : i1
    0xffff : i16
    «bad-literal:0x10000» : i16
    «bad-literal:-0x8001» : i16
    007 : i4
    18446744073709551615
    «bad-literal:18446744073709551616»
    -9223372036854775808 : index
    «bad-literal:-9223372036854775809» : index
    18446744073709551488 : i8
    «bad-literal:18446744073709551487» : i8
    18446744073709551616 : i65
    «bad-literal:1.0» : index
    «bad-literal:1e+06» : i64
    «bad-literal:inf» : i32
    «bad-literal:1» : ptr
    INF : i128
    NaN : f16
    -inf : f32
    3 : f32
    1e+300 : f32
    0x7F800000 : f32
    0x0000FFFF : f16
    0xFFFFFFFFFFFFFFFFFFFF : f80
    «bad-literal:0x10000» : f16
    «bad-literal:0X1FFFFFFFFFFFFFFFFFFFF» : f80
    «bad-literal:-0x3C00» : f16
    1.5 : ?
    #builtin.int<«bad-literal:300» : i8>
    300 : «unknown-type:i0»
    """,
    "arith.constant %s\n",
)
def test_a_number_fits_its_type(program):
    assert_diagnostics(program)


def test_the_message_gives_the_range():
    [found] = assert_diagnostics("arith.constant «bad-literal:16» : i4")
    assert found.message == "`16` does not fit `i4`, which holds -8 to 15"
