"""A thread that reads the client's messages."""

from __future__ import annotations

import asyncio
import sys
import threading
import time
from collections.abc import Callable

from mie_lsp.base.framing import read_messages
from mie_lsp.lsp.commands import exit_server

_SECONDS_TO_FINISH = 1.0
_SECONDS_BEFORE_SWITCHING = 0.001


def start_reading(
    descriptor: int, on_message: Callable[[bytes], None], on_end: Callable[[], None]
) -> None:
    """Both functions are called on the running loop."""
    loop = asyncio.get_running_loop()
    # A thread asks for Python's lock only after this long with no switch. The analysis pauses more
    # often than the default 5 ms, and takes the lock straight back, which would starve the reader.
    sys.setswitchinterval(_SECONDS_BEFORE_SWITCHING)

    def deliver(bodies: list[bytes]) -> None:
        for body in bodies:
            loop.call_soon(on_message, body)

    def read() -> None:
        # Messages that came together are handed over together, so a burst is seen whole.
        for bodies in read_messages(descriptor):
            loop.call_soon_threadsafe(deliver, bodies)
        loop.call_soon_threadsafe(loop.call_soon, on_end)
        # The loop may be deep in one long step, and no one is left to wait for it.
        time.sleep(_SECONDS_TO_FINISH)
        exit_server(1)

    threading.Thread(target=read, daemon=True).start()
