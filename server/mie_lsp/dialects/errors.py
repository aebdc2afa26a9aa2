"""Mistakes in a dialect file."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

Key = tuple[str, ...]


class DefinitionError(Exception):
    """The value at a TOML key is wrong. The message says what to write instead."""

    def __init__(self, key: Key, message: str) -> None:
        super().__init__(f"{'.'.join(key)}: {message}")
        self.key = key
        self.message = message


class FileError(NamedTuple):
    path: Path
    key: Key
    message: str
