"""Runs one of the project's commands on a file or a text, and words what went wrong."""

from __future__ import annotations

import re
import signal
from collections.abc import Sequence
from pathlib import Path
from threading import Event
from typing import NamedTuple

from mie_lsp.base import limits
from mie_lsp.base.command_words import with_file
from mie_lsp.base.processes import CommandResult, Invocation, run_commands
from mie_lsp.base.spelling import shortened
from mie_lsp.workspace.files import NotUtf8, decode
from mie_lsp.workspace.project import Project
from mie_lsp.workspace.scratch import scratch_file

_LAST_LINES = 12
_LAST_BYTES = 4_000
_LONGEST_LINE = 300
_SHELL_WORDS = ("|", "||", "&&", ";", "<", ">", "2>&1")
_SIGNALS = {128 + each.value: each.name for each in signal.Signals}
_colour = re.compile(r"\x1b\[[0-9;]*[mK]")


class CompilerFailure(Exception):
    """A run gave no result. The message is for the user; after its first line comes the output."""


class CannotStart(CompilerFailure):
    """The fault is the project's or the machine's, whatever the input."""


class CompilerOutput(NamedTuple):
    text: str
    messages: str
    """The end of its standard error."""


def run_on_file(
    words: Sequence[str], path: Path, project: Project, cancel: Event | None = None
) -> CommandResult:
    """In the project's folder. Raises `CannotStart`."""
    # An absolute path cannot be taken for an option.
    invocation = Invocation(
        with_file(words, path.absolute()), project.root, project.compiler.timeout
    )
    try:
        return run_commands([invocation], cancel)[0]
    except OSError as error:
        advice = "build it, or correct `[compiler]` in mie.toml"
        raise CannotStart(f"cannot run `{words[0]}`: {error.strerror}; {advice}") from error


def run_on_text(
    words: Sequence[str], text: str, path: Path, project: Project, cancel: Event | None = None
) -> CommandResult:
    """On a copy, which its output then calls `path`. Raises `CannotStart`."""
    try:
        with scratch_file(text, path.name, project) as copy:
            result = run_on_file(words, copy, project, cancel)
    except OSError as error:
        raise CannotStart(f"cannot write a temporary file: {error.strerror}") from error
    stdout, stderr = (
        each.replace(bytes(copy), bytes(path)) for each in (result.stdout, result.stderr)
    )
    return result._replace(stdout=stdout, stderr=stderr)


def compile_text(
    words: Sequence[str], text: str, path: Path, project: Project, cancel: Event | None = None
) -> CompilerOutput:
    """What a pipeline prints for the text. Raises `CompilerFailure`."""
    return output_of(words, run_on_text(words, text, path, project, cancel), project)


def output_of(words: Sequence[str], result: CommandResult, project: Project) -> CompilerOutput:
    """Raises `CompilerFailure`, unless the command succeeded and printed text."""
    if result.exit_code != 0:
        raise failure_of(words, result, project)
    try:
        if b"\0" not in result.stdout:
            return CompilerOutput(decode(result.stdout), end_of(result.stderr))
    except NotUtf8:
        pass
    raise CompilerFailure(f"`{words[0]}` printed something other than UTF-8 text")


def failure_of(words: Sequence[str], result: CommandResult, project: Project) -> CompilerFailure:
    """For a command that exited with an error, or was ended."""
    if result.cutoff == "time":
        seconds = project.compiler.timeout
        what = f"was stopped after {seconds:g} s; `compiler.timeout` in mie.toml allows more"
    elif result.cutoff == "size":
        what = f"was stopped, since it printed more than {limits.OUTPUT_BYTES:,} bytes"
    elif result.cutoff == "cancel":
        what = "was cancelled"
    elif has_crashed(result):
        what = f"crashed with {_SIGNALS[result.exit_code or 0]}"
    else:
        what = f"failed with exit code {result.exit_code}"
    if operator := next((word for word in words if word in _SHELL_WORDS), None):
        what += f" (no shell runs it, so `{operator}` is an argument; use a script)"
    end = end_of(result.stderr) or end_of(result.stdout)
    return CompilerFailure(f"`{words[0]}` {what}\n{end}".rstrip())


def has_crashed(result: CommandResult) -> bool:
    return result.exit_code in _SIGNALS


def readable(output: bytes) -> str:
    """Whatever the bytes, and without the colours that some compilers always print."""
    return _colour.sub("", decode(output, "replace"))


def end_of(output: bytes) -> str:
    lines = readable(output[-_LAST_BYTES:]).rstrip().splitlines()[-_LAST_LINES:]
    return "\n".join(shortened(line, _LONGEST_LINE) for line in lines)
