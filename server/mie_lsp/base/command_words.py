"""A user's command as a list of words. No shell ever reads it."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

PLACEHOLDER = "{}"


def split_command(text: str) -> list[str]:
    """As a POSIX shell would. Raises `ValueError`, whose message is for the user."""
    words = shlex.split(text)
    if not words or "\0" in text:
        raise ValueError("expected a command")
    return words


def with_file(words: Sequence[str], path: Path) -> list[str]:
    """The path takes the place of each `{}`, or with none, comes last."""
    if PLACEHOLDER not in words:
        return [*words, str(path)]
    return [str(path) if word == PLACEHOLDER else word for word in words]
