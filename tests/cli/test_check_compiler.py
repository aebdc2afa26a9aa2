import json

import pytest

from tests.projects import write
from tests.support import ROOT, run

EXAMPLE = ROOT / "examples" / "compiler"


def test_the_example_meets_its_marks():
    result = run("check", "--compiler", "--verify", EXAMPLE / "mistakes.mie")
    assert result.returncode == 0, result.stdout


def test_standard_input_goes_to_the_compiler():
    source = (EXAMPLE / "mistakes.mie").read_text().replace("; expect: compiler", "")
    result = run("check", "--compiler", "--format=json", "-", cwd=EXAMPLE, stdin=source)
    found = [
        (x["line"], x["code"], x["severity"]) for x in json.loads(result.stdout)["diagnostics"]
    ]
    assert (result.returncode, found) == (1, [(3, "compiler", "error"), (9, "compiler", "warning")])


@pytest.mark.parametrize("arguments", [["check", "--verify"], ["fmt"], ["check", "--compiler"]])
def test_it_runs_only_when_asked(tmp_path, arguments):
    write(tmp_path, {"mie.toml": "compiler.check = 'touch ran'", "a.mie": "ptr.alloca i32\n"})
    assert run(*arguments, "a.mie", cwd=tmp_path).returncode == 0
    assert (tmp_path / "ran").exists() == ("--compiler" in arguments)
