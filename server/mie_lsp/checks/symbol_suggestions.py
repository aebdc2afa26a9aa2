"""The names to suggest for undefined callees, kept while the symbol tables are built anew.

A search costs a hundred times as much as the check. Most edits add or remove one name, and that
can change only the suggestions that are that name, or near it.
"""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.base.spelling import is_scanned, nearest
from mie_lsp.ir.nodes import SymbolTable

Tables = tuple[SymbolTable, ...]
"""Those that a call searches, from the inside out."""

_MOST_NAMES_ADDED = 20


class _Suggestion:
    def __init__(self, name: str, tables: Tables) -> None:
        self.name, self.tables = name, tables
        self.nearest = nearest(name, *[table.defined for table in tables])


class _Difference(NamedTuple):
    added: set[str]
    removed: set[str]


class SymbolSuggestions:
    def __init__(self) -> None:
        self._current: dict[str, _Suggestion] = {}
        self._earlier: dict[str, _Suggestion] = {}
        self._differences: dict[tuple[Tables, Tables], _Difference | None] = {}

    def age(self) -> None:
        """When there are new tables. What was not asked of the last ones is forgotten."""
        self._earlier, self._current, self._differences = self._current, {}, {}

    def nearest(self, name: str, tables: Tables) -> str | None:
        known = self._current.get(name) or self._earlier.get(name)
        if known and (known.tables == tables or self._holds(known, tables)):
            known.tables = tables
        else:
            known = _Suggestion(name, tables)
        self._current[name] = known
        return known.nearest

    def _holds(self, known: _Suggestion, tables: Tables) -> bool:
        key = (known.tables, tables)
        if key not in self._differences:
            self._differences[key] = _difference(known.tables, tables)
        difference = self._differences[key]
        if difference is None or known.nearest in difference.removed:
            return False
        if not difference.added:
            return True
        if known.nearest is None:
            return nearest(known.name, difference.added) is None
        # The earlier table wins a tie, so the old name stays only if it is plainly nearer.
        rival = nearest(known.name, difference.added, [known.nearest])
        return rival not in difference.added


def _difference(before: Tables, after: Tables) -> _Difference | None:
    """None if it is too great to be of use."""
    if len(before) != len(after):
        return None
    added: set[str] = set()
    removed: set[str] = set()
    for old, new in zip(before, after, strict=True):
        if is_scanned(old.defined) != is_scanned(new.defined):
            return None
        added |= new.defined.keys() - old.defined.keys()
        removed |= old.defined.keys() - new.defined.keys()
    if len(added) > _MOST_NAMES_ADDED:
        return None
    return _Difference(added, removed)
