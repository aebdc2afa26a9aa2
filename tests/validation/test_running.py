import pytest

from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.programs import compare_runs
from tests.semantics.support import function
from tests.support import analysed

LIMITS = Limits(steps=2_000_000)


def g(value):
    return function("", "i32", f"%r = arith.constant {value} : i32").replace("@f", "@g")


def searched(before, old, new):
    (found,) = compare_runs(analysed(before), analysed(before.replace(old, new)), LIMITS).searches
    return found


def test_a_difference_at_one_value_is_found_by_the_function_s_constants():
    lines = "%k = arith.constant 12345 : i32", "%r = arith.cmpi slt %a, %k : i32"
    assert searched(function("%a: i32", "i1", *lines), "slt", "sle").witness.arguments == ("12345",)


def test_memory_counts_and_names_do_not():
    store = "memref.store %r, %m[%i] : memref<999*f32>"
    source = function("%m: memref<999*f32>, %i: index, %r: f32, %s: f32", "f32", store)
    assert searched(source, "store %r", "store %s").is_different
    found = searched(source, "\tfunc.return", f"{store}\nfunc.return")
    assert (found.witness, found.runs > 100) == (None, True)


def test_a_fault_differs_from_a_value():
    lines = "%r = ptr.load %p : ptr -> i8", "arith.add %r, %r : (i8, i8) -> i8"
    witness = searched(function("%p: ptr", "i8", *lines), "add", "div").witness
    assert (witness.arguments, witness.after.stop) == (("[0:i8]",), "division-by-zero")


@pytest.mark.parametrize("type_", ["!ivy.id", "memref", "memref<2*!ivy.id>", "f128", "ptr"])
def test_a_parameter_of_any_type_gets_an_argument(type_):
    found = searched(function(f"%a: {type_}", "i8", "%r = arith.constant 1 : i8"), " 1 ", " 2 ")
    assert found.is_different


def test_a_parameter_past_the_limit_is_named():
    source = function("%a: memref<99999999999*i8>", "i8", "%r = arith.constant 1 : i8")
    found = searched(source, " 1 ", " 2 ")
    assert (found.runs, found.witness) == (0, None)
    assert "`%a: " in found.obstacle


def test_a_version_that_never_ends_is_only_a_suspect():
    source = function("%r: i1", "i1", "cf.br ^a", "^a:", "cf.br-cond %r, ^a, ^b", "^b:")
    found = searched(source, "^a, ^b", "^b, ^a")
    assert (found.is_different, found.witness.arguments) == (False, ("0",))
    assert "may never end" in found.doubt


@pytest.mark.parametrize("step", [1, -1])
def test_namesakes_are_run_beside_their_own_versions_in_any_order(step):
    def table(name, value):
        return f"ivy.class @{name} {{\n{g(value)}}}\n"

    padded = table("A", 1).replace("\tfunc.return", "arith.constant 0 : i8\nfunc.return")
    analyses = [analysed(table("A", 1) + table("B", 2)), analysed(table("B", 2) + padded)][::step]
    (found,) = compare_runs(*analyses, LIMITS).searches
    assert (found.runs, found.witness) == (1, None)
