"""What the dumps of a log changed."""

import re
from difflib import ndiff
from unittest import mock

import pytest

from benchmarks.logs import log_of
from benchmarks.varied import varied
from mie_lsp.features import log_lenses
from mie_lsp.incremental.log.analysis import LogAnalysis
from mie_lsp.logs.browsing import changed_dump, side_by_side
from mie_lsp.logs.verdict import Verdict, blame_errors
from mie_lsp.logs.wording import describe_dump
from tests.logs.support import analysed_history, function, module
from tests.support import ROOT

EXAMPLE = (ROOT / "examples" / "distance.mie.log").read_text("utf-8")
OP = 'meta.source-filename "a.ivy"\n'
LOAD = "\tptr.load %gone : ptr -> i8\n"


def with_methods(*atoms):
    method = '\tivy.msgh.object m{} -> void {{\n\t\t%a = ivy.atom "{}"\n\t}}\n'.format
    return "ivy.class @C {\n" + "".join(map(method, range(9), atoms)) + "}\n"


def history_of(*dumps):
    return analysed_history("".join(f"*** IR Dump After X ***\n{dump}" for dump in dumps))


F, G, F2, G2 = function("f"), function("g"), function("f", 2), function("g", 2)


def with_ops(*ops):
    return F.replace("\tfunc.return", "".join(ops) + "\tfunc.return")


@pytest.mark.parametrize(
    ("dumps", "changed", "description"),
    [
        ([F + G], [], "first dump of @f and @g"),
        ([F, "chatter\n"], [], "no IR"),
        ([F, function("f", register="%0")], [], "no change"),
        ([module(F, G), G], [], "no change"),
        ([F + G, G + F], [], "no change"),
        ([F, G], [], "first dump of @g"),
        ([F, G, F2], ["@f"], "1 op changed in @f"),
        ([F, F2, module(F2, G)], [], "no change"),
        ([F + G, module(F2, G2)], ["@f", "@g"], "2 ops changed in @f and @g"),
        ([F, F + G], ["@g"], "@g added"),
        ([module(F), F, module(F, G)], ["@g"], "@g added"),
        ([F + G, F], [], "no change"),
        ([module(F, G), module(F2)], ["@f", "@g"], "1 op changed in @f; @g removed"),
        ([module(F), module()], ["@f"], "@f removed"),
        ([F, F.replace("\tfunc", "\ttoy.op\n\tfunc")], ["@f"], "1 op added in @f"),
        ([F, F.replace("}", "^dead:\n\tcf.br ^dead\n}")], ["@f"], "1 block added in @f"),
        ([F, F.replace("constant", "constnt")], ["@f"], "1 op changed in @f"),
        ([with_methods("a", "b"), with_methods("a", "c")], ["@C"], "1 op changed in @C"),
        ([f"{F}; -----\n{F2}"] * 2, [], "no change"),
        ([f"{F}; -----\n{F2}", f"{F}; -----\n{F}"], ["@f"], "1 op changed in @f"),
        (['toy.op "a"\n' + F, G, 'toy.op "a"\n' + G], [], "no change"),
        (['toy.op "a"\n' + F, 'toy.op "b"\n'], ["the top level"], "1 op changed in the top level"),
        ([module(OP, F), module(F)], ["the top level"], "1 op removed in the top level"),
        ([module(F), F, module(OP, F)], ["the top level"], "1 op added in the top level"),
        ([module(OP), module(), module(OP)], ["the top level"], "1 op added in the top level"),
    ],
)
def test_what_the_last_dump_changed(dumps, changed, description):
    history, last = history_of(*dumps), len(dumps) - 1
    assert (history.changed(last), describe_dump(history, last)) == (changed, description)
    assert bool(history.notes(last)) == bool(list(history.comparisons(last)))
    panes = side_by_side(history, history.log.dumps[last].row).panes
    assert bool(history.notes(last)) == bool(panes and panes[0].text != panes[1].text)


@pytest.mark.parametrize(
    ("dumps", "errors", "culprit"),
    [
        ([F, F], [0, 0], None),
        ([F, with_ops(LOAD, LOAD), with_ops(LOAD)], [0, 2, 1], 1),
        ([with_ops(LOAD), with_ops(LOAD)], [1, 1], None),
        ([with_ops(LOAD), module(F), with_ops("\tfunc.call @g() : () -> ()\n")], [1, 0, 1], 2),
        (
            [F, with_ops(LOAD[:-1] + " ; expect: undefined-register\n"), with_ops(LOAD)],
            [0, 0, 1],
            2,
        ),
    ],
)
def test_errors_and_the_culprit(dumps, errors, culprit):
    history = history_of(*dumps)
    found = Verdict.of(blame_errors(history.model, history.located_errors)).culprit
    assert (history.errors, found and found.dump) == (errors, culprit)


