"""No command spoils a file: not with wrong settings, not during a save, not when it is ended."""

import os
import signal
import subprocess
import sys

import pytest

from tests.projects import NAMES_TOY, TOY, write
from tests.support import run

OLD = "builtin.module {\n  ptr.alloca #ivy.id\n}\n"
MISTAKES = {
    "settings": {"mie.toml": 'exclude = ["build"]\n[diagnostics]\nlegacy-syntax = off\n'},
    "dialect": {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY + "colour = 1\n"},
}

each_rewriter = pytest.mark.parametrize("command", ["fmt", "check --fix"])


def run_with(event, command, folder, **options):
    """`event` is Python that runs when the new text is on the disk, but not yet in its place."""
    script = f"""if True:
        import os, pathlib, signal, sys
        from mie_lsp.cli.main import main

        file = pathlib.Path("a.mie")
        os.fsync = lambda _: exec({event!r})
        sys.exit(main())
    """
    arguments = [sys.executable, "-c", script, *command.split(), "a.mie"]
    return subprocess.run(
        arguments, cwd=folder, capture_output=True, text=True, timeout=120, **options
    )


def texts(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@each_rewriter
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_in_a_project_leaves_every_file(tmp_path, command, mistake):
    write(tmp_path / "z", MISTAKES[mistake])
    files = dict.fromkeys(["a.mie", "z/a.mie", "z/build/a.mie"], OLD)
    result = run(*command.split(), ".", cwd=write(tmp_path, files))
    assert {name: (tmp_path / name).read_text() for name in files} == files
    assert (result.returncode, result.stderr.count("[bad-config]")) == (2, 1)
    assert "nothing is written" in result.stderr


@pytest.mark.parametrize(
    "command",
    ["fmt", "fmt --diff", "check --fix", "print --generic", "graph", "dialect infer"],
)
def test_a_mistake_in_a_project_gives_no_text(tmp_path, command):
    folder = write(tmp_path, MISTAKES["settings"])
    result = run(*command.split(), "-", cwd=folder, stdin=OLD + "toy.op\n")
    assert (result.returncode, result.stdout, "mie.toml:3:" in result.stderr) == (2, "", True)


def test_a_dialect_file_that_is_still_to_be_drafted_stops_no_draft(tmp_path):
    write(tmp_path, {"mie.toml": 'dialects = ["toy.toml"]'})
    result = run("dialect", "infer", "-", cwd=tmp_path, stdin="toy.a\n")
    assert (result.returncode, "[ops.a]" in result.stdout) == (0, True)


@each_rewriter
@pytest.mark.parametrize("saved", [OLD + "; more\n", OLD.replace("ivy", "ivx")])
def test_a_save_meanwhile_is_kept(tmp_path, command, saved):
    result = run_with(f"file.write_text({saved!r})", command, write(tmp_path, {"a.mie": OLD}))
    assert (result.returncode, texts(tmp_path)) == (2, {"a.mie": saved})
    assert "a.mie: left as it is, since it changed" in result.stderr


def test_a_file_deleted_meanwhile_does_not_come_back(tmp_path):
    result = run_with("file.unlink()", "fmt", write(tmp_path, {"a.mie": OLD}))
    assert (result.returncode, texts(tmp_path)) == (2, {})


def test_a_full_disk_leaves_the_file(tmp_path):
    result = run_with("raise OSError(28, 'Full')", "fmt", write(tmp_path, {"a.mie": OLD}))
    assert (result.returncode, texts(tmp_path)) == (2, {"a.mie": OLD})
    assert result.stderr == "mie-lsp: a.mie: cannot write the file: Full\n"


@each_rewriter
@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGTERM, -15), (signal.SIGHUP, -1), (signal.SIGINT, 130)]
)
def test_a_signal_leaves_nothing_behind(tmp_path, command, number, status):
    result = run_with(
        f"signal.raise_signal({int(number)})",
        command,
        write(tmp_path, {"a.mie": OLD}),
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    assert (result.returncode, result.stderr, texts(tmp_path)) == (status, "", {"a.mie": OLD})


def test_under_nohup_a_hangup_stops_nothing(tmp_path):
    result = run_with(
        "signal.raise_signal(signal.SIGHUP)",
        "fmt",
        write(tmp_path, {"a.mie": OLD}),
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    )
    assert (result.returncode, texts(tmp_path)) == (0, {"a.mie": OLD.replace("  ", "\t")})


def test_another_hard_link_keeps_the_old_text(tmp_path):
    os.link(write(tmp_path, {"a.mie": OLD}) / "a.mie", tmp_path / "copy")
    assert run("fmt", tmp_path).returncode == 0
    assert texts(tmp_path) == {"a.mie": OLD.replace("  ", "\t"), "copy": OLD}
