"""Worker processes that end with their parent, however that ends, and never leave it waiting.

`concurrent.futures` hangs if a worker ends as it sends a result, as under `check . | head`.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import TypeVar

from mie_lsp.cli.inputs import CANNOT_RUN, Input
from mie_lsp.cli.logs import LogSettings
from mie_lsp.cli.output import complain
from mie_lsp.cli.process import allow_deep_nesting, collect_seldom

_T = TypeVar("_T")
_LARGEST_BATCH = 16
_BATCHES_PER_WORKER = 8
_SECONDS_TO_END = 10
"""A worker needs them only to remove a file that it has half written to a slow disk."""


@contextmanager
def results(
    job: Callable[[Input], _T], files: Sequence[Input], size: int
) -> Iterator[Iterator[_T]]:
    step = max(1, min(_LARGEST_BATCH, len(files) // (size * _BATCHES_PER_WORKER)))
    batches = [files[start : start + step] for start in range(0, len(files), step)]
    with ExitStack() as stack:
        with _interrupt_deferred():
            workers = [stack.enter_context(_worker(job)) for _ in range(size)]
        yield _in_order(batches, workers)


def _in_order(batches: Sequence[Sequence[Input]], idle: list[Connection]) -> Iterator[_T]:
    unsent = iter(range(len(batches)))
    busy: dict[Connection, int] = {}
    done: dict[int, list[_T]] = {}
    for due in range(len(batches)):
        while due not in done:
            try:
                while idle and (index := next(unsent, None)) is not None:
                    worker = idle.pop()
                    busy[worker] = index
                    worker.send(batches[index])
                ready = wait(list(busy))
                for worker in [each for each in busy if each in ready]:
                    done[busy[worker]] = worker.recv()
                    del busy[worker]
                    idle.append(worker)
            except (EOFError, OSError):
                name = batches[busy[worker]][0].name
                complain(name, "stopped here: a worker died, perhaps for lack of memory")
                raise SystemExit(CANNOT_RUN) from None
        yield from done.pop(due)


@contextmanager
def _worker(job: Callable[[Input], object]) -> Iterator[Connection]:
    ours, theirs = multiprocessing.Pipe()
    arguments = (job, theirs, LogSettings.current())
    process = multiprocessing.Process(target=_work, args=arguments, daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        process.terminate()
        process.join(_SECONDS_TO_END)
        process.kill()


def _work(job: Callable[[Input], object], connection: Connection, log: LogSettings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A worker that is not forked inherits none of these.
    log.apply()
    allow_deep_nesting()
    collect_seldom()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send([job(file) for file in connection.recv()])


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """A new worker inherits this, so Ctrl-C cannot reach it before it has chosen to ignore that.

    A signal handler would not do: only a forked worker inherits one.
    """
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        if multiprocessing.get_start_method() != "fork":
            # The first worker would start it, and starting it unblocks the signal.
            resource_tracker.ensure_running()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
