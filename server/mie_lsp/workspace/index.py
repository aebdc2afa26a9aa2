"""Keeps a digest of each `.mie` file in some folders, and tells which files need another look."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from mie_lsp.base import limits
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.nodes import Module
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import Stamp, UnreadableFile, read_source, sources_under, stamp_of
from mie_lsp.workspace.project import Projects

_Digest = TypeVar("_Digest")
_log = logging.getLogger(__name__)


class Scanned(NamedTuple):
    identity: Hashable
    stamp: Stamp


class _Version(NamedTuple):
    scanned: Scanned
    registry: Registry


def scan(folders: Iterable[Path]) -> dict[Path, Scanned]:
    """Symbolic links come last. It shares nothing, so it may run on another thread."""
    paths = sorted((p for folder in folders for p in sources_under(folder)), key=os.path.islink)
    return {path: Scanned(identity_of(path), stamp) for path in paths if (stamp := stamp_of(path))}


def identity_of(path: Path) -> Hashable:
    """The same for every name of one file, whatever links lead to it."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def may_name(path: Path, symbol: str) -> bool:
    """For a file that is not indexed: False if its bytes show that it lacks this bare name."""
    try:
        if path.stat().st_size > limits.FILE_CHARACTERS:
            return True
        # Without its zeros, a name is the same in UTF-16 as in ASCII.
        data = path.read_bytes().replace(b"\0", b"")
    except OSError:
        return True
    return re.search(rb'[@."]%b(?![\w.])' % re.escape(symbol.encode()), data) is not None


def may_declare(path: Path, symbol: str) -> bool:
    """Stricter, since a dump that is too big to index names many functions of its sources."""
    name = re.escape(symbol.encode())
    declaration = re.compile(rb'[@.]%b(?![\w.]).*\{\s*\}|[".]%b"' % (name, name))
    try:
        with path.open("rb") as lines:
            return any(declaration.search(line.replace(b"\0", b"")) for line in lines)
    except OSError:
        return True


class Index(Generic[_Digest]):
    def __init__(
        self,
        projects: Projects,
        digest: Callable[[Module], _Digest],
        analyse: Callable[[Document], object] = Document.analyse,
        discard: Callable[[Document], None] = Document.discard,
    ) -> None:
        self.digests: dict[Path, _Digest] = {}
        self.unread: dict[Path, str] = {}
        """The files that have no digest, and why."""
        self._projects, self._digest = projects, digest
        self._analyse, self._discard = analyse, discard
        self._read: dict[Path, _Version] = {}
        self._found: dict[Path, _Version] = {}

    def take_stock(self, files: Mapping[Path, Scanned]) -> list[Path]:
        """Forget the files that are gone or excluded. Gives those that are new or have changed.

        A file with several names is kept under the first that is not excluded.
        """
        self._found, taken = {}, set()
        for path, scanned in files.items():
            project = self._projects.of(path)
            if scanned.identity not in taken and not project.excludes(path):
                taken.add(scanned.identity)
                self._found[path] = _Version(scanned, project.registry)
        for path in [path for path, read in self._read.items() if self._found.get(path) != read]:
            del self._read[path]
            self.digests.pop(path, None)
            self.unread.pop(path, None)
        return [path for path in self._found if path not in self._read]

    def identity(self, path: Path) -> Hashable:
        return self._found[path].scanned.identity

    def read(self, path: Path) -> None:
        """Digest one of those files. One that cannot be read is passed over."""
        try:
            self._read_digest(path)
        except UnreadableFile as error:
            _log.info("not indexed: %s: %s", path, error)
            self.unread[path] = str(error)
        except Exception:
            _log.exception("internal error in the index")
            self.unread[path] = "there was an internal error"
        self._read[path] = self._found[path]

    def _read_digest(self, path: Path) -> None:
        document = Document(read_source(path), self._projects.of(path), path)
        self._analyse(document)
        if cause := document.analysis.refusal:
            raise UnreadableFile(cause)
        self.digests[path] = self._digest(document.analysis.module)
        self._discard(document)
