import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import psutil
import pytest

from mie_lsp.base import limits, processes
from mie_lsp.base.command_words import split_command, with_file
from mie_lsp.base.processes import Invocation, is_alive, run_commands
from mie_lsp.lsp.commands import run_command

CHILD = "sh -c 'echo $$ > pipe; exec sleep 60'"


def shell(script, *arguments, **options):
    return Invocation(["sh", "-c", script], *arguments, **options)


def reported_process(folder):
    return psutil.Process(int((folder / "pipe").read_text()))


@contextmanager
def running(folder, script):
    """The results to come, and the process that wrote its id to `pipe`. Leaving cancels."""
    os.mkfifo(folder / "pipe")
    cancel = Event()
    with ThreadPoolExecutor() as pool:
        results = pool.submit(run_commands, [shell(script, folder)], cancel)
        try:
            yield results, reported_process(folder)
        finally:
            cancel.set()


@pytest.mark.parametrize(
    "script",
    [
        f"{CHILD} & wait",
        f"timeout 60 {CHILD} & wait",
        f"mkfifo go; env -i timeout 60 {CHILD} & cat go",
        f"mkfifo go; setsid {CHILD} & cat go",
        f"env -i setsid {CHILD} & wait",
        f"trap '' TERM; {CHILD} & wait",
    ],
)
def test_no_descendant_stays(tmp_path, monkeypatch, script):
    monkeypatch.setattr(processes, "SECONDS_TO_CLEAN_UP", 0.5)
    with running(tmp_path, script) as (results, child):
        assert is_alive(child)
        if script.endswith("cat go"):
            (tmp_path / "go").write_text("")
            assert results.result()[0].exit_code == 0
    assert not is_alive(child)


def test_a_command_may_clean_up(tmp_path):
    with running(tmp_path, f"trap 'sleep 0.1; rm pipe' TERM; {CHILD} & wait") as (results, _):
        pass
    assert (results.result()[0].cutoff, os.listdir(tmp_path)) == ("cancel", [])


def test_a_slow_command_is_ended_and_another_is_left_alone(tmp_path):
    with running(tmp_path, f"{CHILD} & wait") as (_, child):
        (slow,) = run_commands([Invocation(["sleep", "60"], seconds=0.01)])
        assert (slow.exit_code, slow.cutoff, is_alive(child)) == (None, "time", True)


def test_each_command_has_its_own_streams_and_exit_code():
    results = run_commands([shell("cat; echo e >&2; exit 3", stdin=b"in"), shell("kill $$")])
    assert results == [(3, None, b"in", b"e\n"), (128 + 15, None, b"", b"")]


@pytest.mark.parametrize("script", ["trap '' TERM; yes", "yes >&2", "head -c 11 /dev/zero"])
def test_a_flood_is_cut_off(monkeypatch, script):
    monkeypatch.setattr(limits, "OUTPUT_BYTES", 10)
    (result,) = run_commands([shell(script)])
    assert (result.cutoff, len(result.stdout + result.stderr)) == ("size", 10)


async def test_cancelling_a_task_ends_its_command(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    task = asyncio.create_task(run_command(shell(f"{CHILD} & wait", tmp_path)))
    child = await asyncio.to_thread(reported_process, tmp_path)
    task.cancel()
    await asyncio.wait([task])
    assert (task.cancelled(), is_alive(child)) == (True, False)


def test_the_file_stays_one_argument():
    assert with_file(split_command("cc 'a b'"), Path("c d")) == ["cc", "a b", "c d"]
    assert with_file(split_command("cc {} -v {}"), Path("$x")) == ["cc", "$x", "-v", "$x"]


@pytest.mark.parametrize("end", [lambda server: server.stdin.close(), subprocess.Popen.terminate])
def test_no_command_outlives_the_server(tmp_path, end):
    os.mkfifo(tmp_path / "pipe")
    code = (
        "import asyncio, threading\n"
        "from mie_lsp.lsp import commands, server\n"
        f"work = commands.run_command(commands.Invocation(['sh', '-c', {CHILD!r}]))\n"
        "threading.Thread(target=asyncio.run, args=[work]).start()\n"
        "server.serve()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stdin=pipe, stdout=pipe) as s:
        child = reported_process(tmp_path)
        request = b'{"jsonrpc": "2.0", "id": 1, "method": "none"}'
        s.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(request), request))
        s.stdin.flush()
        assert s.stdout.readline()
        end(s)
        s.wait()
    assert not is_alive(child)
