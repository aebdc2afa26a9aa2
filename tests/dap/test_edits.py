"""A run keeps to its own text, function and dump, whatever else the editor shows."""

import pytest

from mie_lsp.dap.line_map import LineMap
from tests.dap.test_session import Client
from tests.logs import support as logs

DUMP = """\
*** IR Dump After {} ***
func.func @f(%c: i1) -> i32 {{
\t%k = arith.constant {} : i32
\tscf.if %c {{
\t\t%k = arith.constant 9 : i32
\t\tscf.yield
\t}}
\tfunc.return %k : i32
}}
""".format
LOG = DUMP("A", 3) + DUMP("B", 5)
ABOVE = "; a note\n" * 9


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "a.mie.log").write_text(LOG)
    return path


@pytest.fixture
def client(path):
    """It is stopped at the second dump's `scf.if`."""
    with Client(path) as client:
        client.launch("1", line=11, stopOnEntry=True)
        client.go("configurationDone")
        assert client.go("next") == ("step", "@f:13")
        yield client


@pytest.fixture(params=["saved", "unsaved"])
def edit(request, client, path):
    if request.param == "saved":
        return lambda text: path.write_text(text, newline="\r\n")
    return lambda text: client.ask("mie/edited", path=client.path, text=text)


def hover(client, line, column, source=None):
    place = {"line": line, "column": column, "source": source or {"path": client.path}}
    reply = client.reply("evaluate", expression="%k", context="hover", **place)
    return reply["body"].get("result")


def test_breakpoints_may_come_with_the_text_that_they_count_in(client):
    edited = {"path": client.path, "text": ABOVE + LOG}
    source = {"path": client.path}
    client.ask("setBreakpoints", source=source, breakpoints=[{"line": 26}], edited=edited)
    assert client.go("continue") == ("breakpoint", "@f:26")


def test_stops_and_breakpoints_follow_lines_that_only_moved(client, edit):
    edit(ABOVE + LOG)
    assert [each["verified"] for each in client.breakpoints(17, 26)] == [False, True]
    assert client.go("continue") == ("breakpoint", "@f:26")
    assert client.frames[0]["source"] == {"name": "a.mie.log", "path": client.path}
    assert (hover(client, 12, 2), hover(client, 21, 2)) == (None, "5")


def test_an_edited_function_is_shown_as_it_runs(client, edit):
    edit(ABOVE + LOG.replace("constant 5", "constant 6"))
    (changed,) = client.breakpoints(21)
    assert changed["message"].startswith("this line has changed")
    assert client.go("next") == ("step", "@f:14")
    assert any("restart to run the new one" in str(each) for each in client.seen)
    source = client.frames[0]["source"]
    assert client.ask("source", sourceReference=source["sourceReference"])["content"] == LOG
    assert (hover(client, 21, 2), hover(client, 12, 2, source)) == (None, "5")
    client.ask("setBreakpoints", source=source, breakpoints=[{"line": 17}])
    assert client.go("continue") == ("breakpoint", "@f:17")


def test_a_restart_runs_the_new_text_of_the_same_dump(client, edit):
    for above, value in [(ABOVE, 6), (DUMP("First", 1) + ABOVE, 7)]:
        edit(above + LOG.replace("constant 5", f"constant {value}"))
        client.ask("restart")
        client.event("initialized")
        assert client.go("configurationDone") == ("entry", f"@f:{12 + above.count(chr(10))}")
    client.ask("continue", threadId=1)
    assert client.ending() == ["`@f(1)` in dump 3 returned\n", "7\n", 0]


def test_a_restart_takes_no_other_dump_for_one_that_is_gone(client, edit):
    edit(DUMP("A", 3) + DUMP("C", 5))
    assert client.reply("restart")["message"].startswith("cannot tell where `@f` is now")


def test_a_hover_shows_no_namesake_s_value(client, tmp_path):
    assert [hover(client, *at) for at in [(12, 2), (17, 14), (3, 2), (14, 3)]] == [
        "5",
        "5",
        None,
        None,
    ]
    assert hover(client, 12, 2, {"path": str(tmp_path / "b.mie")}) is None
    unplaced = client.ask("evaluate", expression="%k", context="hover")
    assert unplaced["result"] == "5 (of `@f` in dump 2)"


def test_lines_are_followed_between_several_edits():
    edits = LineMap("abcdef", "xabdeyf")
    assert [edits.new_row(row) for row in range(6)] == [1, 2, None, 3, 4, 6]
    assert [edits.old_row(row) for row in (0, 3, 5)] == [None, 3, None]
    assert (edits.is_intact(range(3, 5)), edits.is_intact(range(4, 6))) == (True, False)


def test_a_run_calls_what_the_program_after_its_dump_has(path):
    top, middle = logs.caller("f", "g"), logs.caller("g", "h")
    text = logs.log(logs.module(top, middle, logs.function("h", 1)), logs.function("h", 2), top)
    path.write_text(text)
    with Client(path) as client:
        client.launch("", line=text.count("\n"), stopOnEntry=True)
        client.go("configurationDone")
        client.go("stepIn")
        assert client.go("stepIn") == ("step", "@h:18", "@g:8", "@f:23")
