import pytest

from mie_lsp.diff.compare import compare
from mie_lsp.logs import runs
from mie_lsp.logs.runs import first_change, outcomes_by_dump
from mie_lsp.semantics.arguments import BadCall
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.versions import changed_functions, search
from tests.semantics.support import function
from tests.support import analysed

LIMITS = Limits(steps=20_000)
FOREVER = "func.func @g() -> i32 {\n^again:\ncf.br ^again\n}\n"
MAIN = function("", "i32", "%r = func.call @g() : () -> i32")


def g(value):
    return function("", "i32", f"%r = arith.constant {value} : i32").replace("@f", "@g")


def outcomes(*texts, arguments=()):
    log = "".join(f"*** IR Dump After P ***\n{each}" for each in texts)
    return list(outcomes_by_dump(analysed(log), "@f", arguments, LIMITS))


def test_a_dump_of_the_callee_alone_changes_the_result():
    found = outcomes(MAIN + g(1), MAIN, g(1), g(2), MAIN)
    assert list(map(str, found)) == ["1", "1", "1", "2", "2"]
    assert first_change(found) == (3, 2)


def test_a_caller_may_be_dumped_before_its_callee():
    assert list(map(str, outcomes(MAIN, g(1)))) == ["1", "1"]
    assert [each.is_conclusive for each in outcomes(g(1), MAIN)] == [False, True]


def test_a_function_that_a_whole_module_lacks_is_gone():
    found = outcomes(*(f"builtin.module {{\n{each}}}\n" for each in (MAIN + g(1), g(2))))
    assert list(map(str, found)) == ["1", "inconclusive: `@f` is not there"]


@pytest.mark.parametrize("odd", [FOREVER, g(1).replace("arith", "toy"), g("1.5")])
def test_an_inconclusive_run_is_no_difference(odd):
    assert first_change(outcomes(MAIN + g(1), odd, g(1))) is None
    assert first_change(outcomes(MAIN + g(1), odd, g(2))) == (2, 0)


def test_only_a_change_to_what_the_run_enters_runs_it_again(monkeypatch):
    calls, outcome_of = [], runs.outcome_of
    monkeypatch.setattr(runs, "outcome_of", lambda *a: calls.append(a) or outcome_of(*a))
    outcomes(*(MAIN + g(n // 3) + g(n).replace("@g", "@other") for n in range(6)))
    assert len(calls) == 2


def test_arguments_must_suit_the_first_version():
    with pytest.raises(BadCall, match="takes 0 arguments"):
        outcomes(MAIN + g(1), arguments=["1"])
    assert not outcomes(MAIN + g(1), function("%r: i32", "i32"))[1].is_conclusive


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
