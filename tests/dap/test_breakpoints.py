"""Breakpoints do what they say, or say why not."""

import pytest

from tests.dap.test_session import GRID, SOURCE, Client


@pytest.fixture
def client(tmp_path):
    (path := tmp_path / "a.mie").write_text(SOURCE)
    with Client(path) as client:
        yield client


def said(client):
    return [each["body"]["output"] for each in client.seen if each.get("event") == "output"]


@pytest.mark.parametrize(
    ("wanted", "reason"),
    [
        ({"line": 18}, "the run of `@f` never comes here"),
        ({"line": 4}, "the function has no op from this line on"),
        ({"line": 10, "condition": "%j == 1"}, "`%j` has no value on line 10"),
        ({"line": 10, "condition": "%i = 1"}, "expected a register or a number"),
        ({"line": 10, "hitCondition": "% 0"}, "expected a count of hits"),
        ({"line": 10, "logMessage": "{%j}"}, "`%j` has no value on line 10"),
    ],
)
def test_a_run_whose_only_breakpoint_is_off_says_so_and_waits(client, wanted, reason):
    client.launch(GRID, "3", "10")
    (answer,) = client.breakpoints(wanted)
    assert not answer["verified"]
    assert answer["message"].startswith(reason)
    assert client.go("configurationDone") == ("entry", "@f:6")
    assert said(client)[0].startswith(f"the breakpoint on line {wanted['line']} is off: {reason}")


def test_one_that_came_before_the_launch_is_judged_again(client):
    (answer,) = client.breakpoints(18)
    client.launch(GRID, "3", "10")
    changed = client.event("breakpoint")["breakpoint"]
    assert (answer["verified"], changed["verified"], changed["id"]) == (True, False, answer["id"])


def test_logpoints_write_and_go_on(client):
    client.launch(GRID, "2", "10")
    client.breakpoints(
        {"line": 6, "logMessage": "start"},
        {"line": 11, "logMessage": "{%v} at {%i}, {%m[%n, 0]}", "condition": "%i > 0"},
    )
    client.ask("configurationDone")
    assert client.ending()[:2] == [
        "start\n",
        "20 at 1, <an index is not that of one of 2 elements>\n",
    ]


@pytest.mark.parametrize(
    ("hits", "rounds"), [("2", "1"), (">= 2", "1 2"), ("<3", "0 1"), ("% 3", "2"), ("> 0", "0 1 2")]
)
def test_hit_counts(client, hits, rounds):
    client.launch(GRID, "3", "10")
    client.breakpoints({"line": 10, "hitCondition": hits, "logMessage": "{%i}"})
    client.ask("configurationDone")
    assert client.ending()[0].split() == rounds.split()


def test_hits_last_while_other_breakpoints_come_and_go(client):
    third = {"line": 10, "hitCondition": "3"}
    client.launch(GRID, "3", "10")
    client.breakpoints(third, 12)
    client.go("configurationDone")
    client.breakpoints(third)
    assert client.go("continue") == ("breakpoint", "@f:10")
    assert client.registers()["%i"]["value"] == "2"


def test_those_of_other_languages_are_left_alone(client, tmp_path):
    client.launch(GRID, "1", "10")
    for name, is_verified in [("main.c", True), ("b.mie", False)]:
        source = {"path": str(tmp_path / name)}
        answer = client.ask("setBreakpoints", source=source, breakpoints=[{"line": 99}])
        assert [(e["verified"], e["line"]) for e in answer["breakpoints"]] == [(is_verified, 99)]
    client.ask("configurationDone")
    assert client.ending()[-2:] == ["10\n", 0]
