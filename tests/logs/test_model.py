"""The program after a dump, and the verdicts that rest on it."""

from random import Random

import pytest

from mie_lsp.logs.printing import program_text
from mie_lsp.logs.wording import describe_dump
from mie_lsp.semantics.arguments import BadCall, find_function
from mie_lsp.semantics.machine import run
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from tests.logs.support import (
    analysed_history,
    caller,
    dump,
    function,
    log,
    module,
    results,
    verdict,
)
from tests.support import analysed

F, G, F2, G2 = function("f"), function("g"), function("f", 2), function("g", 2)
TOP = caller("top", "f")
NOBODY = (None, None, [])


def broken(text):
    return text.replace("return %c", "return %gone")


@pytest.mark.parametrize(
    ("dumps", "program"),
    [
        ([module(F, G), F2], module(F2, G)),
        ([module(F, G), F2, module(G)], module(G)),
        ([F, G, F2], F2 + G),
        ([module(F), F2 + G], module(F2, G)),
        ([module(module(F, name="a"), G), F2], module(module(F2, name="a"), G)),
        ([f"{F}; -----\n{G}", G2], f"{F}; -----\n{G2}"),
        ([module(F), "chatter\n" + F2 + "more chatter\n"], module(F2)),
    ],
)
def test_the_text_of_the_program_after_the_last_dump(dumps, program):
    assert program_text(analysed_history(log(*dumps)).model, len(dumps) - 1) == program


def test_a_run_from_a_line_sees_the_program_after_that_dump():
    text = log(module(TOP, caller("f", "g"), G), G2, TOP, module(G))
    analysis = analysed(text)

    def result(number):
        row = analysis.module.dumps[number - 1].row + 1
        program = Program.at(analysis, row)
        return run(program, find_function(program, "@top", row), [], Limits()).spelled_results()

    assert [result(1), result(2), result(3)] == [["1"], ["2"], ["2"]]
    with pytest.raises(BadCall, match="no function is named `@top` in the program after"):
        result(4)


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        (["After Sink (sink)", "After Hoist (hoist)"], "Hoist"),
        (["Before Sink (sink)", "Before Hoist (hoist)"], "Sink"),
        (["Before Sink (sink)", "After Sink (sink)"], "Sink"),
        (["After Sink (sink)", "Before Hoist (hoist)"], None),
        (["early", "late"], None),
    ],
)
def test_the_pass_that_made_a_change(titles, name):
    assert verdict(dump(titles[0], F) + dump(titles[1], F2), "@f") == (2, name, [])


def test_the_before_dump_of_another_function_does_not_name_the_pass():
    text = dump("Before A", F) + dump("Before B", G) + dump("Before C", F2)
    assert verdict(text, "@f") == (3, "A", [])


@pytest.mark.parametrize(
    ("dumps", "expected"),
    [
        ([module(TOP, F), module(TOP)], (2, "P2", [])),
        ([broken(G) + F, broken(G) + broken(F)], (2, "P2", [])),
        ([broken(F), broken(F).replace("%gone", "%renamed")], NOBODY),
        ([F, broken(G)], (None, None, [2])),
        ([TOP, F], NOBODY),
    ],
)
def test_the_culprit_has_an_error_that_the_program_before_it_lacked(dumps, expected):
    assert verdict(log(*dumps)) == expected


def test_a_symbol_that_only_bare_dumps_showed_is_removed_by_a_module():
    history = analysed_history(log(F, G, module(F)))
    assert (history.changed(2), describe_dump(history, 2)) == (["@g"], "@g removed")


def test_nothing_is_concluded_from_a_function_that_could_be_one_of_two():
    text = log(module(module(F, name="a"), module(F2, name="b")), F2, F)
    assert verdict(text, "@f") == NOBODY
    assert "could be one of several" in describe_dump(analysed_history(text), 1)


def test_a_piece_of_a_function_lacks_names_and_is_a_suspect_at_most():
    piece = dump("After Unroll on loop %l in function f", "^l:\n\ttoy.use %c\n\tcf.br ^exit\n")
    assert analysed_history(log(F) + piece).errors == [0, 0]
    assert verdict(log(F) + piece + dump("After Last", F), "@f") == NOBODY
    assert verdict(log(F) + piece + dump("After Last", F2), "@f") == (None, None, [2, 3])


@pytest.mark.parametrize(
    "banner",
    [
        "# *** IR Dump After Sched ***:",
        "// -----// IR Dump //----- //",
        "// -----// IR Dump a label //----- //",
    ],
)
def test_further_banners(banner):
    assert results(f"{banner}\n{F}{banner}\n{F2}") == "1 2"


def test_a_dump_that_is_omitted_changes_nothing():
    text = log(F) + "*** IR Dump After Sink on f omitted because no change ***\n" + log(F2)
    assert describe_dump(analysed_history(text), 1) == "no change"
    assert verdict(text, "@f") == (3, "P1", [])


@pytest.mark.parametrize(
    "text",
    [
        F + "a.mie:1:1: note: see current operation:\n" + F2,
        F + "a.mie:1:1: note: see current operation: " + F2,
        F.replace("\tfunc.return", "a.mie:2:1: warning: slow\n\tfunc.return"),
        "Pass Manager with 1 passes:\nbuiltin.module(func.func(inline{depth=2}))\n\n" + F,
    ],
)
def test_what_else_the_compiler_prints_is_no_part_of_a_dump(text):
    history = analysed_history(log(F, text, F))
    assert history.errors == [0, 0, 0]
    assert [describe_dump(history, each) for each in (1, 2)] == ["no change"] * 2


@pytest.mark.parametrize("seed", range(20))
def test_a_run_in_the_log_and_of_the_printed_program_give_what_passes_gives(seed):
    random = Random(seed)

    def version(name):
        callees = "fgh"["fgh".index(name) + 1 :]
        is_caller = callees and random.random() < 0.8
        return (
            caller(name, random.choice(callees))
            if is_caller
            else function(name, random.randrange(99))
        )

    def whole():
        return module(*map(version, "fgh"))

    dumps = [whole(), *(version(random.choice("fgh")) for _ in range(3)), whole(), version("h")]
    history = analysed_history(text := log(*dumps))

    def result(analysis, row):
        program = Program.at(analysis, row)
        return run(program, find_function(program, "@f", row), [], Limits()).spelled_results()[0]

    in_log = [result(history.document.analysis, each.row + 1) for each in history.log.dumps]
    printed = [result(analysed(program_text(history.model, n)), None) for n in range(len(dumps))]
    assert in_log == printed == results(text).split()
