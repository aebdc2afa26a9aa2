"""The files that a client names: the text that runs, and the text that the user sees by now."""

from __future__ import annotations

import os
import re
import zlib
from functools import cached_property
from pathlib import Path

from mie_lsp.base.text import LINE_ENDS, Position, split_lines
from mie_lsp.base.uris import path_of
from mie_lsp.dap.line_map import LineMap
from mie_lsp.dap.messages import Arguments, Body, Refusal
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir.nodes import Op
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import Stamp, UnreadableFile, read_source, stamp_of
from mie_lsp.workspace.project import Projects

_GREATEST_REFERENCE = 2**31 - 1
_remote_host = re.compile(r"^vscode-remote://[^/]*")


class Snapshot:
    """A file as it was at one moment."""

    def __init__(self, path: Path, text: str, analysis: Analysis) -> None:
        self.path, self.text, self.analysis = path, text, analysis
        self._last_map: tuple[str, LineMap] | None = None

    @cached_property
    def reference(self) -> int:
        """Clients keep breakpoints from one run to the next, so it must depend on the text."""
        return zlib.crc32(self.text.encode(errors="replace")) % _GREATEST_REFERENCE + 1

    def map_to(self, text: str) -> LineMap:
        if self._last_map is None or self._last_map[0] != text:
            self._last_map = text, LineMap(_lines(self.text), _lines(text))
        return self._last_map[1]

    def is_named_by(self, source: Arguments) -> bool:
        """Whether a client's `Source` is this text itself, rather than its file."""
        name = source.get("path", str, "")
        # nvim-dap sends back only the name of the buffer that it made for the text.
        is_buffer = name.startswith("dap-src:") and f"/{self.reference}/" in name
        return is_buffer or source.count("sourceReference") == self.reference

    def is_of(self, path: Path | None) -> bool:
        return path is not None and path.resolve() == self.path.resolve()


class Sources:
    def __init__(self, client: Arguments) -> None:
        """`client` holds the arguments of `initialize`."""
        self.first_line = int(client.get("linesStartAt1", bool, True))
        self.first_column = int(client.get("columnsStartAt1", bool, True))
        self._has_uris = client.get("pathFormat", str, "path") == "uri"
        self._edited: dict[Path, str] = {}
        self._saved: dict[Path, tuple[Stamp | None, str]] = {}
        self._snapshots: dict[Path, Snapshot] = {}

    def path(self, name: str) -> Path | None:
        """Links are kept, so that the client knows the file for the one that it has open."""
        # Over a remote connection, VS Code turns all but a hover's URI back into a path.
        name = _remote_host.sub("file://", name)
        return None if "\0" in name else path_of(name) or Path(os.path.abspath(name))

    def note_edit(self, arguments: Arguments) -> None:
        """The request `mie/edited`. With no `text`, the editor has closed the file."""
        if path := self.path(arguments.get("path", str)):
            if arguments.has("text"):
                self._edited[path.resolve()] = arguments.get("text", str)
            else:
                self._edited.pop(path.resolve(), None)

    def snapshot(self, name: str) -> Snapshot:
        """Of the file as the user sees it now."""
        path = self.path(name)
        if path is None or not os.path.isfile(path):
            raise Refusal(f"{name}: there is no such file")
        try:
            text = self._current_text(path)
        except UnreadableFile as error:
            raise Refusal(f"{path}: {error}") from error
        if path not in self._snapshots or self._snapshots[path].text != text:
            self._snapshots[path] = Snapshot(path, text, _analyse(path, text))
        return self._snapshots[path]

    def forget_snapshots(self) -> None:
        """The project's dialects may have changed too."""
        self._snapshots.clear()

    def edits_since(self, snapshot: Snapshot) -> LineMap:
        try:
            return snapshot.map_to(self._current_text(snapshot.path))
        except UnreadableFile:
            return snapshot.map_to("")

    def is_changed(self, snapshot: Snapshot, function: Op) -> bool:
        rows = range(function.row, function.row + function.height)
        return not self.edits_since(snapshot).is_intact(rows)

    def place(self, snapshot: Snapshot, function: Op, position: Position) -> Body:
        """In the user's file while that has the function as it runs; else in the snapshot."""
        path, row = snapshot.path, self.edits_since(snapshot).new_row(position.row)
        source: Body = {"name": path.name, "path": path.as_uri() if self._has_uris else str(path)}
        if row is None or self.is_changed(snapshot, function):
            name, row = f"(running) {path.name}", position.row
            source = {"name": name, "path": name, "sourceReference": snapshot.reference}
        column = snapshot.analysis.module.text.to_units(position, "utf-16")
        return {
            "source": source,
            "line": row + self.first_line,
            "column": column + self.first_column,
        }

    def _current_text(self, path: Path) -> str:
        key = path.resolve()
        if key in self._edited:
            return self._edited[key]
        stamp = stamp_of(key)
        if key not in self._saved or self._saved[key][0] != stamp:
            self._saved[key] = stamp, read_source(key)
        return self._saved[key][1]


def _lines(text: str) -> list[str]:
    return [line.rstrip(LINE_ENDS) for line in split_lines(text)]


def _analyse(path: Path, text: str) -> Analysis:
    project = Projects().of(path)
    for error in project.config_errors:
        line, message = error.diagnostic.span.start.line, error.diagnostic.message
        raise Refusal(f"{error.path}:{line}: {message}")
    document = Document(text, project, path)
    if refusal := document.analyse().refusal:
        raise Refusal(f"{path}: {refusal}")
    return document.analysis
