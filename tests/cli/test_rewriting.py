"""No command spoils a file: not with wrong settings, not during a save, not when it is ended."""

import os
import signal
import subprocess
import sys

import pytest

from tests.projects import NAMES_TOY, TOY, write
from tests.support import COMMAND, run

OLD = "builtin.module {\n  ptr.alloca #ivy.id\n}\n"
NEW = OLD.replace("  ", "\t")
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
    assert (result.returncode, texts(tmp_path)) == (0, {"a.mie": NEW})


def linked(folder):
    os.link(write(folder, {"a.mie": OLD}) / "a.mie", folder / "link")
    return folder


def test_hard_links_stay_one_file(tmp_path):
    assert run("fmt", linked(tmp_path)).returncode == 0
    assert texts(tmp_path) == {"a.mie": NEW, "link": NEW}
    assert (tmp_path / "a.mie").samefile(tmp_path / "link")


ONCE_OVERWRITTEN = f"if file.read_text() == {NEW!r}: "


def test_a_disk_that_fills_up_while_a_file_is_overwritten_leaves_the_old_text(tmp_path):
    result = run_with(ONCE_OVERWRITTEN + "raise OSError(28, 'Full')", "fmt", linked(tmp_path))
    assert (result.returncode, texts(tmp_path)) == (2, {"a.mie": OLD, "link": OLD})


def test_a_file_that_cannot_be_restored_has_its_text_beside_it(tmp_path):
    event = "if os.path.samestat(os.fstat(_), file.stat()): raise OSError(5, 'Broken')"
    result = run_with(event, "fmt", linked(tmp_path))
    (kept,) = tmp_path.glob(".*.new")
    assert (result.returncode, kept.read_text(), kept.name in result.stderr) == (2, NEW, True)


def test_a_signal_waits_for_a_file_to_be_overwritten(tmp_path):
    result = run_with(ONCE_OVERWRITTEN + "signal.raise_signal(15)", "fmt", linked(tmp_path))
    assert (result.returncode, texts(tmp_path)) == (-15, {"a.mie": NEW, "link": NEW})


def test_output_may_go_to_a_new_file_another_file_or_the_input(tmp_path):
    dead = "func.func @f() {\r\n%a = arith.constant 1 : i32\r\nfunc.return\r\n}\r\n"
    write(tmp_path, {"a.mie": b"\xef\xbb\xbf" + dead.encode(), "b.mie": OLD * 9})
    for name in ("new.mie", "b.mie", "./a.mie"):
        result = run("opt", "a.mie", "--passes=dce", "-o", name, cwd=tmp_path)
        assert (result.returncode, result.stdout) == (0, "")
        wanted = b"\xef\xbb\xbffunc.func @f() {\r\nfunc.return\r\n}\r\n"
        assert (tmp_path / name).read_bytes() == wanted


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("opt a.mie --passes=dce -o a.mie", 1, "no pass runs"),
        ("opt a.mie --passes=dce -o missing/b.mie", 2, "there is no folder `missing`"),
        ("opt a.mie --passes=dce -o .", 2, "is a folder"),
        ("reduce a.mie --test=true -o ./a.mie", 2, "the input is never changed"),
        ("reduce a.mie --test=false -o b.mie", 2, "not interesting"),
    ],
)
def test_a_command_that_fails_writes_no_output_file(tmp_path, command, status, words):
    files = {"a.mie": "func.return %missing : i32\n"}
    result = run(*command.split(), cwd=write(tmp_path, files))
    assert (result.returncode, words in result.stderr, texts(tmp_path)) == (status, True, files)


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_output_may_name_standard_output(tmp_path, name):
    write(tmp_path, {"a.mie": "toy.a\n", "log": "earlier\n"})
    with (tmp_path / "log").open("a") as log:
        words = [*COMMAND, "opt", "a.mie", "--passes=dce", "-o", name]
        subprocess.run(words, cwd=tmp_path, stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "earlier\ntoy.a\n"


@pytest.mark.parametrize("command", ["opt --passes=dce", "print --generic", "reduce --test=true"])
def test_an_input_that_the_shell_has_emptied_is_named(tmp_path, command):
    with (tmp_path / "a.mie").open("w") as output:
        words = [*COMMAND, *command.split(), "a.mie"]
        result = subprocess.run(words, cwd=tmp_path, stdout=output, stderr=subprocess.PIPE)
    assert (result.returncode, b"a.mie: the shell emptied" in result.stderr) == (2, True)


@pytest.mark.parametrize("command", ["dialect infer", "graph", "print --generic"])
@pytest.mark.parametrize(
    ("source", "words"),
    [("toy.a {\n" * 300 + "}\n" * 300, "256 deep"), ("toy.a " + "x" * 200_000, "200,000")],
    ids=["deep", "long"],
)
def test_a_file_past_a_limit_gives_no_text(command, source, words):
    result = run(*command.split(), "-", stdin=source)
    assert (result.returncode, result.stdout, words in result.stderr) == (2, "", True)
