"""What users stored with the first release still opens whole, and checks as it did.

Never edit the project in `tests/fixtures/v1` to make these pass. Its two `.txt` files hold what
that release printed, without the wording.
"""

import json

from tests.support import ROOT, run

V1 = ROOT / "tests" / "fixtures" / "v1"


def recorded(name):
    return (V1 / name).read_text("utf-8").splitlines()


def test_the_files_get_the_diagnostics_that_they_got():
    report = json.loads(run("check", "--hints", "--format=json", ".", cwd=V1).stdout)
    assert (report["files"], report["failures"]) == (12, [])
    line = "{file}:{line}:{column}: {severity}: [{code}]"
    assert [line.format(**each) for each in report["diagnostics"]] == recorded("diagnostics.txt")


def test_the_dialects_have_all_their_ops_and_types():
    result = run("dialect", "list", cwd=V1)
    rows = [" ".join(row.split()[:6]) for row in result.stdout.splitlines() if ".toml" in row]
    assert (result.returncode, rows) == (0, recorded("dialects.txt"))


def test_the_indentation_applies():
    result = run("fmt", "-", cwd=V1, stdin="builtin.module {\nqc.op\n}\n")
    assert (result.returncode, result.stdout) == (0, "builtin.module {\n  qc.op\n}\n")
