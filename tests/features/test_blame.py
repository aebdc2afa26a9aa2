from mie_lsp.features.blame import blame_view
from mie_lsp.logs.search import find_fault
from tests.logs.support import analysed_history, caller, function, log, module

F, G = function("f"), function("g")


def shown(*dumps):
    """The kinds and texts of the report, and the line that the diff opens on."""
    history = analysed_history(log(*dumps))
    lines, changes, focus = blame_view(history, find_fault(history))
    line = changes.panes[1].text.split("\n")[focus].strip() if changes else None
    return [each.kind for each in lines], [each.text for each in lines], line


def test_the_diff_is_of_what_the_witness_runs():
    tidied = G.replace("\tfunc.return", "\t%dead = arith.constant 0 : i32\n\tfunc.return")
    kinds, texts, line = shown(G + F, tidied + function("f", 2))
    assert kinds == ["culprit", "note", "run", "run"]
    assert texts[0] == "culprit: dump 2: After P2"
    assert texts[2:] == ["before, in dump 1: @f() gives 1", "after, in dump 2: @f() gives 2"]
    assert line == "%c = arith.constant 2 : i32"


def test_a_pass_that_adds_an_error_opens_on_it():
    kinds, texts, line = shown(F, function("f", 2).replace("return %c", "return %gone"))
    assert kinds[:2] == ["culprit", "error"]
    assert "undefined-register on line 9" in texts[1]
    assert line == "func.return %gone : i32"


def test_a_removed_callee_shows_as_the_change():
    kinds, _, line = shown(module(caller("f", "g"), G), module(caller("f", "g")))
    assert (kinds[:2], line) == (["culprit", "error"], "")


def test_suspects_are_called_so_and_gaps_are_said():
    kinds, texts, line = shown(F, F[:-9] + "\n", function("f", 2))
    assert "culprit" not in kinds and texts[0].startswith("no culprit")
    assert [each[:15] for each in texts if "suspect" in each] == [
        "suspect: dump 2",
        "suspect: dump 3",
    ]
    assert any(each.startswith("not run: dump 2: it is cut short") for each in texts)
    assert line == "%c = arith.constant 2 : i32"


def test_a_sound_log_has_no_diff():
    kinds, texts, line = shown(F, function("f", register="%renamed"))
    assert (kinds, line) == (["note"], None)
    assert texts[0].startswith("no culprit")
