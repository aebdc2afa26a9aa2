"""The dialects and settings that apply to a file: those of the nearest `mie.toml` above it."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from mie_lsp.asm.context import Context
from mie_lsp.base.record import Record
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.incremental.report import DEFAULT_SEVERITIES, Severities
from mie_lsp.syntax.banners import STANDARD_BANNERS, Banners
from mie_lsp.workspace import globs
from mie_lsp.workspace.compiler_settings import CompilerSettings
from mie_lsp.workspace.settings import Settings
from mie_lsp.workspace.toml_file import ConfigError, TomlFile

SETTINGS_FILE = "mie.toml"
MOST_CONFIG_ERRORS = 100
"""That are reported for one project at a time."""

_log = logging.getLogger(__name__)
_QUICK_SEARCH_SECONDS = 0.002
_REST_PER_SEARCH = 100


class Project(Record, eq=False):
    registry: Registry = builtin_registry()
    severities: Severities = DEFAULT_SEVERITIES
    indent: str | None = None
    """One level of indentation for the formatter, if the project sets it."""
    root: Path | None = None
    """The folder of `mie.toml`, if there is one."""
    exclude: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    """`mie.toml` and the dialect files."""
    config_errors: tuple[ConfigError, ...] = ()
    """In those files. All that they do not touch is in force."""
    banners: Banners = STANDARD_BANNERS
    compiler: CompilerSettings = CompilerSettings()

    @cached_property
    def context(self) -> Context:
        """What the parser has learnt from the project's files."""
        return Context(self.registry)

    def excludes(self, path: Path) -> bool:
        if not (self.exclude and self.root):
            return False
        names = Path(os.path.relpath(path, self.root)).parts
        return any(globs.covers(pattern, names) for pattern in self.exclude)

    def is_read_from(self, path: Path) -> bool:
        return Path(os.path.abspath(path)) in self.files


class Projects:
    """Finds the project of each file. It is the same object until one of its files changes."""

    def __init__(self) -> None:
        self._default = Project()
        self._loaders: dict[str, _Loader] = {}
        self._by_folder: dict[str, Project] = {}

    def of(self, path: Path | None) -> Project:
        """`path` is None for a text that is no file."""
        return self._find(os.path.dirname(os.path.abspath(path))) if path else self._default

    def of_folder(self, folder: Path) -> Project:
        return self._find(os.path.abspath(folder))

    def expire(self, thoroughly: bool = False) -> None:
        """Look at the disk again for the next answers. That is cheap enough for each keystroke.

        A pattern that is slow to search is searched only now and then, unless `thoroughly`.
        """
        self._by_folder.clear()
        if thoroughly:
            for loader in self._loaders.values():
                loader.next_search = 0

    def config_errors(self) -> list[ConfigError]:
        """Of the projects that have been asked for."""
        return config_errors_of(self._by_folder.values())

    def _find(self, folder: str) -> Project:
        passed = []
        while (project := self._by_folder.get(folder)) is None:
            passed.append(folder)
            if project := self._rooted_at(folder):
                break
            folder = os.path.dirname(folder)
        self._by_folder.update(dict.fromkeys(passed, project))
        return project

    def _rooted_at(self, folder: str) -> Project | None:
        if not os.path.lexists(os.path.join(folder, SETTINGS_FILE)):
            self._loaders.pop(folder, None)
            return self._default if os.path.dirname(folder) == folder else None
        if folder not in self._loaders:
            self._loaders[folder] = _Loader(Path(folder))
        return self._loaders[folder].project()


def config_errors_of(projects: Iterable[Project]) -> list[ConfigError]:
    """Each once, also where projects share a dialect file."""
    config_errors = (each for project in dict.fromkeys(projects) for each in project.config_errors)
    return list({(each.path, each.diagnostic): each for each in config_errors}.values())


class _Loader:
    """Keeps one project in step with its files, and redoes only what a change touches."""

    def __init__(self, root: Path) -> None:
        self.next_search = 0.0
        self._root = root
        self._project: Project | None = None
        self._read_settings()
        self._paths: list[Path] = []
        self._pattern_errors: list[str] = []
        self._dialects: dict[Path, TomlFile] = {}
        self._registry: Registry = builtin_registry()

    def project(self) -> Project:
        if not self._file.is_current():
            self._read_settings()
        if time.monotonic() >= self.next_search:
            self._search()
        self._read_dialects()
        if self._project is None:
            _log.info("loaded %r with %d dialect files", str(self._file.path), len(self._dialects))
            settings = self._settings
            self._project = Project(
                self._registry,
                settings.severities,
                settings.indent,
                self._root,
                settings.exclude,
                (self._file.path, *self._dialects),
                self._config_errors(),
                settings.banners,
                settings.compiler,
            )
        return self._project

    def _read_settings(self) -> None:
        self._file = TomlFile(self._root / SETTINGS_FILE)
        self._settings = Settings(self._file.data)
        self._project = None
        self.next_search = 0

    def _search(self) -> None:
        started = time.thread_time()
        paths, errors = [], []
        for pattern in dict.fromkeys(self._settings.dialects):
            try:
                found = globs.expand(self._root, pattern)
            except globs.TooBroad:
                most = f"{globs.MOST_FOLDERS:,}"
                errors.append(f"`{pattern}` searches more than {most} folders; name fewer")
                continue
            found = [path for path in found if path.name != SETTINGS_FILE]
            paths += found
            # A wildcard may wait for a project's first dialect.
            if not found and set(pattern).isdisjoint("*?["):
                advice = "write a dialect file's path from the folder of `mie.toml`, or remove it"
                errors.append(f"no file matches `{pattern}`; {advice}")
        if errors != self._pattern_errors:
            self._project = None
        # A file that a link leads to as well would define its dialect twice.
        by_target: dict[str, Path] = {}
        for path in paths:
            by_target.setdefault(os.path.realpath(path), path)
        self._paths, self._pattern_errors = list(by_target.values()), errors
        if (took := time.thread_time() - started) > _QUICK_SEARCH_SECONDS:
            self.next_search = time.monotonic() + took * _REST_PER_SEARCH

    def _read_dialects(self) -> None:
        current = {path: file for path, file in self._dialects.items() if file.is_current()}
        files = [current.get(path) or TomlFile(path) for path in self._paths]
        if files != list(self._dialects.values()):
            self._dialects = {file.path: file for file in files}
            readable = [DialectFile(file.path, file.data) for file in files if not file.failure]
            base = builtin_registry()
            self._registry = Registry(readable, base) if readable else base
            self._project = None

    def _config_errors(self) -> tuple[ConfigError, ...]:
        errors = [
            *((self._file, error.key, error.message) for error in self._settings.errors),
            *((self._file, ("dialects",), message) for message in self._pattern_errors),
            *((self._dialects[e.path], e.key, e.message) for e in self._registry.errors),
        ]
        config_errors = [
            file.failure for file in (self._file, *self._dialects.values()) if file.failure
        ]
        config_errors += [
            file.error_at(key, message) for file, key, message in errors[:MOST_CONFIG_ERRORS]
        ]
        return tuple(sorted(config_errors, key=lambda each: (each.path, each.diagnostic.span)))
