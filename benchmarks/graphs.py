"""`mie-lsp graph | dot` on functions of 1,000 blocks, against a straight chain of as many."""

from __future__ import annotations

import resource
import subprocess
import sys

from benchmarks.branching import SHAPES, straight
from benchmarks.figures import OURS

_MOST_RATIO = 4
_MOST_GROWTH = 1.5
"""Of the time for each block, at four times the size."""


def _seconds(source: str) -> float:
    """Of the CPU, in both programs."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    dot = subprocess.check_output([*OURS, "graph", "-"], input=source, text=True)
    subprocess.check_output(["dot", "-Tsvg"], input=dot, text=True)
    return spent() - before


def main() -> int:
    print(f"{'':28}{'seconds':>8}{'ratio':>8}{'growth':>8}")
    print(f"{'target':36}{_MOST_RATIO:8}{_MOST_GROWTH:8}")
    reference, misses = _seconds(straight(1_000)), 0
    for name, make in SHAPES.items():
        seconds = _seconds(make(1_000))
        ratio, growth = seconds / reference, _seconds(make(4_000)) / seconds / 4
        if ratio > _MOST_RATIO or growth > _MOST_GROWTH:
            misses += 1
        print(f"{name:28}{seconds:8.2f}{ratio:8.2f}{growth:8.2f}", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
