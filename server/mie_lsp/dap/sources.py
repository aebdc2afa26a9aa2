"""The files that a client names, each analysed once, and how it counts their lines."""

from __future__ import annotations

import os
from pathlib import Path

from mie_lsp.base.text import Position
from mie_lsp.base.uris import path_of
from mie_lsp.dap.messages import Arguments, Body, Refusal
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile, read_source
from mie_lsp.workspace.project import Projects


class Sources:
    def __init__(self, client: Arguments) -> None:
        """`client` holds the arguments of `initialize`."""
        self.first_line = int(client.get("linesStartAt1", bool, True))
        self._first_column = int(client.get("columnsStartAt1", bool, True))
        self._has_uris = client.get("pathFormat", str, "path") == "uri"
        self._projects = Projects()
        self._analyses: dict[Path, Analysis] = {}

    def path(self, name: str) -> Path:
        """Links are kept, so that the client knows the file for the one that it has open."""
        path = path_of(name) or Path(os.path.abspath(name))
        if not os.path.isfile(path):
            raise Refusal(f"{name}: there is no such file")
        return path

    def analysis(self, path: Path) -> Analysis:
        """The same object for every path of one file."""
        key = path.resolve()
        if key not in self._analyses:
            self._analyses[key] = self._analyse(path)
        return self._analyses[key]

    def source(self, path: Path) -> Body:
        return {"name": path.name, "path": path.as_uri() if self._has_uris else str(path)}

    def place(self, analysis: Analysis, position: Position) -> Body:
        column = analysis.module.text.to_units(position, "utf-16")
        return {"line": position.row + self.first_line, "column": column + self._first_column}

    def _analyse(self, path: Path) -> Analysis:
        project = self._projects.of(path)
        for error in project.config_errors:
            line, message = error.diagnostic.span.start.line, error.diagnostic.message
            raise Refusal(f"{error.path}:{line}: {message}")
        try:
            document = Document(read_source(path), project, path)
        except UnreadableFile as error:
            raise Refusal(f"{path}: {error}") from error
        if refusal := document.analyse().refusal:
            raise Refusal(f"{path}: {refusal}")
        return document.analysis
