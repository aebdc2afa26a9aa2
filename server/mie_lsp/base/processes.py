"""Runs a user's command: with no shell, under a time limit, and leaving no process behind."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

PLACEHOLDER = "{}"
SECONDS_TO_CLEAN_UP = 2.0

_SECONDS_BETWEEN_LOOKS = 0.01


def split_command(text: str) -> list[str]:
    """As a POSIX shell would. Raises `ValueError`, whose message is for the user."""
    words = shlex.split(text)
    if not words:
        raise ValueError("expected a command")
    return words


def with_file(words: Sequence[str], path: Path) -> list[str]:
    """The path takes the place of each `{}`, or with none, comes last."""
    if PLACEHOLDER not in words:
        return [*words, str(path)]
    return [str(path) if word == PLACEHOLDER else word for word in words]


class ProcessTree:
    """A command that has been started, and all that it starts. Each must be given to `end_trees`.

    The output goes to files: a pipe would stay open for as long as any of the processes.
    """

    def __init__(
        self,
        words: Sequence[str],
        stdout: IO[bytes] | None = None,
        stderr: IO[bytes] | None = None,
        folder: Path | None = None,
    ) -> None:
        """Raises `OSError`."""
        self._older = set(psutil.pids())
        self._found: set[psutil.Process] = set()
        # A daemon leaves its parent and its session, but keeps its environment.
        self._variable = f"MIE_LSP_RUN_{os.urandom(8).hex().upper()}"
        self._root = subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=stdout or subprocess.DEVNULL,
            stderr=stderr or subprocess.DEVNULL,
            cwd=folder,
            env={**os.environ, self._variable: "1"},
            start_new_session=True,
        )
        self._start = time.monotonic()

    def wait(self, limit: float | None) -> int | None:
        """The exit code as a shell reports it, or None once `limit` seconds from the start pass."""
        left = None if limit is None else max(0, self._start + limit - time.monotonic())
        try:
            status = self._root.wait(left)
        except subprocess.TimeoutExpired:
            return None
        return 128 - status if status < 0 else status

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


def end_trees(trees: Sequence[ProcessTree]) -> None:
    """Ask each process to end, and kill those that are left after `SECONDS_TO_CLEAN_UP`."""

    def running() -> list[psutil.Process]:
        return [process for tree in trees for process in tree.running()]

    left = running()
    for process in left:
        with suppress(psutil.Error):
            process.terminate()
            process.resume()
    deadline = time.monotonic() + SECONDS_TO_CLEAN_UP
    while left and time.monotonic() < deadline:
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
        tree.wait(0)


def is_alive(process: psutil.Process) -> bool:
    """One that has ended is still listed until its parent has waited for it."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
