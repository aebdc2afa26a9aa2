from tests.projects import write
from tests.support import ROOT, run

TEST = "; RUN: cat %s | FileCheck %s\nfunc.func @f() {\n\tfunc.return\n}"


def test_it_writes_a_file_as_it_was_saved_and_check_only_tells(tmp_path):
    path, old = tmp_path / "a.mie", ("\ufeff" + TEST.replace("\n", "\r\n")).encode()
    path.write_bytes(old)
    result = run("update-checks", "--check", "a.mie", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "would update a.mie\n")
    assert path.read_bytes() == old

    assert run("update-checks", "a.mie", cwd=tmp_path).returncode == 0
    piped = run("update-checks", "-", stdin=TEST, cwd=tmp_path).stdout
    assert "CHECK-LABEL" in piped
    assert path.read_bytes() == ("\ufeff" + piped.replace("\n", "\r\n")).encode()


def test_a_failed_run_spares_its_file_and_stops_no_other(tmp_path):
    failing = "; RUN: false | FileCheck %s --check-prefix=B\n" + TEST
    write(tmp_path, {"a.mie": failing, "b.mie": TEST, "no-test.mie": "", "named.mie": ""})
    result = run("update-checks", "named.mie", ".", cwd=tmp_path)
    assert result.returncode == 2
    assert result.stderr.splitlines() == [
        "mie-lsp: named.mie: expected a line such as `; RUN: COMMAND %s | FileCheck %s`",
        "mie-lsp: a.mie: line 1: `false` failed with exit code 1",
    ]
    assert (tmp_path / "a.mie").read_text("utf-8") == failing
    assert "CHECK-LABEL" in (tmp_path / "b.mie").read_text("utf-8")


def test_the_examples_are_up_to_date():
    result = run("update-checks", "--check", "lit/fold.mie", "compiler", cwd=ROOT / "examples")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
