import json
import re
import shlex

import pytest

from mie_lsp.semantics.stops import INTEGER_BITS, Limits
from tests.projects import write
from tests.semantics.support import function
from tests.support import ROOT, run

DOCS = {
    name: (ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in ("cli", "finding-a-bug")
}
DIVIDE = function("%a: i32, %b: i32", "i32", "%r = arith.div %a, %b : (i32, i32) -> i32")


def test_results_are_printed_one_to_a_line_with_the_project_s_dialects():
    result = run("run", ROOT / "examples/qc/intrinsics.mie", "@classes", "-inf")
    assert (result.returncode, result.stdout) == (0, "1.0\n0.0\n1.0\n1.0\n1.0\n")


def test_the_trace_goes_to_standard_error():
    result = run("run", "-", "@f", "--trace", "-0x10", "-3", stdin="\ufeff" + DIVIDE)
    assert result.stdout == "5\n"
    assert result.stderr.splitlines() == [
        "    2 | %r = arith.div %a, %b : (i32, i32) -> i32  ; %a = -16, %b = -3 -> %r = 5",
        "    3 | func.return %r : i32  ; %r = 5",
    ]


def test_a_stop_exits_1():
    result = run("run", "-", "@f", "1", "0", stdin=DIVIDE)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("<stdin>:2:7: error: in `@f`: division by zero (%a = 1, %b")


def test_effects_go_to_standard_error_and_a_stop_points_to_them():
    source = "ivy.init-text {\n%n = arith.constant 6 : i32\nx.show %n\nfunc.return\n}\n"
    stopped, listed = (
        run("run", "-", "@", "--line", "3", *flags, stdin=source) for flags in ([], ["--effects"])
    )
    assert (stopped.returncode, "with `--effects`" in stopped.stderr) == (1, True)
    assert (listed.returncode, listed.stderr) == (0, "    3 | x.show %n  ; %n = 6\n")


def test_only_changed_memrefs_are_shown():
    type_ = "memref<2*i8>"
    line = f"memref.store %r, %b[%i] : {type_}"
    source = function(f"%a: {type_}, %b: {type_}, %i: index, %r: i8", "i8", line)
    result = run("run", "-", "@f", "[1,2]", "[3,4]", "1", "9", stdin=source)
    assert (result.stdout, result.stderr) == ("9\n", "%b = [3,9]\n")


def test_a_wrong_name_exits_2():
    result = run("run", ROOT / "examples/gcd.mie", "@gdc")
    assert result.returncode == 2
    assert "did you mean `@gcd`?" in result.stderr


def test_diff_prints_commands_that_show_a_difference(tmp_path):
    write(tmp_path, {"a b.mie": DIVIDE, "c.mie": DIVIDE.replace("%a, %b :", "%b, %a :")})
    result = run("diff", "a b.mie", "c.mie", "--run", cwd=tmp_path)
    *_, first, before, second, after = result.stdout.splitlines()
    assert (result.returncode, before != after) == (1, True)
    for command, outcome in ((first, before), (second, after)):
        shown = run(*shlex.split(command)[1:], cwd=tmp_path)
        assert outcome.strip().removeprefix("stops: ") in shown.stdout + shown.stderr


def test_the_command_for_a_file_outside_the_project_has_its_dialects(tmp_path):
    absolute, project = function("%a: f32", "f32", "%r = qc.fabs %a : f32"), ROOT / "examples/qc"
    write(tmp_path, {"a b.mie": absolute})
    changed = absolute.replace("fabs", "exp")
    result = run("diff", tmp_path / "a b.mie", "-", "--run", stdin=changed, cwd=project)
    *_, command, outcome, _, _ = result.stdout.splitlines()
    _, *words, redirection, path = shlex.split(command)
    assert (redirection, path) == ("<", str(tmp_path / "a b.mie"))
    assert run(*words, stdin=absolute, cwd=project).stdout == f"{outcome.strip()}\n"


def test_diff_never_says_equivalent(tmp_path):
    add = DIVIDE.replace("div", "add")
    write(tmp_path, {"a.mie": add, "b.mie": add.replace("%a, %b :", "%b, %a :")})
    result = run("diff", "--run", "a.mie", "b.mie", cwd=tmp_path)
    assert result.stdout.endswith("@f: no difference found in 200 runs\n")


def test_passes_names_the_dump_that_changes_the_result():
    log = ROOT / "examples/distance.mie.log"
    result = run("passes", log, "--format=json", "--run", "@distance", "-0x4", "5")
    report = json.loads(result.stdout)
    assert (result.returncode, report["culprit"]) == (1, 4)
    assert [each["result"]["results"] for each in report["dumps"]] == [["9"]] * 3 + [["-9"]] * 2


@pytest.mark.parametrize(
    ("command", "shown"), re.findall(r"\$ mie-lsp (run [^\n]*)\n(.*?)```", DOCS["cli"], re.DOTALL)
)
def test_the_manual_shows_what_run_prints(command, shown):
    result = run(*shlex.split(command), cwd=ROOT)
    assert result.stderr + result.stdout == shown


def test_the_manual_has_the_limits():
    assert [each for each in (*Limits(), INTEGER_BITS) if f"{each:,}" not in DOCS["cli"]] == []
