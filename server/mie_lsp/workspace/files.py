"""Reading `.mie` files, and finding them."""

from __future__ import annotations

import codecs
import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple, TextIO

from mie_lsp.base import limits
from mie_lsp.base.stand_in import too_many_characters
from mie_lsp.base.text import BOM

SUFFIX = ".mie"
_MOST_BYTES = 4 * limits.FILE_CHARACTERS + 4
_CHUNK = 2**24

BadBytes = Literal["strict", "replace"]
"""Replacing suits only a text that is never written back, such as C with comments in Latin-1."""


class Stamp(NamedTuple):
    """Changes when a file does."""

    changed_ns: int
    modified_ns: int
    size: int
    inode: int


class Contents(NamedTuple):
    mark: str
    """The byte-order mark, or "" if there is none."""
    text: str

    def file_with(self, text: str) -> str:
        """What the file holds once this text has replaced its own."""
        return self.mark + text


class UnreadableFile(Exception):
    """The message gives the cause, but not the file's name."""


class NotUtf8(UnreadableFile):
    def __init__(self, byte: int, row: int) -> None:
        super().__init__(f"not UTF-8: byte 0x{byte:02X} on line {row + 1}; save the file as UTF-8")
        self.row = row


def read_source(path: Path) -> str:
    """The file's text with its line endings, and without a byte-order mark."""
    return read_file(path).text


def read_file(path: Path, errors: BadBytes = "strict") -> Contents:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, errors)
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error)) from error


def read_stream(stream: BinaryIO, errors: BadBytes = "strict") -> Contents:
    data = bytearray()
    try:
        while chunk := stream.read(_CHUNK):
            data += chunk
            if len(data) > _MOST_BYTES:
                return Contents("", too_many_characters())
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error)) from error
    return Contents(BOM if data.startswith(codecs.BOM_UTF8) else "", decode(data, errors))


def decode(data: bytes | bytearray, errors: BadBytes = "strict") -> str:
    """Every file of a user's becomes text here. It loses its byte-order mark."""
    try:
        return data.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        row = len((error.object[: error.start] + b".").splitlines()) - 1
        raise NotUtf8(error.object[error.start], row) from error


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino)


def is_same_file(one: Path | TextIO | None, other: Path | TextIO | None) -> bool:
    """Whether both lead to one regular file. A standard stream that is closed is None."""
    if one is None or other is None:
        return False
    try:
        first, second = (os.stat(x if isinstance(x, Path) else x.fileno()) for x in (one, other))
    except OSError:
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)


def sources_under(
    folder: Path,
    on_error: Callable[[OSError], None] | None = None,
    suffixes: tuple[str, ...] = (SUFFIX,),
) -> Iterator[Path]:
    """The `.mie` files at any depth, sorted. Hidden names and linked folders are passed over.

    So are pipes and devices, which may never end.
    """
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if name.endswith(suffixes) and not name.startswith("."):
                path = Path(parent, name)
                if os.path.isfile(path) or not os.path.exists(path):
                    yield path
