"""Runs a job on each input, on all cores when there is enough to do."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from mie_lsp.cli.inputs import Input

_T = TypeVar("_T")
_BYTES_WORTH_A_POOL = 200_000


@contextmanager
def each_result(job: Callable[[Input], _T], inputs: Sequence[Input]) -> Iterator[Iterator[_T]]:
    """The results in the order of the inputs. `job` and its results must pickle."""
    files = [each for each in inputs if each.path]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, len(files))
    if workers < 2 or sum(map(_size, files)) < _BYTES_WORTH_A_POOL:
        yield map(job, inputs)
        return
    # Only a run that needs it pays for importing multiprocessing.
    from mie_lsp.cli import pool

    with pool.results(job, files, workers) as results:
        yield (next(results) if each.path else job(each) for each in inputs)


def _size(file: Input) -> int:
    with suppress(OSError):
        return file.path.stat().st_size if file.path else 0
    return 0
