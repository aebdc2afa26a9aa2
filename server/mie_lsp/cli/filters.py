"""For the commands that read a file's text and write it out again, changed."""

from __future__ import annotations

import codecs
import io
import sys
from pathlib import Path
from typing import NamedTuple

from mie_lsp.cli.inputs import Input
from mie_lsp.features.markup import printable
from mie_lsp.text import BOM
from mie_lsp.workspace.analysis import Analysis
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects
from mie_lsp.workspace.writing import replace_source


class Source(NamedTuple):
    document: Document
    mark: str
    """The byte-order mark, if the file has one."""

    @property
    def analysis(self) -> Analysis:
        return self.document.analysis

    def write(self, text: str) -> None:
        """Write the changed text to standard output."""
        write_out(self.mark + text)


def write_out(text: str) -> None:
    """A pipe or a file gets the exact bytes. A terminal gets none that could steer it."""
    if sys.stdout.isatty():
        text = printable(text.replace("\r\n", "\n").replace("\r", "\n"))
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def read_analysed(file: Input, projects: Projects) -> Source:
    """Raises `UnreadableFile`, also for a file that is too big to analyse."""
    try:
        has_mark = _first_bytes(file).startswith(codecs.BOM_UTF8)
    except OSError as error:
        raise UnreadableFile(error.strerror) from error
    document = file.open(projects)
    if refusal := document.analyse().refusal:
        raise UnreadableFile(refusal)
    if document.has_failed:
        raise UnreadableFile("left as it is, after an internal error in the analysis")
    return Source(document, BOM * has_mark)


def replace_file(path: Path, text: str) -> None:
    """Raises `UnreadableFile`, and then has changed nothing."""
    try:
        replace_source(path, text)
    except OSError as error:
        raise UnreadableFile(f"cannot write the file: {error.strerror}") from error


def _first_bytes(file: Input) -> bytes:
    if file.path is None:
        assert isinstance(sys.stdin.buffer, io.BufferedReader)
        return sys.stdin.buffer.peek(len(codecs.BOM_UTF8))
    # A named pipe can be read only once.
    if not file.path.is_file():
        return b""
    with file.path.open("rb") as stream:
        return stream.read(len(codecs.BOM_UTF8))
