"""The archive of `make dist` works with no Python on `PATH`."""

import json
import shutil
import subprocess
from importlib import metadata
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.lsp.wire import Wire, at
from tests.projects import write
from tests.support import ROOT

PROGRAM = "func.func @f(%a: f32) -> f32 {\n\t%b = toy.op %a : f32\n\tfunc.return %b : f32\n}\n"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    (archive,) = (each for each in ROOT.glob("dist/mie-lsp-*") if each.suffix != ".vsix")
    folder = tmp_path_factory.mktemp("un packed é")
    shutil.unpack_archive(archive, folder)
    return folder / "mie-lsp"


@pytest.fixture
def call(bundle, tmp_path):
    def run(*words, **environment):
        command = [bundle / "mie-lsp", *words]
        done = subprocess.run(command, cwd=tmp_path, env={"PATH": "", **environment}, stdout=PIPE)
        return done.returncode, done.stdout.decode()

    return run


def test_the_bundle_has_every_command_and_the_files_for_editors(bundle, call):
    assert call("--help")[0] == 0
    paths = {name: Path(path) for name, path in json.loads(call("paths")[1]).items()}
    assert all(path.is_relative_to(bundle) for path in paths.values())
    assert paths["parser"].is_file() and (paths["queries"] / "highlights.scm").is_file()
    assert (bundle / "vim/ftplugin/mie.vim").is_file()


def test_the_bundle_serves(bundle):
    with Wire([bundle / "mie-lsp"]) as wire:
        assert [each["code"] for each in wire.open("untitled:a", PROGRAM)] == ["unknown-dialect"]
        assert "f32" in str(wire.request("textDocument/hover", at("untitled:a", 1, 2))["result"])


def test_the_bundle_starts_itself_as_python(call, tmp_path):
    write(tmp_path, {"a.mie": PROGRAM})
    status, draft = call("-P", "-m", "mie_lsp", "dialect", "infer", "a.mie")
    assert status == 0 and "[ops.op]" in draft
    assert "dialect.schema.json" in draft


def test_the_bundle_runs_lit_tests_with_its_own_filecheck(bundle, call):
    lit = ("-P", "-c", "import lit.main; lit.main.main()", "--skip-test-time-recording", "-v")
    status, output = call(*lit, ROOT / "examples/compiler/test", PATH=str(bundle))
    assert status == 0, output


@pytest.mark.parametrize("own", [{}, {"LD_LIBRARY_PATH": "/users/own"}])
def test_a_users_command_inherits_nothing_of_the_bundle(bundle, call, tmp_path, own):
    script = "#!/bin/sh\nexport -p > environment\n"
    write(tmp_path, {"a.mie": "", "cc": script, "mie.toml": '[compiler]\ncheck = "./cc {}"'})
    (tmp_path / "cc").chmod(0o755)
    assert call("check", "--compiler", "a.mie", **own)[0] == 0
    seen = (tmp_path / "environment").read_text()
    assert str(bundle) not in seen and "_PYI" not in seen
    assert seen.count("LD_LIBRARY_PATH") == seen.count("/users/own") == len(own)


def test_the_bundle_has_the_licence_of_each_library(bundle):
    licences = (bundle / "LICENSES.txt").read_text("utf-8").lower()
    owners = metadata.packages_distributions()
    libraries = [each.relative_to(bundle / "_internal") for each in bundle.rglob("*.so*")]
    packages = {each.parts[0] for each in libraries if not each.match("python3*/lib-dynload/*")}
    for package in packages:
        owner = "python" if package.startswith("libpython") else owners[package][0]
        assert f"\n{owner.lower()} " in f"\n{licences}".replace("_", "-")
