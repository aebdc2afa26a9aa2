"""Adds a dialect file to a project, which it starts if there is none."""

from __future__ import annotations

import os
import re
from itertools import chain, count
from pathlib import Path

from mie_lsp.syntax.toml_edits import TomlEditor, spell_value
from mie_lsp.workspace.files import UnreadableFile, read_file
from mie_lsp.workspace.project import SETTINGS_FILE
from mie_lsp.workspace.settings import Settings
from mie_lsp.workspace.toml_file import TomlFile
from mie_lsp.workspace.writing import FileChanged, replace_source

_whole_folder = re.compile(r"((?:[\w-][\w .-]*/)*)(?:\*\*/)?\*\.toml").fullmatch
"""A pattern that takes in every dialect file of one folder inside the project."""


def add_dialect_file(root: Path, dialect: str, text: str) -> Path:
    """No file is overwritten: one that has the dialect already is only named in the settings.

    Raises `UnreadableFile`, and then leaves no new file behind.
    """
    settings = root / SETTINGS_FILE
    patterns = Settings(TomlFile(settings).data).dialects
    folder = next((match[1] for match in map(_whole_folder, patterns) if match), None)
    stems = chain([dialect], (f"{dialect}-{number}" for number in count(2)))
    paths = (root / (folder or "") / f"{stem}.toml" for stem in stems)
    path = next(each for each in paths if each.name != SETTINGS_FILE and _serves(each, dialect))
    is_created = False
    try:
        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as stream:
                is_created = True
                stream.write(text.encode())
        if folder is None and path.name not in patterns:
            _name(settings, path.name)
    except (OSError, FileChanged, UnreadableFile) as error:
        if is_created:
            path.unlink()
        raise UnreadableFile(str(error) or f"`{SETTINGS_FILE}` changed meanwhile") from error
    return path


def _serves(path: Path, dialect: str) -> bool:
    return not os.path.lexists(path) or TomlFile(path).data.get("name") == dialect


def _name(settings: Path, name: str) -> None:
    if not os.path.lexists(settings):
        with settings.open("x", encoding="utf-8") as stream:
            stream.write(f"dialects = {spell_value([name])}\n")
        return
    contents, file = read_file(settings), TomlFile(settings)
    if file.failure:
        raise UnreadableFile(f"`{SETTINGS_FILE}` is not valid TOML")
    editor, key = TomlEditor(contents.text), ("dialects",)
    if "dialects" in file.data:
        editor.extend(key, [name])
    else:
        editor.add(key, [name])
    replace_source(settings, contents, editor.text())
