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


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """What is committed, as a repository, as an sdist and as a wheel."""
    folder = tmp_path_factory.mktemp("sources")
    call("git", "clone", "--quiet", ROOT, "clone", cwd=folder).check_returncode()
    built = call(sys.executable, "-m", "build", "--outdir", "dist", "clone", cwd=folder)
    assert built.returncode == 0, built.stdout + built.stderr
    return {
        "git": f"git+{(folder / 'clone').as_uri()}",
        "sdist": next(folder.glob("dist/*.tar.gz")),
        "wheel": next(folder.glob("dist/*.whl")),
    }


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_it_installs_and_runs(kind, sources, tmp_path):
    call(sys.executable, "-m", "venv", "venv", cwd=tmp_path).check_returncode()
    programs = tmp_path / "venv" / "bin"
    installed = call(programs / "pip", "install", sources[kind], cwd=tmp_path)
    assert installed.returncode == 0, installed.stdout + installed.stderr

    command = programs / "mie-lsp"
    checked = call(command, "check", "-", cwd=tmp_path, stdin="arith.constant 300 : i8")
    assert (checked.returncode, "[bad-literal]" in checked.stdout) == (1, True)

    request = '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
    served = call(command, cwd=tmp_path, stdin=f"Content-Length: {len(request)}\r\n\r\n{request}")
    assert '"hoverProvider"' in served.stdout

    queries = Path(call(command, "paths", "queries", cwd=tmp_path).stdout.strip())
    assert queries.is_relative_to(tmp_path)
    assert (queries / "highlights.scm").is_file()

    where = "import mie_lsp.analysis.resolver as module; print(module.__file__)"
    assert call(programs / "python", "-c", where, cwd=tmp_path).stdout.strip().endswith(".so")
