"""Reads framed messages from the client on a thread, so that the loop never waits for input."""

from __future__ import annotations

import asyncio
import os
import threading
import time
from collections.abc import Callable
from typing import BinaryIO

_SECONDS_TO_FINISH = 1.0
_SECONDS_BETWEEN_LOOKS = 1.0


def start_reading(
    stream: BinaryIO, on_message: Callable[[bytes], None], on_end: Callable[[], None]
) -> None:
    """Both functions are called on the running loop."""
    loop = asyncio.get_running_loop()

    def read() -> None:
        length = None
        for line in stream:
            name, _, value = line.partition(b":")
            if name.strip().lower().endswith(b"content-length") and value.strip().isdigit():
                length = int(value)
            elif not line.strip() and length is not None:
                loop.call_soon_threadsafe(on_message, stream.read(length))
                length = None
        loop.call_soon_threadsafe(on_end)
        # The loop may be deep in one long step, and no one is left to wait for it.
        time.sleep(_SECONDS_TO_FINISH)
        os._exit(1)

    threading.Thread(target=read, daemon=True).start()


def exit_with(process_id: int) -> None:
    """Exit when the editor's process is gone, even if a child of it keeps our input open."""

    def watch() -> None:
        while _is_running(process_id):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    # In a container the editor's process is not visible at all. On Windows, signal 0 is Ctrl-C.
    if os.name == "posix" and process_id > 0 and _is_running(process_id):
        threading.Thread(target=watch, daemon=True).start()


def _is_running(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
