"""Runs the user's test on candidates: with no shell, each on a copy in a folder of its own."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from mie_lsp.base import limits
from mie_lsp.base.interrupts import DeferredInterrupts
from mie_lsp.base.processes import CommandResult, Invocation, run_commands, with_file
from mie_lsp.workspace.files import Contents
from mie_lsp.workspace.project import Project

_LEAST_SECONDS = 10
_TIMES_AS_LONG = 10
"""A cut often leaves a loop that never ends, so a generous fixed limit would cost hours."""


@dataclass(kw_only=True)
class Command:
    """Running it may raise `OSError`."""

    words: Sequence[str]
    original: Contents
    """Each candidate is saved as this was."""
    file_name: str
    project: Project
    """Its files are copied too, so that a test which reads the candidate finds its dialects."""
    timeout: float | None = None
    """In seconds. Without one, `try_input` sets it."""
    exit_code: int = 0
    match: str | None = None
    """What the output must hold."""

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
        with DeferredInterrupts() as interrupts, ExitStack() as files:
            paths = [self._write_candidate(text, files) for text in texts]
            with interrupts.allowed():
                results = run_commands([self._invocation(path) for path in paths])
        return [self._failure(result) for result in results]

    def _invocation(self, path: Path) -> Invocation:
        words = with_file(self.words, path)
        return Invocation(words, seconds=self.timeout, keeps_output=bool(self.match))

    def _write_candidate(self, text: str, files: ExitStack) -> Path:
        folder = TemporaryDirectory(prefix="mie-reduce-", ignore_cleanup_errors=True)
        path = self._copy_project(Path(files.enter_context(folder))) / self.file_name
        path.write_bytes(self.original.file_with(text).encode())
        return path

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

    def _failure(self, result: CommandResult) -> str | None:
        if result.cutoff == "time":
            return f"the test took more than {self.timeout:g} s; raise --timeout"
        if result.cutoff == "size":
            return f"the test printed more than {limits.OUTPUT_BYTES:,} bytes"
        if result.exit_code != self.exit_code:
            return f"the test exited {result.exit_code}, not {self.exit_code}"
        if self.match and os.fsencode(self.match) not in result.stdout + result.stderr:
            return f"the test's output lacks `{self.match}`"
        return None
