import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from mie_lsp.reduce.command import Command
from mie_lsp.workspace.files import Contents
from mie_lsp.workspace.project import Project
from tests.cli.test_check_process import read_until, terminal  # noqa: F401
from tests.projects import NAMES_TOY, TOY, USES_TOY, write
from tests.support import COMMAND, ROOT, run

SOURCE = "toy.a\ntoy.bug\ntoy.b\n"
PAGE = (ROOT / "docs" / "finding-a-bug.md").read_text("utf-8").partition("## Cutting it down")[2]
WITH_OUR_COMMAND = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


def reduce(folder, *options, script=None, files=None):
    write(folder, {"a b.mie": SOURCE, "test.sh": script or "", **(files or {})})
    return run("reduce", "a b.mie", *options, *["--test", "sh test.sh"] * bool(script), cwd=folder)


def test_the_test_gets_a_copy_and_no_shell(tmp_path):
    files = {"$(x) *.sh": 'grep -q bug "$2"; found=$?; echo "$1" > "$2"; exit $found'}
    result = reduce(tmp_path, "--test", "sh '$(x) *.sh' >out", "--jobs=2", files=files)
    assert (result.returncode, result.stdout) == (0, "toy.bug\n")
    assert re.fullmatch(r"reduced 3 lines to 1 in \d+ tests\n", result.stderr)
    assert (tmp_path / "a b.mie").read_text() == SOURCE
    assert not (tmp_path / "out").exists()


def test_a_crash_with_a_certain_message(tmp_path):
    files = {"crash.sh": 'cat "$1" >&2; test "$2" = last && kill -KILL $$'}
    options = ["--test", "sh crash.sh {} last", "--exit-code=137", "--match=toy.bug"]
    assert reduce(tmp_path, *options, files=files).stdout == "toy.bug\n"


def test_the_copy_has_the_projects_dialects_beside_it(tmp_path):
    files = {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY, "a b.mie": USES_TOY}
    script = 'cd "$(dirname "$1")" && test -f mie.toml && grep -q scale dialects/toy.toml'
    assert reduce(tmp_path, script=script, files=files).returncode == 0


def test_keeping_a_diagnostic_of_a_file_as_windows_saves_it():
    source = "\ufefftoy.a\r\narith.constant 256 : i8 ; é\r\ntoy.b"
    command = [*COMMAND, "reduce", "-", "--keep=bad-literal"]
    result = subprocess.run(command, input=source.encode(), capture_output=True)
    assert result.stdout == "\ufeffarith.constant 256 : i8\r\n".encode()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--test false", "not interesting: the test exited 1, not 0"),
        ("--keep arity", "not interesting: it has no `arity` diagnostic"),
        ("--keep arty", "did you mean `arity`?"),
        ("--test ./gone", "./gone: cannot run the test: No such file"),
        ("--test '\"open'", "no closing quotation"),
        ("--test true --timeout 0", "expected a positive number"),
        ("", "give --test COMMAND"),
    ],
)
def test_a_refusal_prints_no_text(tmp_path, options, message):
    result = reduce(tmp_path, *shlex.split(options))
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@contextmanager
def held(folder, condition, *options, stderr=subprocess.PIPE):
    """A run with a test whose child holds a pipe open if the condition holds. Gives both."""
    script = f'if {condition}; then sleep 120 > pipe & wait; fi; grep -q bug "$1"'
    write(folder, {"a.mie": SOURCE, "test.sh": script, "tmp/.keep": ""})
    os.mkfifo(folder / "pipe")
    with subprocess.Popen(
        [*COMMAND, "reduce", "a.mie", "--test", "sh test.sh", *options],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env={**os.environ, "TMPDIR": str(folder / "tmp")},
        preexec_fn=lambda: [
            signal.signal(x, signal.SIG_DFL) for x in (signal.SIGINT, signal.SIGHUP)
        ],
    ) as process:
        try:
            with (folder / "pipe").open("rb") as pipe:
                yield process
                assert pipe.read() == b""
            process.wait()
            assert os.listdir(folder / "tmp") == [".keep"]
        finally:
            process.terminate()


def test_a_timeout_kills_what_the_test_has_started(tmp_path):
    script = "sleep 600 > pipe & wait"
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    result = reduce(tmp_path, "--timeout=0.3", script=script)
    assert (result.returncode, "took more than 0.3 s" in result.stderr) == (2, True)
    os.set_blocking(reader, True)
    with open(reader, "rb") as pipe:
        assert pipe.read() == b""


AT_THE_LAST_CUT = 'test "$(cat "$1")" = toy.bug'


def test_progress_shows_the_size_and_ctrl_c_prints_the_best_so_far(tmp_path, terminal):  # noqa: F811
    with held(tmp_path, AT_THE_LAST_CUT, "--timeout=600", stderr=terminal[1]) as process:
        read_until(terminal[0], "reducing: 2 lines so far")
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == (b"toy.bug\ntoy.b\n", 130)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_being_told_to_end_prints_the_best_so_far_and_leaves_nothing(tmp_path, number):
    with held(tmp_path, AT_THE_LAST_CUT, "--timeout=600") as process:
        process.send_signal(number)
        assert (process.stdout.read(), process.wait()) == (b"toy.bug\ntoy.b\n", -number)


def test_the_best_so_far_goes_to_the_output_file(tmp_path):
    with held(tmp_path, AT_THE_LAST_CUT, "--timeout=600", "-o", "small.mie") as process:
        process.terminate()
        assert (process.stdout.read(), process.wait()) == (b"", -signal.SIGTERM)
    assert (tmp_path / "small.mie").read_text() == "toy.bug\ntoy.b\n"


@pytest.mark.parametrize("moment", ["started", "about to be killed"])
def test_a_signal_at_the_worst_moment_leaves_no_test_running(monkeypatch, moment):
    started, start, kill = [], subprocess.Popen, psutil.Process.terminate

    def starting(*arguments, **options):
        started.append(start(*arguments, **options))
        if moment == "started":
            signal.raise_signal(signal.SIGINT)
        return started[-1]

    def killing(*arguments):
        signal.raise_signal(signal.SIGINT)
        kill(*arguments)

    monkeypatch.setattr(subprocess, "Popen", starting)
    monkeypatch.setattr(psutil.Process, "terminate", killing)
    words = ["sh", "-c", "sleep 20"]
    command = Command(
        words=words, original=Contents("", ""), file_name="a.mie", project=Project(), timeout=0.05
    )
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            command(["", ""])
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert [each.poll() for each in started] == [-signal.SIGTERM] * 2


def in_a_shell(command, folder):
    done = subprocess.run(
        command, shell=True, cwd=folder, env=WITH_OUR_COMMAND, capture_output=True, timeout=600
    )
    return done.stdout.decode()


@pytest.mark.tools
def test_the_manual_reduces_a_miscompile(tmp_path):
    command, result = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)[:2]
    assert in_a_shell(command, ROOT) == result


@pytest.mark.tools
def test_the_manual_reduces_a_run_that_stops(tmp_path):
    header, end = "func.func @f(%n: i8)", "%q = arith.div %n, %d : (i8, i8) -> i8\nfunc.return"
    body = "%d = arith.sub %n, %n : (i8, i8) -> i8\n%p = ptr.alloca i8"
    write(tmp_path, {"big.mie": f"{header} -> i8 {{\n{body}\n{end} %q : i8\n}}\n"})
    result = in_a_shell(re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)[2], tmp_path)
    assert result == f"{header} {{\n%d = arith.constant 0 : i8\n{end}\n}}\n"
