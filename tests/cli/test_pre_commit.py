"""The `mie-check` hook, called as pre-commit calls it: with the staged files that match."""

import json
import re

import pytest

from tests.projects import NAMES_TOY, TOY, USES_TOY, write
from tests.support import ROOT, run

HOOK = (ROOT / ".pre-commit-hooks.yaml").read_text("utf-8").split("\n\n")[0]
PROJECTS = {
    "pyproject.toml": "",
    "a/mie.toml": NAMES_TOY + 'exclude = ["build"]',
    "a/dialects/toy.toml": TOY,
    "a/one.mie": USES_TOY,
    "a/build/excluded.mie": USES_TOY,
    "b/mie.toml": 'dialects = ["../a/dialects/toy.toml"]',
    "b/two.mie": USES_TOY,
    "unrelated/mie.toml": "broken",
    "unrelated/three.mie": "broken",
}


def commit(folder, staged):
    fields = dict(re.findall(r"^  (\w+): (.*)", HOOK, re.MULTILINE))
    names = [name for name in staged if re.search(fields["files"], name)]
    write(folder, PROJECTS | staged)
    result = run(*fields["entry"].split()[1:], "--format=json", *names, cwd=folder)
    return result.returncode, json.loads(result.stdout)


def test_a_changed_dialect_checks_the_ir_of_each_project_that_loads_it(tmp_path):
    status, report = commit(tmp_path, {"a/dialects/toy.toml": TOY.replace("f32", "i32")})
    assert (status, report["failures"]) == (1, [])
    assert {each["file"] for each in report["diagnostics"]} == {"a/one.mie", "b/two.mie"}


def test_an_invalid_dialect_fails(tmp_path):
    status, report = commit(tmp_path, {"a/dialects/new.toml": "name = new"})
    assert (status, [each["file"] for each in report["failures"]]) == (2, ["a/dialects/new.toml"])


def test_invalid_settings_fail_where_there_is_no_ir(tmp_path):
    assert commit(tmp_path, {"c/mie.toml": "zzz = 1"})[0] == 2


@pytest.mark.parametrize(
    ("staged", "checked"),
    [
        (["pyproject.toml"], 0),
        (["a/one.mie"], 1),
        (["b/mie.toml"], 1),
        (["a/one.mie", "a/mie.toml", "b/two.mie", "pyproject.toml"], 2),
    ],
)
def test_only_what_the_commit_can_break_is_checked(tmp_path, staged, checked):
    status, report = commit(tmp_path, {name: PROJECTS[name] for name in staged})
    assert (status, report["files"]) == (0, checked)