def marked(panes):
    lines = ndiff(*(pane.text.splitlines() for pane in panes))
    return [" ".join(line.split()) for line in lines if line[0] in "+-"]


def test_side_by_side_only_real_changes_differ():
    summary, panes = side_by_side(analysed_history(EXAMPLE), 57)
    assert summary == "1 op changed in @distance"
    assert [pane.title[:6] for pane in panes] == ["dump 3", "dump 4"]
    assert marked(panes) == [
        "- %4 = arith.sub %1, %0 : (i32, i32) -> i32",
        "+ %4 = arith.sub %0, %1 : (i32, i32) -> i32",
    ]


@pytest.mark.parametrize("row", [49, 57], ids=["banner", "function"])
def test_each_line_of_a_pane_leads_to_its_op_in_the_log(row):
    shown, lines = side_by_side(analysed_history(EXAMPLE), row), EXAMPLE.split("\n")
    for pane in shown.panes:
        in_log = "".join(f"{lines[each]}\n" for each in pane.lines)
        assert re.findall(r"\w+\.[\w-]+|}", in_log) == re.findall(r"\w+\.[\w-]+|}", pane.text)
    assert [pane.lines[shown.first_change()] for pane in shown.panes] == [42, 54]


def test_the_lines_of_the_top_level_and_of_a_removed_function_lead_there_too():
    text = f'*** IR Dump After A ***\nbuiltin.module {{\ntoy.op "a"\n{F}}}\n'
    text += '*** IR Dump After B ***\nsaid\nbuiltin.module {\ntoy.op "b"\n}\n'
    lines = text.split("\n")
    for pane in side_by_side(analysed_history(text), lines.index("said") - 1).panes:
        assert [
            "" if each is None else lines[each] for each in pane.lines
        ] == pane.text.splitlines()


def test_the_top_level_is_shown_without_functions_and_chatter():
    history = history_of(f'toy.op "a"\n{F}said\n', f'{F}toy.op "b"\n')
    assert marked(side_by_side(history, 7).panes) == ['- toy.op "a"', '+ toy.op "b"']


@pytest.mark.parametrize(
    ("row", "summary"),
    [
        (0, "this line is above the first dump"),
        (5, "first dump of @distance"),
        (36, "no change in @distance"),
    ],
)
def test_with_no_change_there_is_only_a_summary(row, summary):
    assert side_by_side(analysed_history(EXAMPLE), row) == (summary, None)


@pytest.mark.parametrize(
    ("row", "is_forward", "found", "message"),
    [
        (5, True, 54, "1 op changed in @distance, in dump 4: After BlockLayout (layout)"),
        (54, True, None, "no later dump changes @distance"),
        (18, True, 28, "in dump 2"),
        (28, True, 64, "in dump 5"),
        (66, False, 28, "in dump 2"),
        (28, False, None, "no earlier dump changes @main"),
        (0, True, 25, "in dump 2"),
        (25, True, 49, "in dump 4"),
        (0, False, None, "no earlier dump changes anything"),
    ],
)
def test_going_to_a_dump_that_changed_the_function(row, is_forward, found, message):
    jump = changed_dump(analysed_history(EXAMPLE), row, is_forward)
    assert jump.row == found
    assert message in jump.message


def test_lenses():
    assert list(log_lenses.log_lenses(analysed_history(EXAMPLE))) == [
        (1, "first dump of @distance and @main"),
        (25, "1 op changed in @main"),
        (26, "1 op changed in @main"),
        (34, "no change"),
        (49, "1 op changed in @distance"),
        (50, "1 op changed in @distance"),
        (63, "1 op removed in @main; first dump with errors"),
        (64, "1 op removed in @main"),
    ]


def test_a_method_that_changed_has_its_own_lens():
    history = history_of(with_methods("a", "b"), with_methods("a", "c"))
    assert [lens.row for lens in log_lenses.log_lenses(history)] == [0, 9, 14]


def test_where_comparing_takes_long_a_lens_gets_its_title_when_asked():
    history = analysed_history(EXAMPLE)
    with mock.patch.object(log_lenses, "MOST_LINES_COMPARED", 0):
        rows = [row for row, title in log_lenses.log_lenses(history) if title is None]
    titles = {row: log_lenses.title_at(history, row) for row in rows}
    assert titles == dict(list(log_lenses.log_lenses(history))[1:]) | {35: "no change"}


def test_comparing_functions_loads_no_dump():
    history = analysed_history(log_of(varied(300), dumps=4))
    with mock.patch.object(LogAnalysis, "load", side_effect=AssertionError):
        assert [len(history.changed(dump)) for dump in range(4)] == [0, 1, 1, 1]
        assert history.errors == [0] * 4
