"""What features work out about a whole document, kept until the document changes."""

from __future__ import annotations

from functools import cached_property

from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.symbol_search import Summary, summary_of
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.semantics.constants import Constants


class Memo:
    def __init__(self, analysis: Analysis) -> None:
        self.revision = analysis.revision
        self._analysis = analysis
        self.references = References(self._analysis)
        self.constants = Constants()

    @cached_property
    def summary(self) -> Summary:
        return summary_of(self._analysis.module)
