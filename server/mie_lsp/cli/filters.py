"""For the commands that read a file's text and write it out again, changed."""

from __future__ import annotations

import codecs
import io
import sys
from typing import NamedTuple

from mie_lsp.cli.inputs import Input
from mie_lsp.workspace.analysis import Analysis
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects


class Source(NamedTuple):
    analysis: Analysis
    mark: bytes
    """The byte-order mark, if the file has one."""

    def write(self, text: str) -> None:
        """Write the changed text to standard output, with nothing translated."""
        sys.stdout.buffer.write(self.mark + text.encode())


def read_analysed(file: Input, projects: Projects) -> Source:
    """Raises `UnreadableFile`, also for a file that is too big to analyse."""
    try:
        has_mark = _first_bytes(file).startswith(codecs.BOM_UTF8)
    except OSError as error:
        raise UnreadableFile(error.strerror) from error
    analysis = file.open(projects).analyse()
    if analysis.refusal:
        raise UnreadableFile(analysis.refusal)
    return Source(analysis, codecs.BOM_UTF8 * has_mark)


def _first_bytes(file: Input) -> bytes:
    if file.path is None:
        assert isinstance(sys.stdin.buffer, io.BufferedReader)
        return sys.stdin.buffer.peek(len(codecs.BOM_UTF8))
    # A named pipe can be read only once.
    if not file.path.is_file():
        return b""
    with file.path.open("rb") as stream:
        return stream.read(len(codecs.BOM_UTF8))
