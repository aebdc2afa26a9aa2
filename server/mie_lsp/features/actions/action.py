"""A change that the editor can offer."""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.text import Edit

QUICK_FIX = "quickfix"
REWRITE = "refactor.rewrite"
FIX_ALL = "source.fixAll"


class Action(NamedTuple):
    title: str
    edits: list[Edit]
    kind: str = QUICK_FIX
    diagnostic: Diagnostic | None = None
    """The one that it mends."""
    is_preferred: bool = False
    dialect_to_draft: str | None = None
    """Such an action has no edits. It writes other files, once it is chosen."""
    updates_checks: bool = False
    """Nor has such a one. It runs the user's compiler, once it is chosen."""
