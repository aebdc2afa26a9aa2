"""A text that is being edited, and its analysis."""

from __future__ import annotations

import logging
from collections.abc import Callable
from pathlib import Path

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.stand_in import stand_in_for
from mie_lsp.base.text import Edit, Position, Span, Text, Unchanged
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.incremental.compiler_diagnostics import CompilerDiagnostics
from mie_lsp.incremental.expectations import Expectations
from mie_lsp.incremental.report import diagnose
from mie_lsp.workspace.project import Project

_log = logging.getLogger(__name__)
_NOTHING = Unchanged(0, 0)


class Document:
    def __init__(self, source: str, project: Project, path: Path | None = None) -> None:
        stand_in = stand_in_for(source)
        self._is_stand_in = stand_in is not None
        """Then edits cannot be followed, and the text is refused until all of it is replaced."""
        self.text = Text(stand_in or source)
        self.path = path
        self.project = project
        self.expectations = Expectations(self.text)
        self._compiler: CompilerDiagnostics | None = None
        self._start_over()

    def _start_over(self) -> None:
        self.analysis = Analysis(self.project.registry, self.project.context, self.project.banners)
        """True to the text only while `is_analysed`."""
        self.is_analysed = False
        self._unchanged: Unchanged | None = _NOTHING
        self.is_new = True
        """Whether none of the text has been analysed yet."""

    @property
    def has_failed(self) -> bool:
        """Whether an internal error has left the analysis empty."""
        return self.is_analysed and self.is_new

    def edit(self, edit: Edit) -> None:
        if self._is_stand_in:
            return
        if stand_in := stand_in_for(edit.text):
            edit, self._is_stand_in = Edit(Span(Position(0, 0), self.text.end), stand_in), True
        unchanged = self.text.edit(edit)
        self.expectations.update(self.text, unchanged)
        if self._compiler:
            self._compiler.update(self.text, unchanged)
        self._unchanged = unchanged.after(self._unchanged)
        self.is_analysed = False

    def replace(self, source: str) -> None:
        self._is_stand_in = False
        self.edit(Edit(Span(Position(0, 0), self.text.end), source))

    def take_from_compiler(self, diagnostics: CompilerDiagnostics | None) -> None:
        """They may be about an earlier text, and follow their lines to this one."""
        self._compiler = diagnostics
        if diagnostics:
            diagnostics.update(self.text, _NOTHING)

    def move_to(self, project: Project) -> None:
        """Take other settings or dialects."""
        self.project = project
        analysis = self.analysis
        if project.registry is not analysis.registry or project.banners != analysis.banners:
            self._start_over()

    def analyse(self, is_overtaken: Callable[[], bool] | None = None) -> Analysis:
        """If `is_overtaken` says that an edit is waiting, it may stop short of `is_analysed`."""
        if self.is_analysed:
            return self.analysis
        try:
            if (unchanged := self._unchanged) is not None:
                self._unchanged = None
                self.analysis.update(self.text, unchanged)
            if self.analysis.analyse_stale(is_overtaken):
                self.is_new, self.is_analysed = False, True
        except Exception:
            _log.exception("internal error in the analysis")
            was_new = self.is_new
            self._start_over()
            if not was_new:
                return self.analyse(is_overtaken)
            self.is_analysed = True
        except BaseException:
            # It was given up at a pause, with the IR half made.
            self._start_over()
            raise
        return self.analysis

    def discard(self) -> None:
        """Free the IR, a little at a time. None of it may be used again."""
        analysis = self.analysis
        self._start_over()
        analysis.discard()

    def diagnostics(self) -> list[Diagnostic]:
        """A file that its project excludes has none."""
        if self.path and self.project.excludes(self.path):
            return []
        return diagnose(
            self.analyse(),
            self.project.severities,
            expectations=self.expectations,
            compiler=self._compiler,
        )
