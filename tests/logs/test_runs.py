"""Running one function after each dump."""

import pytest

from mie_lsp.semantics.arguments import BadCall
from mie_lsp.validation import outcome
from tests.logs.support import caller, function, log, module, results, runs, verdict

F = caller("f", "g")
FOREVER = "func.func @g() -> i32 {\n^again:\ncf.br ^again\n}\n"


def g(value):
    return function("g", value)


@pytest.mark.parametrize(
    ("dumps", "expected"),
    [
        ([F + g(1), F, g(1), g(2), F], "1 1 1 2 2"),
        ([F, g(1)], "1 1"),
        ([g(1), F], "? 1"),
        ([module(F, g(1)), module(g(2))], "1 ?"),
        ([module(F, caller("g", "h"), function("h")), function("h", 5), F], "1 5 5"),
        ([f"{F}{g(n)}; -----\n{g(7)}" for n in (3, 3, 4)], "3 3 4"),
        ([module(module(F, g(n), name="a"), module(g(7), name="b")) for n in (3, 4)], "3 4"),
        ([module(module(F, g(3), name="a"), module(g(7), name="b")), g(7), g(3)], "3 ? ?"),
    ],
)
def test_a_run_sees_the_program_after_its_dump(dumps, expected):
    assert results(log(*dumps)) == expected


@pytest.mark.parametrize("odd", [FOREVER, g(1).replace("arith", "toy")])
def test_an_inconclusive_run_is_no_difference_and_makes_suspects(odd):
    assert verdict(log(F + g(1), odd, g(1)), "@f") == (None, None, [])
    assert verdict(log(F + g(1), odd, g(2)), "@f") == (None, None, [2, 3])


def test_results_of_two_types_differ_though_they_print_alike():
    narrow = function("f", 3).replace("i32", "i16")
    assert verdict(log(function("f", 3), narrow), "@f") == (2, "P2", [])


def test_only_a_change_to_what_the_run_enters_runs_it_again(monkeypatch):
    calls, run = [], outcome.FunctionRun
    monkeypatch.setattr(outcome, "FunctionRun", lambda *a, **k: calls.append(a) or run(*a, **k))
    runs(log(*(F + g(n // 3) + function("other", n) for n in range(6))))
    assert len(calls) == 2


def test_arguments_must_suit_the_first_version():
    with pytest.raises(BadCall, match="takes 0 arguments"):
        runs(log(F + g(1)), arguments=["1"])
    with_parameter = "func.func @f(%r: i32) -> i32 {\n\tfunc.return %r : i32\n}\n"
    assert results(log(F + g(1), with_parameter)) == "1 ?"
