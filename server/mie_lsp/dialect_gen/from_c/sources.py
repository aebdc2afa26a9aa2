"""Reads C files, and finds the place that an entry's `source` names."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from mie_lsp.dialect_gen.from_c.macros import macros_in
from mie_lsp.dialect_gen.from_c.registrations import SourcePlace, blocks_in
from mie_lsp.ir.definitions import Definition
from mie_lsp.workspace.files import UnreadableFile, read_file

_MOST_BYTES_SEARCHED = 200_000
_path_and_line = re.compile(r"(.*?)(?::([0-9]{1,9}))?", re.DOTALL).fullmatch


class SourceLine(NamedTuple):
    name: str
    """As the entry writes the path."""
    path: Path
    line: int


def source_of(place: SourcePlace, folder: Path) -> str:
    """For an entry. The path is from the folder, unless it was given whole and lies outside."""
    assert place.path
    is_elsewhere = place.path.is_absolute() and not place.path.is_relative_to(folder)
    path = place.path if is_elsewhere else Path(os.path.relpath(place.path, folder))
    return f"{path.as_posix()}:{place.line}"


def find_source(definition: Definition) -> SourceLine | None:
    """A relative path starts from the dialect file's folder, or the nearest one above that has it.

    The C may have been edited since the import, so the entry's macro is looked for again.
    """
    match = _path_and_line(definition.source)
    if not match or not match[1]:
        return None
    paths = (folder / match[1] for folder in definition.path.absolute().parents)
    path = next(filter(os.path.isfile, paths), None)
    if path is None:
        return None
    recorded = max(1, int(match[2] or 1))
    lines = _lines_defining(definition, path) or [recorded]
    line = min(lines, key=lambda each: abs(each - recorded))
    return SourceLine(match[1], Path(os.path.normpath(path)), line)


def _lines_defining(definition: Definition, path: Path) -> list[int]:
    try:
        if path.stat().st_size > _MOST_BYTES_SEARCHED:
            return []
        blocks = blocks_in(path, macros_in(read_file(path, "replace").text), [])
    except (OSError, UnreadableFile):
        return []
    name, section = definition.name.split(".", 1)[-1], definition.key[-2:-1]
    return [
        each.place.line for each in blocks if (each.name, (f"{each.kind}s",)) == (name, section)
    ]
