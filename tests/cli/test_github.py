"""In a job's log, only our own annotations are commands to GitHub's runner."""

import json
import re

import pytest

from tests.projects import NAMES_TOY, write
from tests.support import run

BAD = "arith.constant 256 : i8\n"
FILES = {
    "##[error].mie": ' arith.constant "##[error]x" : i8 ; ###[group]\n',
    "mie.toml": NAMES_TOY,
    "dialects/toy.toml": 'name = "toy"\nsummary = "::error::x ##[error]x"\n',
}


@pytest.mark.parametrize(
    "command",
    [
        *(f"check --format={each} . ##[error]gone" for each in ("full", "json", "github")),
        "fmt --check .",
        "dialect list",
        "explain toy",
    ],
)
def test_a_report_echoes_no_command(tmp_path, command):
    result = run(*command.split(), cwd=write(tmp_path, FILES))
    output = result.stdout + result.stderr
    assert "error]" in output
    assert not re.search(r"##\[|^\s*::error::", output, re.MULTILINE)


def test_json_still_holds_the_exact_text(tmp_path):
    result = run("check", "--format=json", ".", cwd=write(tmp_path, FILES))
    assert json.loads(result.stdout)["diagnostics"][0]["file"] == "##[error].mie"


def test_a_diff_stays_exact_and_the_runner_is_told_to_ignore_it(tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    plain = run("fmt", "--diff", ".", cwd=write(tmp_path, FILES)).stdout
    assert plain.startswith("--- ##[error].mie\n")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    guarded = run("fmt", "--diff", ".", cwd=tmp_path).stdout
    assert re.fullmatch(rf"::stop-commands::(\w+)\n{re.escape(plain)}::\1::\n", guarded)


def test_ten_annotations_get_a_count():
    result = run("check", "--format=github", "-", stdin=BAD * 10 + "gpu.barrier")
    assert result.stderr == "checked 1 file: 10 errors, 1 warning\n"


def test_the_log_has_the_places_of_the_annotations_that_the_runner_drops(tmp_path):
    write(tmp_path, {"a.mie": BAD * 6, "b.mie": BAD * 6})
    result = run("check", "--format=github", ".", cwd=tmp_path)
    *dropped, summary, note = result.stderr.splitlines()
    assert len(result.stdout.splitlines()) == 12
    assert [line.split()[0] for line in dropped] == ["b.mie:5:16:", "b.mie:6:16:"]
    assert (summary, "only 10" in note) == ("checked 2 files: 12 errors", True)
