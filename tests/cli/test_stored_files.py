"""What users stored with each release still opens whole, and checks as it did.

Never edit a project in `tests/fixtures` to make these pass. Its two `.txt` files hold what its
release printed, without the wording.
"""

import json

import pytest

from tests.support import ROOT, run

V1 = ROOT / "tests" / "fixtures" / "v1"
V2 = ROOT / "tests" / "fixtures" / "v2"


def recorded(path):
    return path.read_text("utf-8").splitlines()


@pytest.mark.parametrize(("project", "files"), [(V1, 12), (V2, 9)], ids=["v1", "v2"])
def test_the_files_get_the_diagnostics_that_they_got(project, files):
    logs = sorted(path.name for path in project.glob("*.log"))
    report = json.loads(run("check", "--hints", "--format=json", ".", *logs, cwd=project).stdout)
    assert (report["files"], report["failures"]) == (files, [])
    line = "{file}:{line}:{column}: {severity}: [{code}]"
    found = [line.format(**each) for each in report["diagnostics"]]
    assert found == recorded(project / "diagnostics.txt")


@pytest.mark.parametrize("project", [V1, V2], ids=["v1", "v2"])
def test_the_dialects_have_all_their_ops_and_types(project):
    result = run("dialect", "list", cwd=project)
    rows = [" ".join(row.split()[:6]) for row in result.stdout.splitlines() if ".toml" in row]
    assert (result.returncode, rows) == (0, recorded(project / "dialects.txt"))


def test_the_indentation_applies():
    result = run("fmt", "-", cwd=V1, stdin="builtin.module {\nqc.op\n}\n")
    assert (result.returncode, result.stdout) == (0, "builtin.module {\n  qc.op\n}\n")


def test_the_rules_for_running_apply():
    result = run("run", "wave.mie", "@twice", "4", cwd=V2)
    assert (result.returncode, result.stdout) == (0, "8\n")
