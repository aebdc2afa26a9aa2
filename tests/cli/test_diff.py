import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.diff.texts import GCD, MISCOMPILED
from tests.projects import write
from tests.support import ROOT, run

MANUAL = (ROOT / "docs" / "cli.md").read_text("utf-8")
RENUMBERED = MISCOMPILED.replace("%7 = arith.sub %2, %3", "%7 = arith.sub %3, %2")


def example(language, start):
    return re.search(rf"```{language}\n({re.escape(start)}.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {"before.mie": GCD, "after.mie": MISCOMPILED})


def test_the_examples_of_the_manual(folder):
    command, *output = example("text", "$ mie-lsp diff").splitlines(keepends=True)
    result = run(*command.split()[2:], cwd=folder)
    assert (result.returncode, result.stdout + result.stderr) == (1, "".join(output))
    result = run("diff", "--format=json", "before.mie", "-", cwd=folder, stdin=MISCOMPILED)
    assert json.loads(result.stdout) == json.loads(example("json", '{\n  "changes"'))


def test_the_same_exits_0_however_it_was_saved(folder):
    saved = "\ufeff" + RENUMBERED.replace("\n", "\r\n").rstrip()
    result = run("diff", "-", "before.mie", cwd=folder, stdin=saved)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "no change\n")


def test_a_copy_outside_the_project_is_read_with_its_dialects(tmp_path):
    original = ROOT / "examples" / "toy" / "layer.mie"
    write(tmp_path, {"copy.mie": run("print", "--generic", original).stdout})
    assert run("diff", tmp_path / "copy.mie", original).returncode == 0


def test_colour_can_be_asked_for_in_a_pipe(folder):
    result = run("diff", "--color=always", "before.mie", "after.mie", cwd=folder)
    assert "\x1b[31;7m%b\x1b[0m" in result.stdout


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("diff gone.mie after.mie", "gone.mie: No such file"),
        ("diff - -", "only one of the two files"),
        ("diff before.mie -", "<stdin>: regions nest more than"),
        ("print --canonical -", "<stdin>: regions nest more than"),
    ],
)
def test_what_cannot_be_read_whole_exits_2(folder, command, reason):
    result = run(*command.split(), cwd=folder, stdin="a.b {\n" * 300 + "}\n" * 300)
    assert (result.returncode, result.stdout) == (2, "")
    assert reason in result.stderr


@pytest.mark.tools
def test_git_diffs_through_the_canonical_text(folder):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }

    def changed_lines(script):
        output = subprocess.check_output(["sh", "-ec", script], cwd=folder, env=environment)
        return re.findall(r"^[+-](?![+-]).*", output.decode(), re.MULTILINE)

    shutil.copytree(ROOT / "examples" / "toy", folder, dirs_exist_ok=True)
    changed_lines(f"git init -q\n{example('sh', 'echo')}git add .")
    write(folder, {"layer.mie": run("print", "--generic", folder / "layer.mie").stdout})
    write(folder, {"before.mie": RENUMBERED})
    assert changed_lines("git diff") == []
    write(folder, {"before.mie": MISCOMPILED})
    assert changed_lines("git diff") == [
        "-\t%bb5.0 = arith.sub %bb1.arg1, %bb1.arg0 : (i32, i32) -> i32",
        "+\t%bb5.0 = arith.sub %bb1.arg0, %bb1.arg1 : (i32, i32) -> i32",
    ]
