"""A progress line on a terminal, for runs that take long enough to need one."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from mie_lsp.cli.output import is_terminal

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

    @contextmanager
    def hidden(self) -> Iterator[None]:
        with self._lock:
            if self._is_shown:
                self._is_shown = False
                print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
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
                    print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
                    self._is_shown = True
