"""Ends the server with the editor's process, even if a child of that keeps our input open."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_SECONDS_BETWEEN_LOOKS = 1.0
_SECONDS_TO_SPEAK = 3.0


def exit_with(process_id: int, has_spoken: Callable[[], bool]) -> None:
    """A process that is not there to begin with may be dead, or outside our container or machine.

    It counts as dead unless the client soon sends more than its handshake.
    """
    is_visible = _is_running(process_id)

    def watch() -> None:
        if not is_visible:
            time.sleep(_SECONDS_TO_SPEAK)
            if has_spoken():
                return
        while _is_running(process_id):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


if sys.platform == "win32":
    import _winapi

    def _is_running(process_id: int) -> bool:
        # Here, signal 0 is Ctrl-C.
        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process_id)
        except OSError as error:
            return isinstance(error, PermissionError)
        try:
            return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
        finally:
            _winapi.CloseHandle(handle)

else:

    def _is_running(process_id: int) -> bool:
        try:
            os.kill(process_id, 0)
        except ProcessLookupError:
            return False
        except PermissionError:
            pass
        # A dead process takes signals until its parent has waited for it. Linux shows which it is.
        with suppress(OSError):
            return b"\nState:\tZ" not in Path(f"/proc/{process_id}/status").read_bytes()
        return True
