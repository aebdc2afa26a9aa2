import pytest

from tests.dialects.support import toy
from tests.semantics.support import assert_stops, function, ran, results

GRID = "memref<2*?*i8>"
LOAD = function(f"%m: {GRID}, %i: index, %j: index", "i8", f"%r = memref.load %m[%i, %j] : {GRID}")


def test_a_memref_is_laid_out_by_rows():
    assert results(LOAD, "[[1,2,3],[4,5,6]]", 1, 0) == "4"


@pytest.mark.parametrize("indices", [(0, 3), (2, 0), (-1, 0), (1, -1)])
def test_each_index_has_its_bounds(indices):
    source = LOAD.replace("memref.load", "«out-of-bounds:memref.load»")
    assert_stops(source, "[[1,2,3],[4,5,6]]", *indices)


@pytest.mark.parametrize("index", [-1, 2])
def test_a_store_has_bounds(index):
    line = "«out-of-bounds:memref.store» %r, %m[%i] : memref<2*i8>"
    assert_stops(function("%m: memref<2*i8>, %i: index, %r: i8", "i8", line), "[1,2]", index, 0)


def test_an_element_that_was_never_stored():
    assert_stops(LOAD.replace("memref.load", "«never-stored:memref.load»"), "[[?],[1]]", 0, 0)


def test_a_memref_as_upstream_prints_it():
    lines = "%v = memref.load %m[%i] : memref", "%r = arith.addf %x, %v : f32"
    source = function("%m: memref, %i: index, %x: f32", "f32", *lines)
    assert results(source, "[0.5,0.1:f32]", 1, 1) == "1.1"
    assert_stops(source.replace("arith.addf", "«broken-op:arith.addf»"), "[1,2:i8]", 1, 1)
    assert_stops(source.replace("memref.load", "«broken-op:memref.load»"), "[[1:f32]]", 0, 1)


def test_a_pointer_may_point_to_a_pointer():
    source = function(
        "%p: ptr",
        "i8",
        "%q = ptr.alloca ptr",
        "ptr.store %p, %q : ptr, ptr",
        "%same = ptr.load %q : ptr -> ptr",
        "%r = ptr.load %same : ptr -> i8",
    )
    assert results(source, "[5:i8]") == "5"


@pytest.mark.parametrize("argument", ["[]", "[5:i16]"])
def test_a_load_needs_a_store_of_its_type(argument):
    assert_stops(function("%p: ptr", "i8", "%r = «never-stored:ptr.load» %p : ptr -> i8"), argument)


NEW = """
func.func @new(%a: i8) -> ptr {
    %p = ptr.alloca i8
    ptr.store %a, %p : i8, ptr
    func.return %p : ptr
}
"""


@pytest.mark.parametrize(
    "line",
    ["«out-of-bounds:ptr.load» %p : ptr -> i8", "«out-of-bounds:ptr.store» %r, %p : i8, ptr"],
)
def test_a_pointer_ends_with_its_function(line):
    assert_stops(NEW + function("%r: i8", "i8", "%p = func.call @new(%r) : (i8) -> ptr", line), 1)


def test_a_return_frees_memory_and_a_loop_does_not():
    def loop(line):
        return function("%r: i8, %n: i8", "i8", "scf.for %i = %r to %n step %r {", line, "}")

    assert not ran(NEW + loop("func.call @new(%r) : (i8) -> ptr"), 1, 100, memory=40).stop
    assert_stops(loop("«limit:ptr.alloca» i8"), 1, 100, memory=40)


def test_an_absurd_memref_is_refused():
    line = "«limit:ptr.alloca» memref<999999999999*999999999999*i8>"
    assert_stops(function("%r: i8", "i8", line), 1)


def test_a_user_s_op_allocates_a_memref():
    registry = toy("""
        operands.sizes = { type = "index", variadic = true }
        results.buffer = "memref"
        run = "allocate"
    """)
    source = function("%n: index", GRID, f"%r = ~toy.op(%n) : (index) -> {GRID}")
    assert results(source, 2, registry=registry) == "[[?,?],[?,?]]"
    assert_stops(source.replace("~toy.op", "«limit:~toy.op»"), 2**60, registry=registry)
    assert_stops(source.replace("~toy.op", "«out-of-bounds:~toy.op»"), -1, registry=registry)
