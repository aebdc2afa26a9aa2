"""Worker processes that end with their parent, however that ends, and never leave it waiting."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing.pool import IMapIterator
from multiprocessing.process import BaseProcess
from typing import TypeVar

from mie_lsp.cli.inputs import CANNOT_RUN, Input, complain

_T = TypeVar("_T")
_LARGEST_BATCH = 16
_BATCHES_PER_WORKER = 8
_SECONDS_BETWEEN_ROLL_CALLS = 0.5


@contextmanager
def results(
    job: Callable[[Input], _T], files: Sequence[Input], size: int
) -> Iterator[Iterator[_T]]:
    step = max(1, min(_LARGEST_BATCH, len(files) // (size * _BATCHES_PER_WORKER)))
    batches = [files[start : start + step] for start in range(0, len(files), step)]
    with ExitStack() as stack:
        with _interrupt_deferred():
            pool = stack.enter_context(multiprocessing.Pool(size, _start_worker))
        workers = multiprocessing.active_children()
        done = pool.imap(partial(_run_batch, job), batches)
        yield (result for batch in batches for result in _next(done, workers, batch))


def _next(
    done: IMapIterator[list[_T]], workers: Sequence[BaseProcess], batch: Sequence[Input]
) -> list[_T]:
    # A pool replaces a worker that was killed, but waits for its results for ever.
    while all(worker.is_alive() for worker in workers):
        try:
            return done.next(_SECONDS_BETWEEN_ROLL_CALLS)
        except multiprocessing.TimeoutError:
            pass
    complain(batch[0].name, "stopped here: a worker was killed, perhaps for lack of memory")
    raise SystemExit(CANNOT_RUN)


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


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(CANNOT_RUN)


def _run_batch(job: Callable[[Input], _T], batch: Sequence[Input]) -> list[_T]:
    return [job(file) for file in batch]
