"""Keeps Python's cycle collector from walking a big IR again and again while it is being built."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 20_000


class Collector:
    def __init__(self) -> None:
        self._pauses = 0
        self._live_blocks = 0

    @contextmanager
    def paused(self, builds_anew: bool) -> Iterator[None]:
        """`builds_anew` promises that the work replaces nothing, and so leaves little garbage."""
        self._pauses += 1
        gc.disable()
        try:
            yield
        finally:
            self._pauses -= 1
            if gc.get_count()[0] > _MANY_OBJECTS:
                self._age_everything(builds_anew)
            if not self._pauses:
                gc.enable()

    def collect(self) -> None:
        gc.collect()
        self._live_blocks = sys.getallocatedblocks()

    def _age_everything(self, builds_anew: bool) -> None:
        # This pair moves every object to the oldest generation without visiting any. The collector
        # does not count them there, so we must decide when garbage has piled up.
        gc.freeze()
        gc.unfreeze()
        if builds_anew:
            self._live_blocks = sys.getallocatedblocks()
        elif sys.getallocatedblocks() > 1.5 * self._live_blocks:
            self.collect()


collector = Collector()
