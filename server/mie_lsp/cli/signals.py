"""Lets a command remove its temporary files when it is told to end."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_FATAL = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def cleanup_before_termination() -> Iterator[None]:
    """SIGTERM and SIGHUP run the `finally` clauses within, and only then end the process."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        # A worker may get a second one from its parent, which must not cut the cleanup short.
        if not received:
            received.append(number)
            raise SystemExit(128 + number)

    numbers = [each for each in _FATAL if signal.getsignal(each) == signal.SIG_DFL]
    try:
        for number in numbers:
            signal.signal(number, unwind)
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
