"""Runs `compiler.check` on a file when it is opened or saved, or its project changes.

Two initialization options adapt it to a client:

    compilerCheck   false, if the client shows no diagnostics
    trustNotice     how to say that the compiler is off: as an "error" in place of a warning, or
                    by the notification "mie/untrusted"
"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from threading import Event

from lsprotocol import types

from mie_lsp.base.text import Text
from mie_lsp.compiler.checking import check_file, is_for_compiler
from mie_lsp.compiler.running import CannotStart
from mie_lsp.incremental.compiler_diagnostics import CompilerDiagnostics
from mie_lsp.lsp.commands import LatestTasks, on_a_thread
from mie_lsp.lsp.session import DocumentEvent, Session
from mie_lsp.workspace.files import UnreadableFile, read_source
from mie_lsp.workspace.project import Project


def register(session: Session) -> None:
    session.document_listeners.append(_Checks(session).follow)


class _Checks:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._tasks = LatestTasks()
        self._checked: set[str] = set()
        """The documents that may have the compiler's diagnostics."""
        self._told: set[Path | None] = set()
        """The roots of the projects whose user knows that the compiler is off."""

    def follow(self, key: str, event: DocumentEvent) -> None:
        if event == "change":
            return
        self._tasks.cancel(key)
        buffer, project = self._session.buffers[key], self._session.tracker.assigned(key)
        path = buffer.document.path
        if event != "close" and path and self._is_wanted(path, project):
            self._checked.add(key)
            self._tasks.start(key, self._check(key, path, project))
        elif key in self._checked:
            self._checked.remove(key)
            buffer.take_from_compiler(None)

    async def _check(self, key: str, path: Path, project: Project) -> None:
        diagnostics = await on_a_thread(partial(_check_saved, path, project))
        self._session.buffers[key].take_from_compiler(diagnostics)

    def _is_wanted(self, path: Path, project: Project) -> bool:
        if not project.compiler.check or project.excludes(path):
            return False
        if self._session.option("compilerCheck") is False:
            return False
        refusal = self._session.trust.refusal(path, project)
        if refusal and project.root not in self._told:
            self._told.add(project.root)
            self._tell(f"Mie's `[compiler]` is off: {refusal}")
        return refusal is None

    def _tell(self, message: str) -> None:
        way = self._session.option("trustNotice")
        if way == "mie/untrusted":
            self._session.protocol.notify("mie/untrusted", {"message": message})
        else:
            kind = types.MessageType.Error if way == "error" else types.MessageType.Warning
            self._session.window_show_message(types.ShowMessageParams(kind, message))


def _check_saved(path: Path, project: Project, cancel: Event) -> CompilerDiagnostics | None:
    """The compiler reads the disk. What it says then follows its lines to the editor's text."""
    try:
        text = Text(read_source(path)) if path.is_file() else None
    except UnreadableFile:
        return None
    if text is None or not is_for_compiler(text, project):
        return None
    try:
        return check_file(path, text, project, cancel)
    except CannotStart as error:
        return CompilerDiagnostics(text, [], str(error))
