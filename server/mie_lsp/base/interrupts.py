"""Holds back Ctrl-C and the like, as between starting a process and noting that it must end.

Blocking the signals would not do, since a new process would inherit that.
"""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Self

INTERRUPTS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class DeferredInterrupts:
    """Within it, their handlers wait for its end or for `allowed`."""

    def __init__(self) -> None:
        self._handlers: dict[int, Callable[[int, FrameType | None], object]] = {}
        self._waiting: list[int] = []
        self._is_allowed = False

    def __enter__(self) -> Self:
        if threading.current_thread() is not threading.main_thread():
            return self  # No handler runs on any other.
        for number in INTERRUPTS:
            if callable(handler := signal.getsignal(number)):
                self._handlers[number] = handler
                signal.signal(number, self._receive)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        self._deliver()

    @contextmanager
    def allowed(self) -> Iterator[None]:
        self._is_allowed = True
        try:
            self._deliver()
            yield
        finally:
            self._is_allowed = False

    def _receive(self, number: int, frame: FrameType | None) -> None:
        if self._is_allowed:
            # The handler raises, and a second signal must not cut the cleanup short.
            self._is_allowed = False
            self._handlers[number](number, frame)
        else:
            self._waiting.append(number)

    def _deliver(self) -> None:
        if self._waiting:
            signal.raise_signal(self._waiting.pop(0))
