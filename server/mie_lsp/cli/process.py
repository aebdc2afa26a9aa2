"""Tunes the process for a command or the server. No library code may."""

from __future__ import annotations

import gc
import sys

from mie_lsp.base import limits

_FRAMES_FOR_EACH_LEVEL = 16
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def allow_deep_nesting() -> None:
    """Regions and types each take several frames for a level, and Python allows 1,000 in all."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_FOR_EACH_LEVEL * limits.NESTING))


def collect_seldom() -> None:
    """An IR is many objects that all stay alive, so looking for garbage often is a waste."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 2, 2)
    gc.enable()
