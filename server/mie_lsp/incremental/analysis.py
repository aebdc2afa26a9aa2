"""A document's resolved IR and findings, kept up to date at the cost of what changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from mie_lsp.asm.context import Context
from mie_lsp.base import limits
from mie_lsp.base.stand_in import stand_in_for
from mie_lsp.base.text import Text, Unchanged
from mie_lsp.checks.finding import Finding, Reportables
from mie_lsp.dialects.registry import Registry
from mie_lsp.incremental.body_analysis import BodyAnalysis
from mie_lsp.incremental.file_analysis import FileAnalysis
from mie_lsp.ir.nodes import Module, Op, Region
from mie_lsp.syntax.banners import STANDARD_BANNERS, Banners

if TYPE_CHECKING:  # A file that is no log need not import these.
    from mie_lsp.incremental.log.analysis import LogAnalysis
    from mie_lsp.incremental.log.program import ProgramAfter

_revisions = count()
_NOTHING = Unchanged(0, 0)


class Analysis:
    def __init__(
        self,
        registry: Registry,
        context: Context | None = None,
        banners: Banners = STANDARD_BANNERS,
    ) -> None:
        """Texts that share a context, which must be of that registry, share what was parsed."""
        self.registry, self.banners = registry, banners
        self.context = context or Context(registry)
        self.revision = next(_revisions)
        """New after every change, and never that of another analysis."""
        self.refusal: str | None = None
        """Why the text is not analysed, if it is past a limit."""
        self._text: FileAnalysis | LogAnalysis = FileAnalysis(self.context)
        self.module: Module = self._text.module

    @property
    def log(self) -> LogAnalysis | None:
        """None unless the text has a banner."""
        return None if isinstance(self._text, FileAnalysis) else self._text

    def update(self, text: Text, unchanged: Unchanged) -> None:
        """Bring the ops in step with the text. If that is given up, the analysis is useless."""
        self.revision = next(_revisions)
        if self.refusal:
            unchanged = _NOTHING
        self.refusal = _refusal(text)
        if self.refusal:
            self._text = FileAnalysis(self.context)
            text = Text()
        elif self.log and not self._has_banner(text, _NOTHING):
            self._text, unchanged = FileAnalysis(self.context), _NOTHING
        elif not self.log and self._has_banner(text, unchanged):
            from mie_lsp.incremental.log.analysis import LogAnalysis

            self._text, unchanged = LogAnalysis(self.context, self.banners), _NOTHING
        self.module = self._text.module
        self._text.update(text, unchanged)

    def _has_banner(self, text: Text, unchanged: Unchanged) -> bool:
        rows = self.banners.rows(text.lines, unchanged.head, len(text.lines) - unchanged.tail)
        return next(rows, None) is not None

    def analyse_stale(self, is_overtaken: Callable[[], bool] | None = None) -> bool:
        """False if it stopped after a body, since `is_overtaken`. Call it anew after the edits."""
        return not isinstance(self._text, FileAnalysis) or self._text.analyse_stale(is_overtaken)

    def release_memory(self) -> None:
        """Let go of the IR of a log's dumps that were read long ago. No op may be used after it."""
        if self.log and self.log.unload_oldest():
            self.revision = next(_revisions)

    def discard(self) -> None:
        """Free the IR, a little at a time. The analysis is then useless."""
        self._text.discard()

    def finding_groups(self) -> Iterator[Sequence[Reportables]]:
        """Groups of findings. Within a group, one's findings all come before the next one's."""
        return self._text.finding_groups()

    def unregistered_groups(self) -> Iterator[Sequence[Reportables]]:
        """Like `finding_groups`, for `unregistered-op`, which is checked only on demand."""
        return self._text.unregistered_groups()

    def findings(self, code: str, chunk: Region | None = None) -> Iterator[Finding]:
        """Those of one code, in no particular order. In a log, `chunk` leaves out the others."""
        return self.log.findings(code, chunk) if self.log else self._text.findings(code)

    def symbol_ops(self, chunk: Region | None = None) -> Iterator[Op]:
        """Every op that defines or names a symbol, in no particular order."""
        return (op for part in self._parts(chunk) for op in part.symbol_ops)

    def regions(self, chunk: Region | None = None) -> Iterator[Region]:
        """Every region, in no particular order."""
        return (region for part in self._parts(chunk) for region in part.regions)

    def _parts(self, chunk: Region | None) -> Iterator[BodyAnalysis]:
        """Of one chunk, or else of all."""
        chunks = [chunk] if chunk else self.module.chunks
        return (part for each in chunks for part in self._text.parts(each))

    def program_at(self, row: int) -> ProgramAfter | None:
        """In a log, the program after the dump that holds the row."""
        from mie_lsp.incremental.log.program import ProgramAfter

        dump = self.log.module.dump_at(row) if self.log else None
        return ProgramAfter(self.log.model(), dump) if self.log and dump is not None else None

    def chunks_sharing(self, chunk: Region, symbol: str) -> Sequence[Region]:
        """Those where the name may mean what it means in this one."""
        return self.log.chunks_sharing(chunk, symbol) if self.log else [chunk]


def analyse(
    source: str,
    registry: Registry,
    context: Context | None = None,
    banners: Banners = STANDARD_BANNERS,
) -> Analysis:
    """Analyse a text in one go."""
    analysis = Analysis(registry, context, banners)
    analysis.update(Text(stand_in_for(source) or source), _NOTHING)
    analysis.analyse_stale()
    return analysis


def _refusal(text: Text) -> str | None:
    if text.length > limits.FILE_CHARACTERS:
        return f"a file holds at most {limits.FILE_CHARACTERS:,} characters"
    if len(text.lines) > limits.FILE_LINES:
        return f"a file holds at most {limits.FILE_LINES:,} lines"
    return None
