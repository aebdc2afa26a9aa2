"""Keeps Python's cycle collector from walking a big IR again and again while it is being built.

An IR is full of cycles, so only the collector frees one. We hide big ones from it, and so must
tell it when to look: once memory has grown by a factor, which keeps the total cost linear.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mie_lsp.workspace.document import Document

LINES_OF_A_BIG_TEXT = 2_000
_MANY_OBJECTS = 20_000
_BLOCKS_OF_A_FRESH_PROCESS = 400_000


class Collector:
    def __init__(self) -> None:
        self._pauses = 0
        self._blocks_when_collected = self._blocks_when_built = _BLOCKS_OF_A_FRESH_PROCESS

    def analyse(self, document: Document, is_overtaken: Callable[[], bool] | None = None) -> None:
        with self.paused(len(document.text.lines) if document.is_new else 0):
            document.analyse(is_overtaken)

    @contextmanager
    def paused(self, new_lines: int = 0) -> Iterator[None]:
        """`new_lines` is the length of a text that the work analyses for the first time."""
        # Texts that came before may have been dropped since.
        if new_lines > LINES_OF_A_BIG_TEXT:
            self._collect_past(2 * self._blocks_when_collected)
        self._pauses += 1
        gc.disable()
        try:
            yield
        finally:
            self._pauses -= 1
            is_small = 0 < new_lines <= LINES_OF_A_BIG_TEXT
            if not is_small and gc.get_count()[0] > _MANY_OBJECTS:
                hide_from_collector()
                if new_lines:
                    self._blocks_when_built = sys.getallocatedblocks()
                else:
                    self._collect_past(1.5 * self._blocks_when_built)
            if not self._pauses:
                gc.enable()

    def collect(self) -> None:
        # Python's method cache holds a few small strings from all over the heap. Each would keep a
        # megabyte around it from going back to the system.
        if sys.version_info >= (3, 13):
            sys._clear_internal_caches()
        else:
            sys._clear_type_cache()
        gc.collect()
        self._blocks_when_collected = self._blocks_when_built = sys.getallocatedblocks()

    def _collect_past(self, blocks: float) -> None:
        if sys.getallocatedblocks() > blocks:
            self.collect()


def hide_from_collector() -> None:
    """Move every object to the oldest generation without visiting any. It is not counted there."""
    gc.freeze()
    gc.unfreeze()
