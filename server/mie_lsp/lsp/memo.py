"""What features work out about a whole document, kept until the document changes."""

from __future__ import annotations

from functools import cache, cached_property

from mie_lsp.analysis.region_graph import RegionGraph
from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.symbol_search import Summary, summary_of
from mie_lsp.logs.history import History
from mie_lsp.semantics.constants import Constants
from mie_lsp.workspace.document import Document


class Memo:
    def __init__(self, document: Document) -> None:
        self.revision = document.analysis.revision
        self._document, self._analysis = document, document.analysis
        self.references = References(self._analysis)
        self.constants = Constants()
        self.graph_of = cache(RegionGraph)

    @cached_property
    def summary(self) -> Summary:
        return summary_of(self._analysis.module)

    @cached_property
    def history(self) -> History:
        """Only of a log."""
        return History(self._document)
