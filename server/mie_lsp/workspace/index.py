"""Keeps a digest of each `.mie` file in some folders, and tells which files need another look."""

from __future__ import annotations

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.nodes import Module
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import Stamp, UnreadableFile, read_source, sources_under, stamp_of
from mie_lsp.workspace.project import Projects

_Digest = TypeVar("_Digest")
_log = logging.getLogger(__name__)


class _Version(NamedTuple):
    stamp: Stamp
    registry: Registry


def scan(folders: Iterable[Path]) -> dict[Path, Stamp]:
    """It shares nothing, so it may run on another thread."""
    paths = (path for folder in folders for path in sources_under(folder))
    return {path: stamp for path in paths if (stamp := stamp_of(path))}


class Index(Generic[_Digest]):
    def __init__(
        self, projects: Projects, digest: Callable[[Module], Generator[None, None, _Digest]]
    ) -> None:
        self.digests: dict[Path, _Digest] = {}
        self._projects, self._digest = projects, digest
        self._read: dict[Path, _Version] = {}
        self._found: dict[Path, _Version] = {}

    def take_stock(self, stamps: Mapping[Path, Stamp]) -> list[Path]:
        """Forget the files that are gone or excluded. Gives those that are new or have changed."""
        self._found = {
            path: _Version(stamp, project.registry)
            for path, stamp in stamps.items()
            if not (project := self._projects.of(path)).excludes(path)
        }
        for path in [path for path, read in self._read.items() if self._found.get(path) != read]:
            del self._read[path]
            self.digests.pop(path, None)
        return [path for path in self._found if path not in self._read]

    def read(self, path: Path) -> Generator[object, None, None]:
        """Digest one of those files in short steps. One that cannot be read is passed over."""
        try:
            yield from self._analyse(path)
        except UnreadableFile as error:
            _log.info("not indexed: %s: %s", path, error)
        except Exception:
            _log.exception("internal error in the index")
        self._read[path] = self._found[path]

    def _analyse(self, path: Path) -> Iterator[object]:
        document = Document(read_source(path), self._projects.of(path), path)
        yield from document.steps()
        self.digests[path] = yield from self._digest(document.analysis.module)
