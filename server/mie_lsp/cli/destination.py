"""`-o FILE`, for the commands that print a changed text."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from mie_lsp.cli.filters import Source
from mie_lsp.cli.inputs import CANNOT_RUN, OK
from mie_lsp.cli.output import complain, is_standard_output
from mie_lsp.cli.signals import cleanup_before_termination
from mie_lsp.workspace.files import UnreadableFile, is_same_file
from mie_lsp.workspace.writing import write_file


def add_output_option(parser: argparse.ArgumentParser, help_text: str) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", type=_destination, help=help_text)


def deliver(source: Source, text: str, output: Path | None) -> int:
    """Write the text to the file or to standard output, and give the exit code."""
    # Replacing the file behind `/dev/stdout` would lose what else is written there.
    if output is None or is_standard_output(output):
        source.write_out(text)
        return OK
    try:
        if source.document.path and is_same_file(output, source.document.path):
            source.rewrite(text)
        else:
            with cleanup_before_termination():
                write_file(output, source.contents.file_with(text).encode())
    except UnreadableFile as error:
        complain(str(output), error)
        return CANNOT_RUN
    except OSError as error:
        complain(str(output), f"cannot write the file: {error.strerror}")
        return CANNOT_RUN
    return OK


def _destination(argument: str) -> Path | None:
    """None for standard output. A mistake is found now, and not after the work."""
    path = Path(argument)
    if argument == "-":
        return None
    if os.path.isdir(path):
        raise argparse.ArgumentTypeError(f"`{argument}` is a folder")
    if not os.path.isdir(path.parent):
        raise argparse.ArgumentTypeError(f"there is no folder `{path.parent}`")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"`{argument}` may not be written")
    return path
