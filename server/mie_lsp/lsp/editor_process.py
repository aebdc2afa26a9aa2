"""Ends the server with the editor's process, even if a child of that keeps our input open."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

import psutil

from mie_lsp.base.processes import is_alive
from mie_lsp.lsp.commands import exit_server

_SECONDS_BETWEEN_LOOKS = 1.0
_SECONDS_TO_SPEAK = 3.0


def exit_with(process_id: int, has_spoken: Callable[[], bool]) -> None:
    """A process that is not there to begin with may be dead, or outside our container or machine.

    It counts as dead unless the client soon sends more than its handshake.
    """
    editor = _find(process_id)
    is_visible = editor is not None and is_alive(editor)

    def watch() -> None:
        if not is_visible:
            time.sleep(_SECONDS_TO_SPEAK)
            if has_spoken():
                return
        while editor and is_alive(editor):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        exit_server(1)

    threading.Thread(target=watch, daemon=True).start()


def _find(process_id: int) -> psutil.Process | None:
    try:
        return psutil.Process(process_id)
    except (psutil.Error, ValueError, OverflowError):
        return None
