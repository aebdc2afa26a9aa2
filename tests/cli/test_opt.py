import re
import shlex
import subprocess

import pytest

from tests.projects import write
from tests.support import COMMAND, ROOT, run

SOURCE = "%a = arith.constant 2 : i8 ; é\n%b = arith.addi %a, %a : i8\nptr.alloca i8\n"


def test_a_file_keeps_its_mark_and_line_endings(tmp_path):
    (tmp_path / "a.mie").write_bytes(("\ufeff" + SOURCE.replace("\n", "\r\n").rstrip()).encode())
    with (tmp_path / "out").open("wb") as out:
        subprocess.run([*COMMAND, "opt", "a.mie", "--passes=dce"], cwd=tmp_path, stdout=out)
    assert (tmp_path / "out").read_bytes() == "\ufeff; é\r\nptr.alloca i8".encode()


def test_a_projects_dialect_is_served(tmp_path):
    dialect = (ROOT / "examples" / "qc" / "qc.toml").read_text("utf-8")
    write(tmp_path, {"mie.toml": 'dialects = ["qc.toml"]', "qc.toml": dialect})
    source = "%x = ~qc.inf() : () -> f32\n"
    result = run("opt", "-", "--passes=fold", cwd=tmp_path, stdin=source)
    assert result.stdout == "%x = ~arith.constant() {value = inf : f32} : () -> f32\n"


def test_the_list_describes_each_pass():
    rows = [line.split(maxsplit=2) for line in run("opt", "--list").stdout.splitlines()]
    assert {name: kind for name, kind, _ in rows} == {
        **dict.fromkeys(["fold", "cse", "dce", "simplify-cfg"], "transform"),
        **dict.fromkeys(["verify", "op-stats"], "analysis"),
    }


def test_reports_and_dumps_go_to_standard_error():
    result = run("opt", "-", "--passes=op-stats,dce", "--print-after-all", stdin=SOURCE.rstrip())
    counts = "; arith.addi      1\n; arith.constant  1\n; ptr.alloca      1\n; total           3\n"
    assert re.split(r"// -----// IR Dump (.*) //----- //\n", result.stderr) == [
        *["", "Before op-stats", SOURCE + counts],
        *["After op-stats", SOURCE, "After dce", "; é\nptr.alloca i8\n"],
    ]
    assert result.stdout == "; é\nptr.alloca i8"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("- --passes=dce", 1, "<stdin>:1:9: error: `%x` is not defined"),
        ("- --passes=fold,dse", 2, "column 6: there is no pass `dse`; did you mean"),
        ("gone.mie --passes=dce", 2, "gone.mie: No such file"),
        ("--passes=dce", 2, "name a FILE"),
    ],
)
def test_a_refusal_prints_no_text(arguments, status, message):
    result = run("opt", *arguments.split(), stdin="toy.use %x\n")
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr


def test_the_example_in_the_manual():
    page = (ROOT / "docs" / "cli.md").read_text("utf-8").partition("\n## opt\n")[2]
    source, command, result = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:3]
    assert run(*shlex.split(command.replace("f.mie", "-"))[1:], stdin=source).stdout == result
