import json
import re
import shlex
import subprocess

import pytest

from tests.support import COMMAND, ROOT, run

EXAMPLE = ROOT / "examples" / "distance.mie.log"
TEXT = EXAMPLE.read_text("utf-8")
PAGE = (ROOT / "docs" / "finding-a-bug.md").read_text("utf-8")
SESSIONS = re.findall(r"```console\n\$ mie-lsp ([^\n]*)\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[each for each, _ in SESSIONS])
def test_the_manual_shows_what_a_command_prints(command, shown):
    words = [*COMMAND, *shlex.split(command)]
    printed = subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert printed.stdout.decode() == shown


def test_json_of_a_log_as_windows_saves_it():
    result = run("passes", "--format=json", "-", stdin="\ufeff" + TEXT.replace("\n", "\r\n"))
    found = json.loads(result.stdout)
    assert (result.returncode, found["culprit"]) == (1, 5)
    assert found["dumps"][1] == json.loads(re.search(r'{"dumps".*', PAGE)[0])["dumps"][0]
    assert [each["changed"] for each in found["dumps"][::3]] == [[], ["@distance"]]


def test_a_log_with_no_errors_exits_0():
    result = run("passes", "-", stdin=TEXT[: TEXT.index("// -----// IR Dump After DCE")])
    assert (result.returncode, result.stderr) == (0, "")


def test_the_changes_of_a_dump_in_json_have_the_lines_of_the_log():
    [change] = json.loads(run("passes", EXAMPLE, "--diff=4", "--format=json").stdout)["changes"]
    assert (change["symbol"], change["before"], change["after"]) == (
        "@distance",
        {"line": 43},
        {"line": 55},
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([EXAMPLE, "--diff=6"], "the log has 5 dumps"),
        ([ROOT / "examples" / "gcd.mie"], "no line is a banner"),
        (["gone.mie.log"], "No such file"),
    ],
)
def test_a_fault_is_named(arguments, cause):
    result = run("passes", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
