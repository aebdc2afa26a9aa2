"""Runs the user's test on candidates: with no shell, each on a copy in a folder of its own."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from mie_lsp.reduce.interrupts import DeferredInterrupts
from mie_lsp.workspace.project import Project

PLACEHOLDER = "{}"

_LEAST_SECONDS = 10
_TIMES_AS_LONG = 10
"""A cut often leaves a loop that never ends, so a generous fixed limit would cost hours."""


class _Running(NamedTuple):
    process: subprocess.Popen[bytes]
    output: IO[bytes] | None
    start: float


@dataclass(kw_only=True)
class Command:
    """Running it may raise `OSError`."""

    words: Sequence[str]
    """The candidate's path takes the place of each `{}`, or with none, comes last."""
    file_name: str
    project: Project
    """Its files are copied too, so that a test which reads the candidate finds its dialects."""
    timeout: float | None = None
    """In seconds. Without one, `try_input` sets it."""
    exit_code: int = 0
    match: str | None = None
    """What the output must hold."""
    mark: str = ""
    """The input's byte-order mark."""

    def __call__(self, texts: Sequence[str]) -> list[bool]:
        return [failure is None for failure in self._failures(texts)]

    def try_input(self, text: str) -> str | None:
        """Why it is not interesting, if it is not."""
        start = time.monotonic()
        (failure,) = self._failures([text])
        seconds = time.monotonic() - start
        self.timeout = self.timeout or max(_LEAST_SECONDS, _TIMES_AS_LONG * seconds)
        return failure

    def _failures(self, texts: Sequence[str]) -> list[str | None]:
        with DeferredInterrupts() as interrupts, ExitStack() as stack:
            running = [stack.enter_context(self._started(text)) for text in texts]
            with interrupts.allowed():
                return list(map(self._failure, running))

    @contextmanager
    def _started(self, text: str) -> Iterator[_Running]:
        with ExitStack() as stack:
            folder = TemporaryDirectory(prefix="mie-reduce-", ignore_cleanup_errors=True)
            path = self._copy_project(Path(stack.enter_context(folder))) / self.file_name
            path.write_bytes((self.mark + text).encode())
            words = self.words if PLACEHOLDER in self.words else [*self.words, PLACEHOLDER]
            # A pipe would stay open for as long as anything that the test has started.
            output = None if self.match is None else stack.enter_context(TemporaryFile())
            process = subprocess.Popen(
                [str(path) if word == PLACEHOLDER else word for word in words],
                stdin=subprocess.DEVNULL,
                stdout=output or subprocess.DEVNULL,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            stack.callback(_kill, process)
            yield _Running(process, output, time.monotonic())

    def _copy_project(self, folder: Path) -> Path:
        """Gives the folder of the copy of `mie.toml`."""
        root, files = self.project.root, self.project.files
        if root is None:
            return folder
        common = os.path.commonpath([root, *files])
        for file in files:
            copy = folder / file.relative_to(common)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        return folder / root.relative_to(common)

    def _failure(self, running: _Running) -> str | None:
        process, output, start = running
        try:
            status = process.wait(self.timeout and max(0, start + self.timeout - time.monotonic()))
        except subprocess.TimeoutExpired:
            _kill(process)
            return f"the test took more than {self.timeout:g} s; raise --timeout"
        # As a shell reports a signal.
        status = 128 - status if status < 0 else status
        if status != self.exit_code:
            return f"the test exited {status}, not {self.exit_code}"
        if output and self.match:
            output.seek(0)
            if os.fsencode(self.match) not in output.read():
                return f"the test's output lacks `{self.match}`"
        return None


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With all that it has started, even if it has ended itself."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
