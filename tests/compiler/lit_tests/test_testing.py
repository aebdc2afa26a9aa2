import psutil
import pytest

from mie_lsp.compiler.lit_tests import testing
from mie_lsp.compiler.lit_tests.testing import find_tests, run_test
from mie_lsp.workspace.compiler_settings import CompilerSettings
from mie_lsp.workspace.project import Project
from tests.compiler.lit_tests.support import LIT_CONFIG
from tests.projects import write

CHECKS = "; CHECK-LABEL: {{^}}toy.a\n; CHECK-NEXT: toy.c\ntoy.a\ntoy.b\n"


def result_of(folder, test, name="a.mie", config=LIT_CONFIG, **settings):
    write(folder, {"lit.cfg": config, name: test})
    return run_test(folder / name, Project(compiler=CompilerSettings(**settings)))


def test_a_test_has_a_run_line_and_a_suite(tmp_path):
    test = "\ufeff; why\r\n; RUN: true\r\n"
    files = {"a.mie": test, "s/lit.cfg": "raise", "s/d/b.mie": test, "s/c.mie": 'x.y "; RUN: no"'}
    write(tmp_path, files | {"s/bad.mie": b"\xff"})
    assert list(find_tests(tmp_path)) == [(tmp_path / "s/d/b.mie", 1)]


@pytest.mark.tools
@pytest.mark.parametrize(
    ("test", "row", "message"),
    [
        ("; RUN: cat %s | filecheck %s\n" + CHECKS, 2, 'Couldn\'t match "toy.c"'),
        ("; RUN: cat %s | FileCheck-19 %s\n" + CHECKS, 2, "CHECK-NEXT: expected string not found"),
        ("; RUN: true\n; RUN: missing %s\n", 1, "'missing': command not found"),
        ("; RUN: echo %s:9: error: x\n\n; RUN: false\n", 2, "error: command failed"),
        ("; XFAIL: *\n; RUN: true\n", 1, "the test passes, though"),
    ],
)
def test_a_failure_is_at_its_line(tmp_path, test, row, message):
    status, [failure], _ = result_of(tmp_path, test)
    assert (status, failure.row) == ("failed", row)
    assert failure.message.startswith(message)


@pytest.mark.tools
def test_a_test_may_be_skipped_and_a_suite_broken(tmp_path):
    assert result_of(tmp_path, "; REQUIRES: moon\n; RUN: false\n").status == "skipped"
    [failure] = result_of(tmp_path, "; RUN: true\n", config="1 / 0").failures
    assert "ZeroDivisionError" in failure.message


def test_lit_gets_no_name_that_it_would_run(tmp_path):
    [failure] = result_of(tmp_path, "; RUN: true %s\n", "a;touch b.mie").failures
    assert "`;` in this path" in failure.message
    assert not (tmp_path / "b.mie").exists()


@pytest.mark.tools
def test_a_test_that_hangs_or_floods_is_stopped(tmp_path, monkeypatch):
    [failure] = result_of(tmp_path, "; RUN: sleep 600\n", timeout=0.5).failures
    assert failure.message.startswith("the test was stopped after 0.5 s")

    monkeypatch.setattr(testing, "MOST_MEMORY", 200_000_000)
    [failure] = result_of(tmp_path, f"; RUN: yes {tmp_path} | filecheck %s\n", timeout=100).failures
    assert "floods" in failure.message
    assert not any(
        str(tmp_path) in (x.info["cmdline"] or ()) for x in psutil.process_iter(["cmdline"])
    )
