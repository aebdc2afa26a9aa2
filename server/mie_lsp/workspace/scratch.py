"""Puts a text that is on no disk where a user's command can read it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mie_lsp.workspace.project import Project


@contextmanager
def scratch_file(text: str, name: str, project: Project) -> Iterator[Path]:
    """In a temporary folder, with copies of the project's settings and dialects.

    So a command that is `mie-lsp` itself finds them. Raises `OSError`.
    """
    with TemporaryDirectory(prefix="mie-lsp-", ignore_cleanup_errors=True) as folder:
        path = _copy_project(project, Path(folder)) / name
        path.write_bytes(text.encode(errors="replace"))
        yield path


def _copy_project(project: Project, folder: Path) -> Path:
    """Gives the folder of the copy of `mie.toml`."""
    if project.root is None:
        return folder
    # One that is no regular file is reported as a mistake in the project, and may never end.
    files = [each for each in project.files if each.is_file()]
    common = os.path.commonpath([project.root, *files])
    for file in files:
        copy = folder / file.relative_to(common)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return folder / project.root.relative_to(common)
