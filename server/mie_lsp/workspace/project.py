"""The dialects and settings that apply to a file."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from mie_lsp.dialects.registry import Registry, builtin_registry
from mie_lsp.workspace.report import DEFAULT_SEVERITIES, Severities


@dataclass(frozen=True, eq=False)
class Project:
    registry: Registry = field(default_factory=builtin_registry)
    severities: Severities = field(default_factory=lambda: DEFAULT_SEVERITIES)
    indent: str | None = None
    """One level of indentation for the formatter, if the project sets it."""

    def excludes(self, path: Path) -> bool:
        return False


class Projects:
    """Finds the project of each file."""

    def __init__(self) -> None:
        self._default = Project()

    def of(self, path: Path | None) -> Project:
        """`path` is None for a text that is no file."""
        return self._default
