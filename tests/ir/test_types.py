from mie_lsp.ir import types
from mie_lsp.ir.types import INDEX, UNKNOWN, function, matches, memref, storage
from tests.support import analysed, assert_diagnostics

I32, F32 = types.integer(32), types.floating(32)


def parameter_types(parameters):
    [function_op] = analysed(f"func.func @f({parameters}) {{}}").module.chunks[0].blocks[0].ops
    return function_op.signature.part("inputs")


def test_short_and_long_spellings_are_one_type():
    short = parameter_types("%a: i32, %b: f32, %c: index, %d: str, %e: ptr, %f: memref<4*?*i8>")
    long = ", ".join(f"%{number}: {type_.long_text}" for number, type_ in enumerate(short))
    assert long.count("!") == len(short)
    assert parameter_types(long) == short


def test_a_type_reads_back_from_its_text():
    inner = function([I32], [])
    written = (function([inner], [inner]), function([], [storage([I32, F32])]), memref([], INDEX))
    assert parameter_types(", ".join(f"%a: {type_}" for type_ in written)) == written


def test_an_unknown_type_matches_at_any_depth():
    assert matches(UNKNOWN, I32)
    assert matches(memref([4], UNKNOWN), memref([4], F32))
    assert matches(function([UNKNOWN], [I32]), function([F32], [I32]))


def test_other_types_match_only_themselves():
    assert not matches(INDEX, types.integer(64))
    assert not matches(memref(["?"], F32), memref([4], F32))
    assert not matches(function([I32], []), function([], [I32]))
    assert not matches((UNKNOWN,), (I32, I32))


def test_a_type_built_before_a_dialect_was_loaded_is_not_reused_after():
    before = memref([4], types.intern("toy.t", "!toy.t", is_opaque=True))
    after = memref([4], types.named("toy.t"))
    assert before.text == after.text
    assert after.part("element") == (types.named("toy.t"),)


def test_unknown_types_compare_by_their_tokens():
    assert_diagnostics("""
        func.func @f(%a: memref<2*«unknown-dialect:!z.t»<a,b>>, %b: !z.t<4 x i32>) {
            *ivy.PUSH %a : memref<2*!z.t< a, b >>
            *ivy.PUSH «type-mismatch:%b» : !z.t<4xi32>
            func.return
        }
    """)
