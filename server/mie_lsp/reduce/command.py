"""Runs the user's test on candidates: with no shell, each on a copy in a folder of its own."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from mie_lsp.base import limits
from mie_lsp.base.command_words import with_file
from mie_lsp.base.interrupts import DeferredInterrupts
from mie_lsp.base.processes import CommandResult, Invocation, run_commands
from mie_lsp.workspace.files import Contents
from mie_lsp.workspace.project import Project
from mie_lsp.workspace.scratch import scratch_file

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
    folder: Path | None = None

    def __call__(self, texts: Sequence[str]) -> list[bool]:
        return [failure is None for failure in self._failures(texts)]

    def try_input(self, text: str) -> str | None:
        """Why it is not interesting, if it is not."""
        start = time.monotonic()
        (failure,) = self._failures([text])
        seconds = time.monotonic() - start
        self.timeout = self.timeout or max(_LEAST_SECONDS, _TIMES_AS_LONG * seconds)
        return failure

    @property
    def reads_output(self) -> bool:
        return bool(self.match)

    def _failures(self, texts: Sequence[str]) -> list[str | None]:
        with DeferredInterrupts() as interrupts, ExitStack() as files:
            paths = [self._write_candidate(text, files) for text in texts]
            with interrupts.allowed():
                results = run_commands([self._invocation(path) for path in paths])
        return [self.failure(text, result) for text, result in zip(texts, results, strict=True)]

    def _invocation(self, path: Path) -> Invocation:
        words = with_file(self.words, path)
        return Invocation(words, self.folder, self.timeout, keeps_output=self.reads_output)

    def _write_candidate(self, text: str, files: ExitStack) -> Path:
        text = self.original.file_with(text)
        return files.enter_context(scratch_file(text, self.file_name, self.project))

    def failure(self, text: str, result: CommandResult) -> str | None:
        """Why a candidate with that result is not interesting."""
        if result.cutoff == "time":
            return f"the test took more than {self.timeout:g} s; raise --timeout"
        if result.cutoff == "size":
            return f"the test printed more than {limits.OUTPUT_BYTES:,} bytes"
        if result.exit_code != self.exit_code:
            return f"the test exited {result.exit_code}, not {self.exit_code}"
        if self.match and os.fsencode(self.match) not in result.stdout + result.stderr:
            return f"the test's output lacks `{self.match}`"
        return None
