"""Rewrites a user's file without ever leaving it half written."""

from __future__ import annotations

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from mie_lsp.workspace.files import Contents, stamp_of


class FileChanged(Exception):
    """The file no longer holds what was read from it."""


def replace_source(path: Path, old: Contents, text: str) -> None:
    """Replace the text of `old`. Raises `OSError` or `FileChanged`, and then has changed nothing.

    The file keeps its byte-order mark, its mode and its owner, and a symlink stays one. Its other
    hard links keep the old text: only a write in place would reach them, and that can fail halfway.
    """
    target = path.resolve(strict=True)
    if not target.is_file() or not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "not a regular file that may be written")
    # Named before it is made, so that no signal can fall between making it and guarding it.
    temporary = target.with_name(f".mie-lsp-{os.urandom(8).hex()}")
    try:
        temporary.touch(0o600, exist_ok=False)
        with temporary.open("wb") as stream:
            stream.write((old.mark + text).encode())
            stream.flush()
            os.fsync(stream.fileno())
        if os.name == "posix":
            with suppress(PermissionError):
                os.chown(temporary, target.stat().st_uid, target.stat().st_gid)
        shutil.copymode(target, temporary)
        # Editors take no lock, so the best there is is to look as late as possible.
        if not _holds(target, old):
            raise FileChanged
        os.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def _holds(path: Path, contents: Contents) -> bool:
    """By its bytes, since a quick save may keep the stamp. The stamp covers the reading itself."""
    expected, stamp = (contents.mark + contents.text).encode(), stamp_of(path)
    with path.open("rb") as stream:
        return stream.read(len(expected) + 1) == expected and stamp_of(path) == stamp
