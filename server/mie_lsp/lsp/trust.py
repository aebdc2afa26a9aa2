"""Whether the user lets the server run a project's code. Every route to a command asks here.

The client says so in its initialization options:

    trustWorkspace    true, or nothing runs
    trustedFolders    paths that take the place of the workspace's folders
    trustedSettings   the text of `mie.toml`, if that text is what the user agreed to
    trustRemedy       how to give trust in this editor, for messages
"""

from __future__ import annotations

import os
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path

from mie_lsp.views.markup import notice
from mie_lsp.workspace.files import decode
from mie_lsp.workspace.project import Project
from mie_lsp.workspace.settings import Settings

_REMEDY = 'have the editor send the initialization option `"trustWorkspace": true` for its folder'


class Trust:
    def __init__(self, option: Callable[[str], object], folders: Callable[[], list[Path]]) -> None:
        self._option, self._workspace_folders = option, folders
        self._first_folders: list[Path] = []

    def begin(self) -> None:
        """Trust is given for the folders at the start, and not for one that is added later."""
        self._first_folders = self._workspace_folders()

    def refusal(self, path: Path | None, project: Project) -> str | None:
        """None if commands may run for a text, or else why not, with the remedy.

        `path` is None if the text has none.
        """
        if obstacle := self._obstacle(path, project):
            return f"{notice(obstacle)}; {self._option('trustRemedy') or _REMEDY}"
        return None

    def _obstacle(self, path: Path | None, project: Project) -> str | None:
        if self._option("trustWorkspace") is not True:
            return "the workspace is not trusted"
        folders = self._folders()
        if path and not _is_inside(path, folders):
            return f"{path.name} is outside the trusted folders"
        if project.root and not _is_inside(project.root, folders):
            return f"the mie.toml in {project.root} is outside the trusted folders"
        if not (path or project.root):
            return "this text is in no trusted folder"
        if not self._has_agreed_to(project):
            return "`[compiler]` in mie.toml has changed since it was trusted"
        return None

    def _folders(self) -> list[Path]:
        listed = self._option("trustedFolders")
        if listed is None:
            return [each for each in self._workspace_folders() if each in self._first_folders]
        names = listed if isinstance(listed, list) else []
        return [Path(each) for each in names if isinstance(each, str) and os.path.isabs(each)]

    def _has_agreed_to(self, project: Project) -> bool:
        text = self._option("trustedSettings")
        if text is None:
            return True
        try:
            agreed = tomllib.loads(decode(str(text).encode(errors="replace")))
        except tomllib.TOMLDecodeError:
            return False
        return Settings(agreed).compiler == project.compiler


def _is_inside(path: Path, folders: Iterable[Path]) -> bool:
    """A link may lead out of a folder, and the folder may itself be reached by one."""
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)
