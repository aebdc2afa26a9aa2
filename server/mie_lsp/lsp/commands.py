"""Runs commands while the server goes on answering, and ends them before it exits."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from threading import Event
from typing import Any, NoReturn, TypeVar

from mie_lsp.base.processes import CommandResult, Invocation, run_commands

_T = TypeVar("_T")
_log = logging.getLogger(__name__)
_MOST_AT_ONCE = 16

_threads = ThreadPoolExecutor(_MOST_AT_ONCE)
_running: dict[Future[Any], Event] = {}
"""With the event that cancels each. Children belong to the process, and so does this."""


async def run_command(invocation: Invocation) -> CommandResult:
    """Raises `OSError`. Cancelling the task ends the command, and waits until that is done."""
    (result,) = await on_a_thread(partial(run_commands, [invocation]))
    return result


async def on_a_thread(commands: Callable[[Event], _T]) -> _T:
    """For work that runs commands until the event is set, and then removes its files."""
    cancel = Event()
    work = _threads.submit(commands, cancel)
    _running[work] = cancel
    work.add_done_callback(_running.pop)
    finished = asyncio.wrap_future(work)
    try:
        return await asyncio.shield(finished)
    except asyncio.CancelledError:
        cancel.set()
        work.cancel()
        await asyncio.gather(finished, return_exceptions=True)
        raise


class LatestTasks:
    """At most one task for each key: a new one cancels the one that it makes out of date."""

    def __init__(self) -> None:
        self._latest: dict[str, asyncio.Task[None]] = {}

    def start(self, key: str, work: Coroutine[None, None, None]) -> None:
        self.cancel(key)
        self._latest[key] = asyncio.create_task(work)
        self._latest[key].add_done_callback(_log_error)

    def cancel(self, key: str) -> None:
        if task := self._latest.pop(key, None):
            task.cancel()


def _log_error(task: asyncio.Task[None]) -> None:
    if not task.cancelled() and task.exception():
        _log.error("internal error in running a command", exc_info=task.exception())


def exit_server(status: int) -> NoReturn:
    """From any thread. It is at once, since freeing a big IR in good order takes seconds."""
    _threads.shutdown(wait=False, cancel_futures=True)
    running = _running.copy()
    for cancel in running.values():
        cancel.set()
    wait(running)
    os._exit(status)
