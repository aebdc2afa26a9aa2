"""The files that a command's arguments name."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mie_lsp.cli import formats
from mie_lsp.cli.output import is_standard_output, write_error
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import (
    BadBytes,
    Contents,
    UnreadableFile,
    read_file,
    read_stream,
    sources_under,
)
from mie_lsp.workspace.project import Project, Projects
from mie_lsp.workspace.toml_file import ConfigError

OK, FOUND_ERRORS, CANNOT_RUN = 0, 1, 2
"""The exit codes."""

NOTHING_WRITTEN = "mie-lsp: nothing is written while the settings or dialects have mistakes"
_EMPTIED = (
    "the shell emptied this file for `>` before the command started; restore it from your editor "
    "or version control. `fmt`, `check --fix` and `opt -o` can change a file in place"
)


class Input(NamedTuple):
    name: str
    """As it is shown to the user."""
    path: Path | None
    """None for standard input."""

    def project(self, projects: Projects) -> Project:
        """Standard input has the project of the working folder."""
        return projects.of(self.path) if self.path else projects.of_folder(Path())

    def read(self, errors: BadBytes = "strict") -> Contents:
        """Raises `UnreadableFile`."""
        contents = self._read(errors)
        if not contents.text and is_standard_output(self.path or sys.stdin):
            raise UnreadableFile(_EMPTIED)
        return contents

    def _read(self, errors: BadBytes) -> Contents:
        if self.path is None:
            if sys.stdin is None:
                raise UnreadableFile("standard input is closed")
            return read_stream(sys.stdin.buffer, errors)
        if self.path.suffix == ".toml" and os.path.exists(self.path):
            raise UnreadableFile("this is TOML, not Mie; name a dialect file in `mie.toml`")
        return read_file(self.path, errors)

    def open(self, projects: Projects) -> Document:
        """Raises `UnreadableFile`."""
        return Document(self.read().text, self.project(projects), self.path)


def input_of(argument: str) -> Input:
    return Input("<stdin>", None) if argument == "-" else Input(argument, Path(argument))


def find_inputs(arguments: Sequence[str], projects: Projects) -> list[Input]:
    """Each file once. A folder that cannot be listed is kept, so that reading it says why.

    Naming `mie.toml` or one of its dialect files only loads that project.
    """
    found: dict[str | None, Input] = {}
    for named in map(input_of, arguments):
        inputs = [named]
        if named.path and os.path.isdir(named.name):
            projects.of_folder(named.path)
            unlisted: list[OSError] = []
            paths = [*sources_under(named.path, unlisted.append)]
            inputs = [
                Input(str(path), Path(path)) for path in paths + [e.filename for e in unlisted]
            ]
        for each in inputs:
            project = each.project(projects)
            if not (each.path and (project.excludes(each.path) or project.is_read_from(each.path))):
                found.setdefault(os.path.realpath(each.path) if each.path else None, each)
    return list(found.values())


def report_mistakes(config_errors: Sequence[ConfigError]) -> int:
    """Print the mistakes in settings and dialects, and give the exit code.

    For a command that only reports, and can do the rest of its work.
    """
    for path, _, diagnostic in config_errors:
        write_error(formats.concise(shown_name(path), diagnostic))
    return CANNOT_RUN if config_errors else OK


def stop_at_mistakes(config_errors: Sequence[ConfigError]) -> None:
    """For a command that makes or changes text, which the wrong settings would spoil."""
    if report_mistakes(config_errors):
        write_error(NOTHING_WRITTEN)
        raise SystemExit(CANNOT_RUN)


def shown_name(path: Path) -> str:
    """Relative to the working folder, if it is in there."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
