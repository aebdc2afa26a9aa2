"""A progress line on a terminal, for runs that take long enough to need one."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mie_lsp.cli.output import OutputFailed, is_terminal, write_bytes

_SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN_UPDATES = 0.2
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    """Use it in a `with`. Print inside `with progress.hidden()`."""

    def __init__(self, verb: str, total: int = 0, unit: str = "files") -> None:
        self.verb, self.total, self.unit, self.done = verb, total, unit, 0
        self.status = ""
        """Shown in place of the count, for work whose total is not known."""
        self._lock = threading.Lock()
        self._finished = threading.Event()
        self._is_shown = False

    def __enter__(self) -> Progress:
        if is_terminal(stderr=True):
            threading.Thread(target=self._show, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        with self.hidden():
            pass

    def update(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    @contextmanager
    def hidden(self) -> Iterator[None]:
        with self._lock:
            if self._is_shown:
                self._is_shown = False
                _draw("")
            yield

    def _show(self) -> None:
        started, wait = time.monotonic(), _SECONDS_BEFORE_SHOWING
        while not self._finished.wait(wait):
            wait = _SECONDS_BETWEEN_UPDATES
            with self._lock:
                if not self._finished.is_set():
                    seconds = time.monotonic() - started
                    done = f"{self.done:,} of {self.total:,} {self.unit} done"
                    line = f"{self.verb}: {self.status or done}, {seconds:.0f} s"
                    _draw(line)
                    self._is_shown = True


def _draw(line: str) -> None:
    # The work goes on, or is saved, after its terminal has been closed.
    with suppress(OutputFailed):
        write_bytes((_CLEAR_LINE + line).encode(), stderr=True)
