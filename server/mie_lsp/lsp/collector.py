"""Keeps Python's cycle collector from holding up the server.

A full collection walks every IR, which takes half a second for 100,000 lines, and cannot pause. So
Python starts none by itself. We start one when memory has grown and the server has been idle.
"""

from __future__ import annotations

import asyncio
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from mie_lsp.workspace.document import Document

LINES_OF_A_BIG_TEXT = 2_000
SECONDS_IDLE = 3.0
_SECONDS_OF_LONG_WORK = 0.02
_GROWTH_WHEN_IDLE, _GROWTH_WHEN_BUSY = 1.25, 2
SPARE_BLOCKS_WHEN_BUSY = 6_000_000
"""About 400 MB. Past that, a server that is never idle collects all the same."""
_NEVER = 2**30


class Collector:
    def __init__(self) -> None:
        self._pauses = 0
        self._needed = sys.getallocatedblocks()
        """The blocks of memory that the last collection left, and those of texts opened since."""
        self._is_due = False
        self._paused_at = self._last_work = monotonic()
        self._timer: asyncio.TimerHandle | None = None

    def analyse(self, document: Document, is_overtaken: Callable[[], bool] | None = None) -> None:
        with self.paused(), self._counting(document, document.is_new):
            document.analyse(is_overtaken)

    def discard(self, document: Document) -> None:
        """Free a big one now, in steps. A small one can wait for the collector."""
        if len(document.text.lines) > LINES_OF_A_BIG_TEXT:
            with self.paused(), self._counting(document, True):
                document.discard()

    def collect_when_idle(self) -> None:
        self._is_due = True
        self._set_timer()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For the time of some work, whose new objects even the young collections need not walk."""
        if not self._pauses:
            self._paused_at = monotonic()
        self._pauses += 1
        gc.disable()
        try:
            yield
        finally:
            self._pauses -= 1
            self._last_work = monotonic()
            if not self._pauses:
                self._resume()

    @contextmanager
    def _counting(self, document: Document, is_built_or_freed: bool) -> Iterator[None]:
        if not is_built_or_freed or len(document.text.lines) <= LINES_OF_A_BIG_TEXT:
            yield
            return
        before = sys.getallocatedblocks()
        yield
        self._needed = max(0, self._needed + sys.getallocatedblocks() - before)

    def _resume(self) -> None:
        # Python's own count of young objects is no guide: it leaves out those that replace others.
        if self._last_work - self._paused_at >= _SECONDS_OF_LONG_WORK:
            hide_from_collector()
            self._collect_past(_GROWTH_WHEN_BUSY * self._needed + SPARE_BLOCKS_WHEN_BUSY)
        gc.enable()
        self._set_timer()

    def _set_timer(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(SECONDS_IDLE / 4, self._look)

    def _look(self) -> None:
        self._timer = None
        if self._pauses:
            return
        if monotonic() < self._last_work + SECONDS_IDLE:
            self._collect_past(_GROWTH_WHEN_BUSY * self._needed + SPARE_BLOCKS_WHEN_BUSY)
            self._set_timer()
        else:
            self._collect_past(0 if self._is_due else _GROWTH_WHEN_IDLE * self._needed)

    def _collect_past(self, blocks: float) -> None:
        if sys.getallocatedblocks() <= blocks:
            return
        # Python's method cache holds a few small strings from all over the heap. Each would keep a
        # megabyte around it from going back to the system: 80 MB after a big file was much edited.
        if sys.version_info >= (3, 13):
            sys._clear_internal_caches()
        else:
            sys._clear_type_cache()
        gc.collect()
        self._needed, self._is_due = sys.getallocatedblocks(), False


def stop_full_collections() -> None:
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, _NEVER)


def hide_from_collector() -> None:
    """Move every object to the oldest generation without visiting any. It is not counted there."""
    gc.freeze()
    gc.unfreeze()
