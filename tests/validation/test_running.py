import pytest

from mie_lsp.diff.compare import compare
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.versions import changed_functions, search
from tests.semantics.support import function
from tests.support import analysed

LIMITS = Limits(steps=20_000)


def g(value):
    return function("", "i32", f"%r = arith.constant {value} : i32").replace("@f", "@g")


def searched(before, old, new):
    analyses = [analysed(before), analysed(before.replace(old, new))]
    changes = compare(*(each.module for each in analyses)).changes
    (versions,) = changed_functions(changes, *map(Program, analyses))
    return search(versions, LIMITS)


def test_a_difference_at_one_value_is_found_by_the_function_s_constants():
    lines = "%k = arith.constant 12345 : i32", "%r = arith.cmpi slt %a, %k : i32"
    assert searched(function("%a: i32", "i1", *lines), "slt", "sle").difference[0] == ("12345",)


def test_memory_counts_and_names_do_not():
    store = "memref.store %r, %m[%i] : memref<999*f32>"
    source = function("%m: memref<999*f32>, %i: index, %r: f32, %s: f32", "f32", store)
    assert searched(source, "store %r", "store %s").difference
    found = searched(source, "\tfunc.return", f"{store}\nfunc.return")
    assert (found.difference, found.runs) == (None, 200)


def test_a_fault_differs_from_a_value():
    lines = "%r = ptr.load %p : ptr -> i8", "arith.add %r, %r : (i8, i8) -> i8"
    arguments, (_, after) = searched(function("%p: ptr", "i8", *lines), "add", "div").difference
    assert (arguments, after.stop) == (("[0:i8]",), "division-by-zero")


@pytest.mark.parametrize("type_", ["!ivy.id", "memref", "memref<99999999999*i8>", "f128"])
def test_a_parameter_that_takes_no_argument_is_inconclusive(type_):
    found = searched(function(f"%a: {type_}", "i8", "%r = arith.constant 1 : i8"), " 1 ", " 2 ")
    assert (found.runs, found.difference) == (0, None)
    assert "`%a: " in found.doubts[0].outcomes[0].message


def test_a_version_that_never_ends_is_no_difference_but_is_shown_first():
    source = function("%r: i1", "i1", "cf.br ^a", "^a:", "cf.br-cond %r, ^a, ^b", "^b:")
    found = searched(source, "^a, ^b", "^b, ^a")
    assert (found.difference, [each.arguments for each in found.doubts]) == (None, [("0",), ("1",)])


@pytest.mark.parametrize("step", [1, -1])
def test_namesakes_are_run_beside_their_own_versions_in_any_order(step):
    def table(name, value):
        return f"ivy.class @{name} {{\n{g(value)}}}\n"

    padded = table("A", 1).replace("\tfunc.return", "arith.constant 0 : i8\nfunc.return")
    analyses = [analysed(table("A", 1) + table("B", 2)), analysed(table("B", 2) + padded)][::step]
    changes = compare(*(each.module for each in analyses)).changes
    (versions,) = changed_functions(changes, *map(Program, analyses))
    found = search(versions, LIMITS)
    assert (found.runs, found.difference) == (1, None)
