"""The command behind the fix "Draft a dialect file".

The server writes the files itself. An editor would leave a workspace edit unsaved, and dialects
are read from the disk.
"""

from __future__ import annotations

import sys
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mie_lsp.base.processes import Invocation
from mie_lsp.lsp.commands import run_command
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.view import View
from mie_lsp.syntax.tokens import is_word
from mie_lsp.views.markup import notice
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.new_dialect import add_dialect_file
from mie_lsp.workspace.project import SETTINGS_FILE

COMMAND = "mie.draftDialect"

# `-P` keeps the project's folder off the path of modules.
_INFER = (sys.executable, "-P", "-m", "mie_lsp", "dialect", "infer", "-")


def root_for(session: Session, view: View) -> Path | None:
    """Where the document's `mie.toml` is, or is to be. None for a text that has no folder."""
    path, root = view.document.path, view.document.project.root
    if root or path is None:
        return root
    folders = (each for each in session.folders() if path.is_relative_to(each))
    return max(folders, key=lambda each: len(each.parts), default=path.parent)


async def draft_dialect(session: Session, uri: str, dialect: str) -> None:
    asked = session.ask(uri, lambda view: (root_for(session, view), str(view.text)))
    root, source = await asked if asked else (None, "")
    if root is None or not is_word(dialect):
        raise JsonRpcInvalidParams("expected a command as a code action gave it")
    try:
        text, remark = await _infer(root, dialect, source)
        path = add_dialect_file(root, dialect, text)
    except (OSError, UnreadableFile) as error:
        _show(session, types.MessageType.Error, f"cannot draft `{dialect}`: {error}")
        return
    session.tracker.check_all(thoroughly=True)
    name = path.relative_to(root).as_posix()
    advice = remark or f"`mie-lsp dialect infer --update {name} PATH` learns from more files"
    _show(session, types.MessageType.Info, f"`{SETTINGS_FILE}` now has `{name}`; {advice}")
    if session.capability("window.show_document.support"):
        session.window_show_document(types.ShowDocumentParams(path.as_uri(), take_focus=True))


async def _infer(root: Path, dialect: str, source: str) -> tuple[str, str]:
    """The draft, and the first thing that was said of it.

    It analyses the text several times, so it gets a process of its own and delays no request.
    """
    words = [*_INFER, f"--dialect={dialect}"]
    result = await run_command(Invocation(words, root, stdin=source.encode(errors="replace")))
    remark = result.stderr.decode(errors="replace").partition("\n")[0].removeprefix("mie-lsp: ")
    if not result.stdout or result.exit_code not in (0, 1):
        raise UnreadableFile(remark)
    return result.stdout.decode(), remark


def _show(session: Session, kind: types.MessageType, text: str) -> None:
    session.window_show_message(types.ShowMessageParams(kind, notice(f"mie-lsp: {text}")))
