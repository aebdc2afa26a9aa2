"""What features work out about a whole document, kept until the document changes."""

from __future__ import annotations

from functools import cached_property
from weakref import WeakKeyDictionary, proxy

from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.symbol_search import Summary, summary_of
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.lsp.view import View
from mie_lsp.semantics.constants import Constants


class Memo:
    def __init__(self, analysis: Analysis) -> None:
        self.revision = analysis.revision
        # A strong reference would keep the memo, and the IR, after the document is closed.
        self._analysis: Analysis = proxy(analysis)
        self.references = References(self._analysis)
        self.constants = Constants()

    @cached_property
    def summary(self) -> Summary:
        return summary_of(self._analysis.module)


_memos: WeakKeyDictionary[Analysis, Memo] = WeakKeyDictionary()


def memo_of(view: View) -> Memo:
    analysis = view.document.analysis
    memo = _memos.get(analysis)
    if memo is None or memo.revision != analysis.revision:
        memo = _memos[analysis] = Memo(analysis)
    return memo
