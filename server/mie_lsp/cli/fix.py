"""`mie-lsp check --fix`"""

from __future__ import annotations

from mie_lsp.base.text import apply_edits
from mie_lsp.cli.filters import read_analysed
from mie_lsp.cli.inputs import Input
from mie_lsp.features.actions.fix_all import fix_all
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Projects


def fix(file: Input, projects: Projects) -> tuple[Document, bool]:
    """The document as it is afterwards, and whether it changed. Raises `UnreadableFile`.

    Standard input goes to standard output, changed or not.
    """
    source = read_analysed(file, projects)
    document = source.document
    edits = fix_all(document)
    fixed = apply_edits(source.contents.text, edits)
    source.rewrite(fixed)
    if edits:
        document.replace(fixed)
    return document, bool(edits)
