"""URIs. One document may be spelled several ways, and a client gets its own spelling back."""

from __future__ import annotations

import os
import re
from pathlib import Path
from urllib.parse import unquote

_OUTPUT_SCHEME = "mie-output:"
_file_uri = re.compile(r"file:(?://([^/]*))?(/.*)", re.IGNORECASE | re.DOTALL).fullmatch
_drive = re.compile(r"^/[A-Za-z]:")


def key_of(uri: str) -> str:
    """The same for every spelling of one document."""
    path = path_of(uri)
    return path.as_uri() if path else uri


def is_toml(uri: str) -> bool:
    """Some clients open a project's TOML files with us too."""
    return uri.lower().endswith(".toml")


def is_output(uri: str) -> bool:
    """Whether it is an editor's pane for what the user's compiler prints."""
    return uri.startswith(_OUTPUT_SCHEME)


def place_of(uri: str) -> Path | None:
    """The path whose project a document has. An output pane is named as if beside its input."""
    if is_output(uri):
        uri = "file:" + uri.removeprefix(_OUTPUT_SCHEME).partition("?")[0]
    return path_of(uri)


def path_of(uri: str) -> Path | None:
    """None if it is no file's URI, or holds what no path can."""
    match = _file_uri(uri)
    if match is None:
        return None
    # Some clients leave `#` and `?` in a file name unescaped, so neither ends the path.
    host, path = match[1], unquote(match[2], errors="surrogateescape")
    if drive := _drive.match(path):
        path = drive[0].lower() + path[drive.end() :]
        if os.name == "nt":
            path = path.removeprefix("/")
    path = f"//{host}{path}" if host and host != "localhost" else path
    try:
        return None if b"\0" in os.fsencode(path) else Path(path).absolute()
    except UnicodeEncodeError:
        return None
