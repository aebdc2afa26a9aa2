"""The dialect file that `--update` names."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from mie_lsp.cli.filters import replace_file
from mie_lsp.cli.inputs import stop_at_mistakes
from mie_lsp.cli.output import complain, one_line, write_line
from mie_lsp.dialect_gen.dialect_file import CannotUpdate, Data, entries_in, updated
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.workspace.files import UnreadableFile, read_file, stamp_of
from mie_lsp.workspace.project import SETTINGS_FILE, Project, Projects
from mie_lsp.workspace.toml_file import ConfigError, TomlFile


class UpdatedFile:
    def __init__(self, name: str, projects: Projects, of_the_input: Project) -> None:
        """Raises `UnreadableFile`. A mistake in the file or in its project ends the command."""
        self.name, self.path = name, Path(os.path.abspath(name))
        if self.path.suffix != ".toml" or self.path.name == SETTINGS_FILE:
            raise UnreadableFile("expected a dialect file after `--update`, such as `toy.toml`")
        file = TomlFile(self.path)
        stop_at_mistakes([file.failure] if file.failure else [])
        self._contents = read_file(self.path)
        self.data: Data = dict(file.data)

        own = projects.of(self.path)
        self.project = own if any(map(self._is_it, own.files)) else of_the_input
        paths = self.project.files[1:]
        place = next((index for index, path in enumerate(paths) if self._is_it(path)), len(paths))
        self._is_in_use = place < len(paths)
        others = [DialectFile(path, TomlFile(path).data) for path in paths]
        self._before, self._after = others[:place], others[place + 1 :]

        errors = [each for each in self.registry(self.data).errors if each.path == self.path]
        stop_at_mistakes(
            [each for each in self.project.config_errors if not self._is_it(each.path)]
            + [file.error_at(each.key, each.message) for each in errors]
        )

    def registry(self, data: Data) -> Registry:
        """That of the project, if the file held this."""
        own = [DialectFile(self.path, data)] if data else []
        return Registry([*self._before, *own, *self._after], builtin_registry())

    def save(self, data: Data) -> None:
        """It lists the changes. Raises `UnreadableFile`, and then has changed nothing."""
        if data == self.data:
            return
        if errors := self.registry(data).errors:
            raise UnreadableFile(f"left as it is, since it would not load: {errors[0].message}")
        try:
            replace_file(self.path, self._contents, updated(self._contents.text, data))
        except CannotUpdate:
            message = "left as it is, since its layout has no place for the changes"
            raise UnreadableFile(f"{message}; give each entry a `[table]` of its own") from None
        old = entries_in(self.data)
        for key, entry in entries_in(data).items():
            if key not in old and not entry.get("amend"):
                write_line(one_line(f"added `{key.name}`"))
            elif keys := [each for each in _changed(old.get(key, {}), entry) if each != "amend"]:
                write_line(one_line(f"changed `{key.name}`: {', '.join(keys)}"))
        if not self._is_in_use:
            complain(self.name, f"to use it, name it under `dialects` in `{SETTINGS_FILE}`")

    def _is_it(self, path: Path) -> bool:
        return os.path.realpath(path) == os.path.realpath(self.path)


def _changed(old: Data, new: Data) -> Iterator[str]:
    """The keys of an entry, and of its sections."""
    for key, value in new.items():
        before = old.get(key, {})
        if isinstance(value, dict) and isinstance(before, dict):
            yield from (f"{key}.{name}" for name in value if value[name] != before.get(name))
        elif value != before:
            yield key


def stop_unless_awaited(config_errors: list[ConfigError]) -> None:
    """The project may name the file that the output is for: not there yet, or emptied by `>`."""
    stop_at_mistakes([each for each in config_errors if not _awaits_the_output(each)])


def _awaits_the_output(mistake: ConfigError) -> bool:
    stamp = stamp_of(mistake.path)
    is_empty = stamp is not None and stamp.size == 0
    return is_empty or mistake.diagnostic.message.startswith("no file matches")
