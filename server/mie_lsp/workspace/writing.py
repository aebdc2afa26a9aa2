"""Rewrites a user's file without ever leaving it half written."""

from __future__ import annotations

import codecs
import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def replace_source(path: Path, source: str) -> None:
    """Replace the text that `read_source` gave. Raises `OSError`, and then has changed nothing.

    The file keeps its byte-order mark, its mode and its owner, and a symlink stays one.
    """
    target = path.resolve(strict=True)
    if not target.is_file() or not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "not a regular file that may be written")
    with target.open("rb") as original:
        has_mark = original.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=".mie-lsp-")
    try:
        with open(descriptor, "wb") as stream:
            stream.write(source.encode("utf-8-sig" if has_mark else "utf-8"))
            stream.flush()
            os.fsync(descriptor)
        if os.name == "posix":
            with suppress(PermissionError):
                os.chown(temporary, target.stat().st_uid, target.stat().st_gid)
        shutil.copymode(target, temporary)
        os.replace(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise
