"""`mie-lsp check --compiler`"""

from __future__ import annotations

from mie_lsp.cli.signals import cleanup_before_termination
from mie_lsp.compiler.checking import check_file, check_text, is_for_compiler
from mie_lsp.compiler.running import CannotStart
from mie_lsp.incremental.compiler_diagnostics import CompilerDiagnostics
from mie_lsp.workspace.document import Document


def ask_compiler(document: Document) -> tuple[CompilerDiagnostics | None, str | None]:
    """Its diagnostics, or why it could not be asked."""
    path, project = document.path, document.project
    if not project.compiler.check:
        return None, '--compiler needs a mie.toml with `[compiler]` and `check = "COMMAND {}"`'
    if not is_for_compiler(document.text, project):
        return None, None
    try:
        with cleanup_before_termination():
            # A pipe has been read to its end by now.
            if path and path.is_file():
                return check_file(path, document.text, project), None
            return check_text(document.text, project), None
    except CannotStart as error:
        return None, str(error)
