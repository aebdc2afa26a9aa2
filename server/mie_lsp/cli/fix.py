"""`mie-lsp check --fix`"""

from __future__ import annotations

import codecs
import io
import sys

from mie_lsp.cli.inputs import Input
from mie_lsp.features.legacy import LEGACY, modernise
from mie_lsp.text import apply_edits
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects
from mie_lsp.workspace.writing import replace_source


def fix(file: Input, projects: Projects) -> tuple[Document, bool]:
    """The document as it is afterwards, and whether it changed. Raises `UnreadableFile`.

    Standard input goes to standard output, changed or not.
    """
    has_mark = file.path is None and _input_starts_with(codecs.BOM_UTF8)
    document = file.open(projects)
    if refusal := document.analyse().refusal:
        raise UnreadableFile(refusal)
    source = str(document.text)
    fixed = _modernised(document, source)
    if file.path is None:
        sys.stdout.buffer.write(fixed.encode("utf-8-sig" if has_mark else "utf-8"))
    elif fixed != source:
        try:
            replace_source(file.path, fixed)
        except OSError as error:
            raise UnreadableFile(f"cannot write the file: {error.strerror}") from error
    if fixed != source:
        document.replace(fixed)
    return document, fixed != source


def _modernised(document: Document, source: str) -> str:
    """A legacy spelling stays if the project allows it, or a mark says that it is intended."""
    if document.project.severities[LEGACY] is None:
        return source
    marks = [
        mark for mark in document.expectations.marks if mark.code == LEGACY and not mark.repeats
    ]
    intended = {row for mark in marks for row in range(mark.first_row, mark.last_row + 1)}
    edits = modernise(document.analysis)
    return apply_edits(source, [edit for edit in edits if edit.span.start.row not in intended])


def _input_starts_with(prefix: bytes) -> bool:
    assert isinstance(sys.stdin.buffer, io.BufferedReader)
    return sys.stdin.buffer.peek(len(prefix)).startswith(prefix)
