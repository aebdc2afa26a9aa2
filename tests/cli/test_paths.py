import ctypes
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import mie_lsp

QUERIES = Path(__file__).resolve().parents[2] / "grammar" / "queries"


def paths(*arguments, **options):
    command = [sys.executable, "-c", "from mie_lsp.cli.main import main; raise SystemExit(main())"]
    return subprocess.run(
        [*command, "paths", *arguments], capture_output=True, encoding="utf-8", **options
    )


def copy_of_package(folder):
    """Lays the package out as a wheel does, but for its queries, and returns how to run it."""
    source = Path(mie_lsp.__file__).parent
    shutil.copytree(source, folder / "mie_lsp", ignore=shutil.ignore_patterns("queries"))
    return {"env": os.environ | {"PYTHONPATH": str(folder)}}


def contents(folder):
    return {query.name: query.read_bytes() for query in folder.glob("*.scm")}


def test_prints_a_loadable_parser_and_the_grammars_queries():
    found = json.loads(paths().stdout)
    assert list(found) == ["parser", "queries"]
    assert ctypes.CDLL(found["parser"]).tree_sitter_mie() != 0
    assert contents(Path(found["queries"])) == contents(QUERIES)


def test_prints_one_path_bare():
    for name, path in json.loads(paths().stdout).items():
        assert paths(name).stdout == f"{path}\n"


def test_finds_the_queries_of_a_wheel(tmp_path):
    site = tmp_path / "sité packages"
    options = copy_of_package(site)
    shutil.copytree(QUERIES, site / "mie_lsp" / "queries")
    assert paths("queries", **options).stdout == f"{site / 'mie_lsp' / 'queries'}\n"
    document = paths(**options).stdout
    assert document.isascii()
    assert json.loads(document)["queries"] == str(site / "mie_lsp" / "queries")


def test_says_when_the_queries_are_missing(tmp_path):
    result = paths(**copy_of_package(tmp_path / "site"))
    assert (result.returncode, result.stdout) == (2, "")
    assert "cannot find the queries" in result.stderr


def test_rejects_another_name():
    result = paths("grammar")
    assert result.returncode == 2
    assert "parser" in result.stderr
