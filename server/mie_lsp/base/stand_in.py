"""A text far past a limit is not kept. One just past it stands in, and gets the same refusal."""

from __future__ import annotations

from mie_lsp.base import limits


def stand_in_for(source: str) -> str | None:
    """None, unless even the lines of the text would take too much memory: 65 bytes or more each."""
    if len(source) > 2 * limits.FILE_CHARACTERS:
        return too_many_characters()
    most = 2 * limits.FILE_LINES
    if len(source) > most and max(source.count("\n"), source.count("\r")) > most:
        return "\n" * limits.FILE_LINES
    return None


def too_many_characters() -> str:
    return " " * (limits.FILE_CHARACTERS + 1)
