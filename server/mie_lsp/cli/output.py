"""All that a command prints goes through here, so that it arrives whole or the command fails.

`write_text` is for a command's product, such as IR or DOT, `write_json` for JSON, and `write_line`
for a report that people read. `write_error` and `complain` go to standard error.
"""

from __future__ import annotations

import errno
import os
import sys
from pathlib import Path
from typing import TextIO

from mie_lsp.base.terminal import printable
from mie_lsp.cli import github
from mie_lsp.workspace.files import is_same_file


class OutputFailed(Exception):
    """It ends the command. No `OSError`, which a command might blame on one of its inputs."""


class PipeClosed(OutputFailed):
    """The reader went away, as `head` does."""


def write_text(text: str, *, stderr: bool = False) -> None:
    """A pipe or a file gets the exact text, in UTF-8. A terminal gets none that could steer it."""
    if is_terminal(stderr=stderr):
        text = printable(text.replace("\r\n", "\n").replace("\r", "\n"))
    write_bytes(text.encode(), stderr=stderr)


def write_json(value: object, indent: int | None = 2, *, stderr: bool = False) -> None:
    """In ASCII, which reads the same in any locale."""
    import json  # Most runs write none, and start sooner without it.

    write_text(github.defuse_json(json.dumps(value, indent=indent)) + "\n", stderr=stderr)


def write_line(line: str, *, stderr: bool = False) -> None:
    """In the locale's encoding. It may hold colours, so pass users' text through `one_line`."""
    stream = sys.stderr if stderr else sys.stdout
    text = f"{github.defuse(line)}\n".replace("\n", os.linesep)
    encoding = stream.encoding if stream else "utf-8"
    write_bytes(text.encode(encoding, "backslashreplace"), stderr=stderr)


def write_error(line: str) -> None:
    write_line(line, stderr=True)


def complain(name: str, message: object) -> None:
    write_error(one_line(f"mie-lsp: {name}: {message}"))


def complain_with_output(name: str, message: object) -> None:
    """After its first line comes what a command printed."""
    first, *output = str(message).split("\n")
    complain(name, first)
    for line in output:
        write_error(one_line(line))


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\ufffd")


def is_terminal(*, stderr: bool = False) -> bool:
    stream = sys.stderr if stderr else sys.stdout
    return stream is not None and stream.isatty()


def is_standard_output(file: Path | TextIO | None) -> bool:
    return is_same_file(file, sys.stdout)


def is_coloured(*, stderr: bool = False) -> bool:
    is_wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return is_wanted and is_terminal(stderr=stderr)


def write_bytes(data: bytes, *, stderr: bool = False) -> None:
    stream = sys.stderr if stderr else sys.stdout
    if stream is None:
        if stderr:
            return
        raise OutputFailed("standard output is closed")
    # The stream's own buffer would ignore a short write under PYTHONUNBUFFERED. Otherwise it would
    # keep what it failed to write, and fail again as Python exits.
    try:
        with open(stream.fileno(), "wb", closefd=False) as buffered:
            buffered.write(data)
    except OSError as error:
        is_closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        if isinstance(error, BrokenPipeError) or is_closed_on_windows:
            raise PipeClosed from error
        raise OutputFailed(error.strerror) from error
