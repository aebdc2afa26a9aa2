"""Worker processes that end with their parent, however that ends, and never leave it waiting.

`multiprocessing.Pool` hangs when a worker is killed, as one is that runs out of memory.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import TypeVar

from mie_lsp.cli.inputs import CANNOT_RUN, Input, complain

_T = TypeVar("_T")
_LARGEST_BATCH = 16
_BATCHES_PER_WORKER = 8
_SECONDS_TO_END = 0.5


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
    process = multiprocessing.Process(target=_work, args=(job, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        process.terminate()
        process.join(_SECONDS_TO_END)
        process.kill()


def _work(job: Callable[[Input], object], connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Ending by an exception lets a job remove a file that it has half written.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(CANNOT_RUN))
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
    """A new worker inherits this, so Ctrl-C cannot reach it before it has chosen to ignore that."""
    received = []
    handler = signal.signal(signal.SIGINT, lambda *_: received.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if received:
        signal.raise_signal(signal.SIGINT)
