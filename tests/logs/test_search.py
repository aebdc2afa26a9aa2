"""`passes --run`, with nothing more."""

import json
import shlex

import pytest

from benchmarks.miscompiles.__main__ import HARMLESS, NAMED, grade
from benchmarks.miscompiles.logs import random_case
from mie_lsp.logs.search import find_fault
from mie_lsp.semantics.arguments import BadCall
from tests.logs.support import analysed_history, dump, function, log, module
from tests.projects import write
from tests.support import run
from tests.validation.test_differences import IVY, program

ADD, SUB, MAX = (program(f"%r = {op} %a %b | ret %r") for op in ("add", "sub", "max"))
SWAPPED = MAX.replace("%a, %b)", "%b, %a)")
BROKEN = ADD.replace("%a, %b :", "%a, %gone :")


def report(*dumps):
    found = find_fault(analysed_history(log(*map(module, dumps))))
    verdict = found.as_json()
    return verdict["culprit"], [each["dump"] for each in verdict["suspects"]], found.has_failed


@pytest.mark.parametrize(
    ("dumps", "expected"),
    [
        ([ADD, ADD, SUB, ADD], (3, [], True)),
        ([MAX, SWAPPED], (None, [2], False)),
        ([MAX, ADD, SUB], (3, [2], True)),
        ([ADD, MAX, SWAPPED, ADD], (None, [], False)),
        ([ADD, MAX, MAX, SWAPPED, SUB], (None, [2, 4, 5], True)),
        ([ADD, BROKEN, SUB], (2, [], True)),
        ([BROKEN, ADD], (None, [2], False)),
    ],
)
def test_culprits_and_suspects(dumps, expected):
    assert report(*dumps) == expected


def test_a_name_may_pass_to_another_function():
    def numbered(*sources):
        callees = [each[each.index("func.func @f(") :] for each in sources]
        call = f"%r = func.call @{len(sources) - 1}(%a, %b) : (i32, i32) -> i32 | ret %r"
        header = "".join(each.replace("@f", f"@{n}") for n, each in enumerate(callees))
        return program(call, header=header)

    assert report(numbered(ADD, SUB), numbered(SUB))[0] is None


def test_a_new_result_type_is_not_blamed_for_a_later_fault():
    dumps = [function("f"), *(function("f", n).replace("i32", "i64") for n in (1, 2))]
    assert report(*dumps)[0] == 3


METHODS = """ivy.class @C {{
ivy.msgh.object two -> i32 {{
%k = arith.constant 2 : i32
func.return %k : i32
}}
ivy.msgh.object ask:%x -> void {{
{}
func.return : ()
}}
}}
"""


@pytest.mark.parametrize(
    ("message", "replacement", "culprit"),
    [("two", "arith.constant 2", None), ("two", "", 2), ("three", "arith.constant 2", 2)],
)
def test_a_send_may_be_replaced_by_a_method_of_the_class(message, replacement, culprit):
    send = f"ivy.msg.send to %x, {message} -> i32"
    assert report(METHODS.format(send), METHODS.format(replacement))[0] == culprit


def test_a_dump_that_is_cut_short_gets_no_verdict():
    text = log(module(ADD), module(ADD)[:-30], module(SUB))
    found = find_fault(analysed_history(text))
    assert (found.verdict.culprit, [each.dump for each in found.change]) == (None, [1, 2])


def test_of_one_pass_the_dump_of_the_callee_is_blamed():
    def caller(extra):
        call = "%r = func.call @g(%a, %b) : (i32, i32) -> i32 | ret %r"
        return program(extra + call, header="")

    add, sub = (
        program(f"%r = {x} %a %b | ret %r", header="").replace("@f", "@g") for x in ("add", "sub")
    )
    text = dump("After A", module(caller(""), add))
    text += dump("After B", caller("%k = const 1 |")) + dump("After B", sub)
    assert find_fault(analysed_history(text)).verdict.culprit.dump == 2


@pytest.mark.parametrize("seed", [2, 4, 7])
def test_a_planted_bug_is_named_and_no_sound_pass_is(seed):
    case = random_case(seed, has_bug=seed < 5, passes=3)
    assert grade(case) == (NAMED if case.bug else HARMLESS)


def test_the_printed_commands_show_the_difference(tmp_path):
    before, after, shown = IVY, IVY.replace("%new, %count", "%new, %limit"), "%limit = ["
    write(tmp_path, {"a b.log": log(before, before, after)})
    result = run("passes", "--run", "a b.log", cwd=tmp_path)
    commands = [each for each in result.stdout.splitlines() if each.startswith("  mie-lsp run")]
    first, second = (run(*shlex.split(each)[1:], cwd=tmp_path) for each in commands)
    assert (result.returncode, first.returncode, second.returncode) == (1, 0, 0)
    assert (shown in first.stderr, shown in second.stderr) == (False, True)


def test_json_has_the_witness_the_suspects_and_what_was_not_run():
    odd = "toy.func @odd() {{\n\ttoy.op {}\n}}\n"
    dumps = [(MAX, odd.format(1)), (SWAPPED, odd.format(2)), (ADD,), (SUB,)]
    result = run("passes", "-", "--format=json", "--run", stdin=log(*(module(*x) for x in dumps)))
    found = json.loads(result.stdout)
    assert (result.returncode, found["culprit"], found["pass"]) == (1, 4, "P4")
    witness = found["witness"]
    assert (witness["symbol"], witness["arguments"]) == ("@f", ["0", "1"])
    assert (witness["before"]["results"], witness["after"]["results"]) == (["1"], ["-1"])
    assert [each["dump"] for each in found["suspects"]] == [2, 3]
    assert [(each["symbol"], each["dumps"]) for each in found["not_run"]] == [("@odd", [2])]


@pytest.mark.parametrize(("after", "code"), [(SUB, 1), (MAX, 0)])
def test_diff_can_fail_on_results_alone(tmp_path, after, code):
    write(tmp_path, {"a.mie": ADD})
    result = run("diff", "a.mie", "-", "--run", "--fail-on=result", stdin=after, cwd=tmp_path)
    assert result.returncode == code


def test_a_suspect_comes_with_an_input_and_made_up_results_say_so():
    result = run("passes", "-", "--run", stdin=log(module(MAX), module(SWAPPED)))
    assert (result.returncode, result.stdout.count("  mie-lsp run - @f 0 1")) == (0, 2)
    assert "(on a guess about `dsp.max`)" in result.stdout
    assert "`@f` differs unless `dsp.max` may swap its operands" in result.stderr


def test_a_class_cannot_be_run():
    with pytest.raises(BadCall, match="not known to be a function"):
        find_fault(analysed_history(log(IVY)), ["@Counter"])
