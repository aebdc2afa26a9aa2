"""What the groups of the benchmark share."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.client import seconds

OURS = [str(Path(sys.executable).with_name("mie-lsp"))]


class Figure(NamedTuple):
    name: str
    ours: float
    reference: float
    target: float | None
    """The most that the ratio may be."""
    unit: str = "ms"
    """Times are given in seconds, and shown in `ms`."""


Figures = Iterator[Figure]


def timed_command(words: Sequence[str]) -> Callable[[], float]:
    return partial(seconds, partial(subprocess.run, words, check=True, capture_output=True))
