"""The path patterns of `mie.toml`: `*`, `?` and `[abc]` within a name, and `**` for any folders.

pathspec reads `./build` and `!a` otherwise, and neither wcmatch nor `glob` bounds its search.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

MOST_FOLDERS = 10_000
_ANY_FOLDERS = "**"


class TooBroad(Exception):
    """The pattern leads through more than `MOST_FOLDERS` folders."""


def expand(root: Path, pattern: str) -> list[Path]:
    """The paths that match, sorted. No wildcard takes a hidden name, and `**` follows no link."""
    listings: dict[str, list[os.DirEntry[str]]] = {}

    def entries(folder: str) -> list[os.DirEntry[str]]:
        if folder not in listings:
            if len(listings) == MOST_FOLDERS:
                raise TooBroad
            listings[folder] = _list(folder)
        return listings[folder]

    found = {str(root)}
    parts = PurePath(pattern).parts
    for part in (*parts, "*") if parts[-1:] == (_ANY_FOLDERS,) else parts:
        if part == _ANY_FOLDERS:
            pending = list(found)
            while pending:
                inner = {e.path for e in entries(pending.pop()) if e.is_dir(follow_symlinks=False)}
                pending += inner - found
                found |= inner
        elif any(wildcard in part for wildcard in "*?["):
            found = {e.path for each in found for e in entries(each) if fnmatchcase(e.name, part)}
        else:
            found = {os.path.normpath(os.path.join(each, part)) for each in found}
    return [Path(each) for each in sorted(found) if os.path.lexists(each)]


def covers(pattern: str, names: Sequence[str]) -> bool:
    """Whether the pattern matches the relative path `names`, or a folder that it is in.

    As in `.gitignore`, a pattern with no `/` before its end matches at any depth.
    """
    parts = PurePath(pattern.lstrip("/")).parts
    depths = {0} if "/" in pattern.rstrip("/") else set(range(len(names)))
    for part in parts:
        if part == _ANY_FOLDERS:
            depths = set(range(min(depths, default=len(names)), len(names)))
        else:
            depths = {at + 1 for at in depths if at < len(names) and fnmatchcase(names[at], part)}
    return bool(depths)


def _list(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not entry.name.startswith(".")]
    except OSError:
        return []
