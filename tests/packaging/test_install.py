"""Each way of installing gives a server that works away from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT


def call(*command, cwd, stdin=None):
    return subprocess.run(
        [*map(str, command)], cwd=cwd, input=stdin, capture_output=True, text=True
    )


def source(kind):
    if kind == "git":
        return f"git+{ROOT.as_uri()}"
    built = list(ROOT.glob("dist/*.whl" if kind == "wheel" else "dist/mie_lsp-*.tar.gz"))
    assert built, "run `make dist`, which builds the sdist and the wheel"
    return built[0]


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_it_installs_and_runs(kind, tmp_path):
    call(sys.executable, "-m", "venv", "venv", cwd=tmp_path).check_returncode()
    programs = tmp_path / "venv" / "bin"
    installed = call(programs / "pip", "install", source(kind), cwd=tmp_path)
    assert installed.returncode == 0, installed.stdout + installed.stderr

    command = programs / "mie-lsp"
    checked = call(command, "check", "-", cwd=tmp_path, stdin="arith.constant 300 : i8")
    assert (checked.returncode, "[bad-literal]" in checked.stdout) == (1, True)

    # It imports every command, and so each library that one of them needs.
    assert call(command, "--help", cwd=tmp_path).returncode == 0

    request = '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
    served = call(command, cwd=tmp_path, stdin=f"Content-Length: {len(request)}\r\n\r\n{request}")
    assert '"hoverProvider"' in served.stdout

    queries = Path(call(command, "paths", "queries", cwd=tmp_path).stdout.strip())
    assert queries.is_relative_to(tmp_path)
    assert (queries / "highlights.scm").is_file()

    where = "import mie_lsp.analysis.resolver as module; print(module.__file__)"
    assert call(programs / "python", "-c", where, cwd=tmp_path).stdout.strip().endswith(".so")
