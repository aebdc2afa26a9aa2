"""A document's resolved IR and problems, kept up to date at the cost of what changed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from mie_lsp.asm.context import forms_of
from mie_lsp.base import limits
from mie_lsp.base.text import Text, Unchanged
from mie_lsp.checks.finding import Problem
from mie_lsp.dialects.registry import Registry
from mie_lsp.incremental.bodies import FileAnalysis, Findings
from mie_lsp.incremental.recheck import patch
from mie_lsp.incremental.reparse import Change, Splicer
from mie_lsp.ir.nodes import Module, Op, Region
from mie_lsp.ir.walk import regions_around
from mie_lsp.workspace.stand_in import stand_in_for

_revisions = count()


class Analysis:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.revision = next(_revisions)
        """New after every change, and never that of another analysis."""
        self._start_over()

    def _start_over(self) -> None:
        self.module = Module()
        self.refusal: str | None = None
        """Why the text is not analysed, if it is past a limit."""
        self._splicer = Splicer(self.module, forms_of(self.registry))
        self._files = {region: FileAnalysis(region) for region in self.module.files}
        self._stale_files = dict(self._files)

    def follow(self, text: Text, unchanged: Unchanged) -> Iterator[None]:
        """Bring the ops in step with the text. It pauses now and then, and must run to its end."""
        self.revision = next(_revisions)
        if self.refusal:
            unchanged = Unchanged(0, 0)
        self.refusal = None
        if refusal := _refusal(text):
            self._start_over()
            self.refusal = refusal
        elif change := (yield from self._splicer.update(text, unchanged)):
            if change.region:
                self._take(change.region, change)
            else:
                self._take_new_files()
        for file in self._stale_files.values():
            if file.is_outline_stale:
                file.analyse_outline()
                yield

    def settle(self) -> Iterator[None]:
        """Analyse what is stale. At any pause it may be dropped, to be called anew after edits."""
        for file in list(self._stale_files.values()):
            yield from file.settle()
            del self._stale_files[file.region]

    def findings(self) -> Iterator[list[Findings]]:
        """Groups of findings. Within a group, one's problems all come before the next one's."""
        for file in self._files.values():
            yield from file.findings()

    def problems(self, code: str) -> Iterator[Problem]:
        """Those of one code, in no particular order."""
        for group in self.findings():
            for findings in group:
                yield from findings.get(code, ())

    def symbol_ops(self) -> Iterator[Op]:
        """Every op that defines or names a symbol, in no particular order."""
        for file in self._files.values():
            for part in (file.outline, *file.units.values()):
                yield from part.symbol_ops

    def _take(self, region: Region, change: Change) -> None:
        if not change.removed and not change.added:
            return
        *inner, outermost = regions_around(region)
        file = self._stale_files[outermost] = self._files[outermost]
        unit = next((each.op for each in inner if each.op in file.units), None)
        if patch(file, unit, change):
            return
        if unit:
            file.stale_units[unit] = None
        else:
            file.is_outline_stale = True

    def _take_new_files(self) -> None:
        """Any of them may hold units of any of the old ones."""
        units = {op: unit for file in self._files.values() for op, unit in file.units.items()}
        stale = {op: None for file in self._files.values() for op in file.stale_units}
        self._files = {region: FileAnalysis(region, units, stale) for region in self.module.files}
        self._stale_files = dict(self._files)


def analyse(source: str, registry: Registry) -> Analysis:
    """Analyse a text in one go."""
    analysis = Analysis(registry)
    for _ in analysis.follow(Text(stand_in_for(source) or source), Unchanged(0, 0)):
        pass
    for _ in analysis.settle():
        pass
    return analysis


def _refusal(text: Text) -> str | None:
    if text.length > limits.FILE_CHARACTERS:
        return f"a file holds at most {limits.FILE_CHARACTERS:,} characters"
    if len(text.lines) > limits.FILE_LINES:
        return f"a file holds at most {limits.FILE_LINES:,} lines"
    return None
