"""`check` on a terminal, in a pipe, with workers, and when it is stopped.

A named pipe that nobody writes to holds a run at a known point for as long as a test needs.
"""

import os
import pty
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.projects import NAMES_TOY, TOY, USES_TOY, write
from tests.support import COMMAND, run

BAD = "arith.constant 256 : i8\n"
ENOUGH_FOR_WORKERS = ";" * 110_000 + "\n"

needs_workers = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2,
    reason="needs Linux and two cores",
)
each_start_method = pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])


@contextmanager
def started(folder, *arguments, output=subprocess.PIPE, method=None, **environment):
    script = f"""if True:
        import multiprocessing, sys
        from mie_lsp.cli.main import main
        multiprocessing.set_start_method({method!r})
        sys.exit(main())
    """
    command = [sys.executable, "-c", script] if method else COMMAND
    with subprocess.Popen(
        [*command, "check", *arguments],
        cwd=folder,
        stdout=output,
        stderr=output,
        env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment},
        start_new_session=True,
        # A shell has background jobs ignore Ctrl-C, and their children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def terminal():
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def read_until(screen, words):
    shown = ""
    while words not in shown:
        assert select.select([screen], [], [], 60)[0], shown
        shown += os.read(screen, 65536).decode()
    return shown


@pytest.mark.parametrize(
    ("environment", "is_coloured"),
    [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)],
)
def test_colour_on_a_terminal(tmp_path, terminal, environment, is_coloured):
    with started(write(tmp_path, {"a.mie": BAD}), ".", output=terminal[1], **environment):
        assert ("\x1b[1;31merror:" in read_until(terminal[0], "checked 1 file")) == is_coloured


def test_progress_shows_on_a_terminal_and_is_wiped(tmp_path, terminal):
    os.mkfifo(tmp_path / "slow")
    with started(write(tmp_path, {"a.mie": ""}), "a.mie", "slow", output=terminal[1]):
        read_until(terminal[0], "checking: 1 of 2 files done")
        (tmp_path / "slow").write_text("")
        assert "\r\x1b[Kchecked 2 files" in read_until(terminal[0], "no problems")


@pytest.mark.parametrize("padding", ["", ENOUGH_FOR_WORKERS], ids=["alone", "workers"])
@pytest.mark.parametrize("format_", ["full", "json"])
def test_piped_into_head(tmp_path, padding, format_):
    write(tmp_path, {f"{n}.mie": padding + BAD * 1000 for n in range(3)})
    with started(tmp_path, f"--format={format_}", ".") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@contextmanager
def held(folder, padding, method=None):
    """A run that has reported its first file, and waits for its last."""
    write(folder, {"a.mie": padding + BAD, "b.mie": padding})
    os.mkfifo(folder / "slow")
    with started(folder, "--format=concise", "a.mie", "b.mie", "slow", method=method) as process:
        assert process.stdout.readline().startswith(b"a.mie:")
        yield process


def workers_of(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


@pytest.mark.parametrize("padding", ["", ENOUGH_FOR_WORKERS], ids=["alone", "workers"])
def test_ctrl_c(tmp_path, padding):
    with held(tmp_path, padding) as process:
        os.killpg(process.pid, signal.SIGINT)
        # The pipes end only when every worker has.
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


@needs_workers
@each_start_method
def test_workers_end_with_a_parent_that_is_killed(tmp_path, method):
    with held(tmp_path, ENOUGH_FOR_WORKERS, method) as process:
        assert len(workers_of(process)) >= 2
        process.kill()
        assert process.communicate(timeout=60)[1] == b""


@needs_workers
def test_a_killed_worker_ends_the_run(tmp_path):
    with held(tmp_path, ENOUGH_FOR_WORKERS, "fork") as process:
        for worker in workers_of(process):
            with suppress(ProcessLookupError):
                os.kill(int(worker), signal.SIGKILL)
        assert b"a worker died" in process.communicate(timeout=60)[1]
        assert process.returncode == 2


@needs_workers
@each_start_method
def test_workers_write_to_the_log_file(tmp_path, method):
    write(tmp_path, dict.fromkeys(["a.mie", "b.mie"], ENOUGH_FOR_WORKERS))
    with started(tmp_path, "--log-file=log", "--log-level=debug", ".", method=method) as process:
        assert process.communicate(timeout=60)[1] == b"checked 2 files: no problems\n"
    log = (tmp_path / "log").read_text()
    assert (log.count("checking 'a.mie'"), log.count("checking 'b.mie'")) == (1, 1)


@needs_workers
@pytest.mark.parametrize("method", ["forkserver", "spawn"])
def test_ctrl_c_while_a_worker_starts(tmp_path, method):
    presses_ctrl_c = """if True:
        import os, signal, sys
        if "spawn_main" in str(sys.orig_argv) or "multiprocessing.forkserver" in str(sys.orig_argv):
            os.killpg(0, signal.SIGINT)
    """
    write(tmp_path, dict.fromkeys(["a.mie", "b.mie"], ENOUGH_FOR_WORKERS))
    site = write(tmp_path / "site", {"sitecustomize.py": presses_ctrl_c})
    path = os.pathsep.join([str(site), *sys.path])
    with started(tmp_path, ".", method=method, PYTHONPATH=path) as process:
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


def test_workers_keep_the_order_and_use_the_project(tmp_path):
    names = [f"{n:02}.mie" for n in range(40)]
    files = dict.fromkeys(names, ";" * 6_000 + "\n" + USES_TOY + BAD)
    write(tmp_path, files | {"mie.toml": NAMES_TOY + "zzz = 1", "dialects/toy.toml": TOY})
    result = run("check", "--format=concise", "-", ".", cwd=tmp_path, stdin=BAD)
    assert [line.split(":")[0] for line in result.stdout.splitlines()] == ["<stdin>", *names]
    assert (result.returncode, result.stderr.count("mie.toml:2:1")) == (2, 1)
