"""Writes a user's file without leaving it half written, or changing who may read or write it.

A complete copy takes the file's place if nothing but the text would differ. Otherwise, as with a
file that has hard links or another owner, the copy is a backup while the file is overwritten.
"""

from __future__ import annotations

import errno
import os
import shutil
from pathlib import Path

from mie_lsp.base.interrupts import DeferredInterrupts
from mie_lsp.workspace.files import Contents, stamp_of


class FileChanged(Exception):
    """The file no longer holds what was read from it."""


def write_file(path: Path, data: bytes) -> None:
    """Create or replace it, or write to a device or a pipe. Raises `OSError`."""
    if path.is_file():
        _replace(path, data)
    elif path.exists():
        path.write_bytes(data)
    else:
        try:
            path.write_bytes(data)
        except BaseException:
            Path(os.path.realpath(path)).unlink(missing_ok=True)
            raise


def replace_source(path: Path, old: Contents, text: str) -> None:
    """Raises `OSError` or `FileChanged`, and then has changed nothing."""
    _replace(path, old.file_with(text).encode(), old.file_with(old.text).encode())


def _replace(path: Path, data: bytes, expected: bytes | None = None) -> None:
    target = path.resolve(strict=True)
    if not target.is_file() or not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "not a regular file that may be written")
    # Named before it is made, so that no signal can fall between making it and guarding it.
    copy = target.with_name(f".mie-lsp-{os.urandom(8).hex()}")
    try:
        copy.touch(0o600, exist_ok=False)
        _write_through(copy, data)
        can_stand_in = target.stat().st_nlink == 1 and _copy_access(target, copy)
        # Editors take no lock, so the best there is is to look as late as possible.
        if expected is not None and not _holds(target, expected):
            # It may have been given the same text through another of its hard links.
            if not _holds(target, data):
                raise FileChanged
        elif can_stand_in:
            os.replace(copy, target)
        else:
            _overwrite(target, data, copy)
    finally:
        copy.unlink(missing_ok=True)


def _copy_access(source: Path, copy: Path) -> bool:
    """Whether the copy now has the same owner, group, mode, ACL and extended attributes."""
    # Only on Linux can Python read an ACL, which is an extended attribute there.
    if not hasattr(os, "listxattr"):
        return False
    status = source.stat()
    try:
        os.chown(copy, status.st_uid, status.st_gid)
        wanted, inherited = _extended_attributes(source), _extended_attributes(copy)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(copy, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(copy, name, value)
        shutil.copymode(source, copy)
    except OSError:
        return False
    return True


def _extended_attributes(path: Path) -> dict[str, bytes]:
    return {name: os.getxattr(path, name) for name in os.listxattr(path)}


def _overwrite(target: Path, data: bytes, copy: Path) -> None:
    old = target.read_bytes()
    with DeferredInterrupts():
        try:
            _write_through(target, data)
        except OSError as error:
            try:
                # This needs no room on the disk that the file did not have.
                if not _holds(target, old):
                    _write_through(target, old)
            except OSError:
                kept = copy.rename(copy.with_suffix(".new"))
                cause = f"{error.strerror}; it is damaged, and its whole new text is in {kept}"
                raise OSError(error.errno, cause) from error
            raise


def _write_through(path: Path, data: bytes) -> None:
    with path.open("r+b") as stream:
        stream.write(data)
        stream.truncate()
        os.fsync(stream.fileno())


def _holds(path: Path, data: bytes) -> bool:
    """By its bytes, since a quick save may keep the stamp. The stamp covers the reading itself."""
    stamp = stamp_of(path)
    with path.open("rb") as stream:
        return stream.read(len(data) + 1) == data and stamp_of(path) == stamp
