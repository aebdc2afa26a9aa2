"""The framing of messages, which the debug adapter shares, and a thread that reads them."""

from __future__ import annotations

import asyncio
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator

_SECONDS_TO_FINISH = 1.0
_SECONDS_BEFORE_SWITCHING = 0.001
_CHUNK = 2**16

_header = re.compile(rb"content-length: *(\d{1,12}) *\r?\n(?:[^\r\n]+\r?\n)*\r?\n", re.I).search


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
        os._exit(1)

    threading.Thread(target=read, daemon=True).start()


def read_messages(descriptor: int) -> Iterator[list[bytes]]:
    """The bodies that each read completes, until the input ends."""
    data = bytearray()
    while chunk := os.read(descriptor, _CHUNK):
        data += chunk
        if bodies := list(take_messages(data)):
            yield bodies


def framed(body: bytes | bytearray) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)  # type: ignore[str-format]


def take_messages(data: bytearray) -> Iterator[bytes]:
    """Remove each whole message from the front of the data, and give its body."""
    while (header := _header(data)) and (end := header.end() + int(header[1])) <= len(data):
        body = bytes(memoryview(data)[header.end() : end])
        del data[:end]
        yield body
