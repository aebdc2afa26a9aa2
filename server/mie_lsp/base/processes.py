"""Runs a user's command: with no shell, under limits of time and size, leaving no process behind.

    words = with_file(split_command("cc -O1 {}"), path)
    (result,) = run_commands([Invocation(words, folder, seconds=10)])

The server awaits `lsp/commands.run_command`, which does the same on a thread.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import IO, Literal, NamedTuple

import psutil

from mie_lsp.base import limits
from mie_lsp.base.interrupts import DeferredInterrupts

SECONDS_TO_CLEAN_UP = 2.0

_SECONDS_BETWEEN_LOOKS = 0.01
_SECONDS_BETWEEN_WEIGHINGS = 0.1

Cutoff = Literal["time", "size", "cancel"]


class Invocation(NamedTuple):
    words: Sequence[str]
    folder: Path | None = None
    seconds: float | None = None
    stdin: bytes = b""
    keeps_output: bool = True
    """If so, each stream may have `limits.OUTPUT_BYTES`."""
    environment: Mapping[str, str] = {}
    """What differs from this process's."""
    merges_streams: bool = False
    """Whether standard error goes to standard output."""
    most_memory: int | None = None
    """In bytes, of all its processes. For a command that collects the output of others."""


class CommandResult(NamedTuple):
    exit_code: int | None
    """As a shell reports it. None if there is a cutoff."""
    cutoff: Cutoff | None
    """Why the command was ended, in which case its output is not whole."""
    stdout: bytes
    stderr: bytes


def run_commands(
    invocations: Sequence[Invocation], cancel: Event | None = None
) -> list[CommandResult]:
    """All at once. Raises `OSError`. However it ends, so has every process that they started."""
    trees: list[_ProcessTree] = []
    running: list[_ProcessTree] = []
    with DeferredInterrupts() as interrupts, ExitStack() as files:
        try:
            for invocation in invocations:
                trees.append(_ProcessTree(invocation, files, cancel))
                running.append(trees[-1])
            while running:
                with interrupts.allowed():
                    running[0].wait_a_moment()
                over = [tree for tree in running if tree.is_over()]
                _end(over)
                running = [tree for tree in running if tree not in over]
        finally:
            _end(running)
        return [tree.result() for tree in trees]


class _ProcessTree:
    """A command that has been started, and all that it starts."""

    def __init__(self, invocation: Invocation, files: ExitStack, cancel: Event | None) -> None:
        def new_file() -> IO[bytes]:
            return files.enter_context(TemporaryFile())

        # A pipe would stay open for as long as any of the processes.
        stdin = new_file()
        stdin.write(invocation.stdin)
        stdin.seek(0)
        self._outputs = [new_file(), new_file()]
        stdout, stderr = self._outputs if invocation.keeps_output else [subprocess.DEVNULL] * 2
        self._older = set(psutil.pids())
        self._found: set[psutil.Process] = set()
        # A daemon leaves its parent and its session, but keeps its environment.
        self._variable = f"MIE_LSP_RUN_{os.urandom(8).hex().upper()}"
        self._root = subprocess.Popen(
            invocation.words,
            stdin=stdin,
            stdout=stdout,
            stderr=stdout if invocation.merges_streams else stderr,
            cwd=invocation.folder,
            env={**os.environ, **invocation.environment, self._variable: "1"},
            start_new_session=True,
        )
        self._start, self._seconds = time.monotonic(), invocation.seconds
        self._most_memory, self._weighed = invocation.most_memory, self._start
        self._cancel = cancel
        self._cutoff: Cutoff | None = None

    def wait_a_moment(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._root.wait(_SECONDS_BETWEEN_LOOKS)

    def is_over(self) -> bool:
        """Whether the command has exited, or must be cut off."""
        if self._root.poll() is not None:
            return True
        if self._cancel and self._cancel.is_set():
            self._cutoff = "cancel"
        elif self._seconds is not None and time.monotonic() > self._start + self._seconds:
            self._cutoff = "time"
        elif self._is_too_big():
            self._cutoff = "size"
        return self._cutoff is not None or self.floods()

    def _is_too_big(self) -> bool:
        if not self._most_memory or time.monotonic() < self._weighed + _SECONDS_BETWEEN_WEIGHINGS:
            return False
        self._weighed, used = time.monotonic(), 0
        for process in self.running():
            with suppress(psutil.Error):
                used += process.memory_info().rss
        return used > self._most_memory

    def floods(self) -> bool:
        return any(os.fstat(each.fileno()).st_size > limits.OUTPUT_BYTES for each in self._outputs)

    def result(self) -> CommandResult:
        for output in self._outputs:
            output.seek(0)
        stdout, stderr = (output.read(limits.OUTPUT_BYTES) for output in self._outputs)
        if cutoff := self._cutoff or ("size" if self.floods() else None):
            return CommandResult(None, cutoff, stdout, stderr)
        status = self._root.returncode
        return CommandResult(128 - status if status < 0 else status, None, stdout, stderr)

    def running(self) -> list[psutil.Process]:
        """Oldest first, so that a script is told to end before it sees its child do so."""
        if self._root.poll() is None:
            self._found.add(psutil.Process(self._root.pid))
        for pid in set(psutil.pids()) - self._older:
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process not in self._found and self._has_started(process):
                    self._found.add(process)
        alive = filter(is_alive, self._found)
        return sorted(alive, key=lambda process: (process.create_time(), process.pid))

    def _has_started(self, process: psutil.Process) -> bool:
        if sys.platform != "win32" and os.getsid(process.pid) == self._root.pid:
            return True
        return not self._found.isdisjoint(process.parents()) or self._variable in process.environ()


def _end(trees: Sequence[_ProcessTree]) -> None:
    """Ask each process to end, and kill those that are left after `SECONDS_TO_CLEAN_UP`."""

    def running() -> list[psutil.Process]:
        return [process for tree in trees for process in tree.running()]

    left = running()
    for process in left:
        with suppress(psutil.Error):
            process.terminate()
            process.resume()
    deadline = time.monotonic() + SECONDS_TO_CLEAN_UP
    # One that floods its output would fill the disk in that time.
    while left and time.monotonic() < deadline and not any(tree.floods() for tree in trees):
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        left = running()
    # One may start another as it is killed, and one of another user's cannot be killed at all.
    while left and time.monotonic() < deadline + SECONDS_TO_CLEAN_UP:
        for process in left:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        left = running()
    for tree in trees:
        tree.wait_a_moment()


def is_alive(process: psutil.Process) -> bool:
    """One that has ended is still listed until its parent has waited for it."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
