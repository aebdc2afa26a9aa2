"""The public Python interface: parse Mie, and read its IR. docs/api.md describes it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mie_lsp.base.text import Position, Span
from mie_lsp.incremental.report import diagnose
from mie_lsp.ir.attributes import (
    ArrayAttribute,
    Attribute,
    DialectAttribute,
    EnumAttribute,
    FlagAttribute,
    FloatAttribute,
    IntegerAttribute,
    MessageAttribute,
    OpaqueAttribute,
    StringAttribute,
    SymbolAttribute,
    TypeAttribute,
)
from mie_lsp.ir.nodes import Block, Op, Region, Register, Successor
from mie_lsp.ir.types import Type
from mie_lsp.ir.walk import ops_in
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile, read_source
from mie_lsp.workspace.project import Project, Projects

__all__ = [
    "ArrayAttribute",
    "Attribute",
    "Block",
    "Diagnostic",
    "DialectAttribute",
    "EnumAttribute",
    "FlagAttribute",
    "FloatAttribute",
    "IntegerAttribute",
    "LoadError",
    "MessageAttribute",
    "Module",
    "Op",
    "OpaqueAttribute",
    "Position",
    "Region",
    "Register",
    "Span",
    "StringAttribute",
    "Successor",
    "SymbolAttribute",
    "Type",
    "TypeAttribute",
    "load",
    "parse",
]


def parse(text: str) -> Module:
    """With the built-in dialects and the default settings. Broken text gives diagnostics."""
    return Module(Document(text, Project()))


def load(path: str | os.PathLike[str]) -> Module:
    """With the dialects and settings of the nearest `mie.toml`. Raises `LoadError`."""
    path = Path(path)
    project = Projects().of(path)
    for error in project.config_errors:
        line, message = error.diagnostic.span.start.line, error.diagnostic.message
        raise LoadError(f"{error.path}:{line}: {message}")
    try:
        return Module(Document(read_source(path), project, path))
    except UnreadableFile as error:
        raise LoadError(f"{path}: {error}") from error


class LoadError(OSError):
    """A file cannot be read, or its `mie.toml` or a dialect file has a mistake."""


class Diagnostic(NamedTuple):
    code: str
    severity: str
    """`error`, `warning`, `info` or `hint`."""
    message: str
    span: Span


class Module:
    """The IR of one text. `parse` and `load` make one."""

    def __init__(self, document: Document) -> None:
        analysis = document.analyse()
        if document.has_failed:
            raise RuntimeError("internal error in the analysis; the log has the details")
        found = diagnose(analysis, document.project.severities, None, document.expectations)
        self.diagnostics = [Diagnostic(d.code, str(d.severity), d.message, d.span) for d in found]
        """All of them, in the order of the text."""
        self.regions = tuple(analysis.module.chunks)
        """The top level: one region, or one for each part between `; -----` lines."""

    def walk(self) -> Iterator[Op]:
        """Every op at any depth, in the order of the text."""
        return ops_in(self.regions)
