"""`mie-lsp reduce` beside `mlir-reduce`, with a test that looks for one `memref.store`."""

from __future__ import annotations

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

from benchmarks.figures import OURS
from benchmarks.varied import as_mlir, varied

_MOST_LINES, _MOST_TESTS = 10, 300
_SECONDS = 120


def _script(folder: Path, pattern: str, interesting: int) -> Path:
    """It adds a line to the file `tests` each time. MLIR takes 1 for interesting, and we take 0."""
    path, counter = folder / "test.sh", shlex.quote(str(folder / "tests"))
    search = f'grep -q -E {shlex.quote(pattern)} "$1" && exit {interesting}'
    path.write_text(f"#!/bin/sh\necho >> {counter}\n{search}\nexit {1 - interesting}\n")
    path.chmod(0o755)
    (folder / "tests").write_text("")
    return path


def _measure(words: Sequence[object], folder: Path) -> tuple[int | None, int, float]:
    """The lines left, unless the command fails; the number of tests; and the seconds."""
    start = time.perf_counter()
    try:
        command = list(map(str, words))
        done = subprocess.run(command, capture_output=True, check=True, timeout=_SECONDS)
        lines = len(done.stdout.strip().splitlines())
    except subprocess.SubprocessError:
        lines = None
    return lines, len((folder / "tests").read_text()), time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reduce", description=__doc__)
    parser.add_argument("--peer", default="mlir-reduce-19", help="MLIR's reducer")
    peer, misses = parser.parse_args().peer, 0
    print(f"{'':44}{'ours':>24}{'MLIR':>24}\n{'':44}{'   lines   tests seconds' * 2}")
    for seed in range(4):
        source = varied(2_000, seed)
        # MLIR renames the registers, so a store is told by its type.
        types = re.findall(r"memref\.store .* memref<(.*)>", source)
        shape = Random(seed).choice([each for each in types if types.count(each) == 1])
        pattern = "memref.store" + f".*<{re.sub(r'[*?]', '.', shape)}>" * bool(seed)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "a.mie").write_text(source)
            (folder / "a.mlir").write_text(as_mlir(source))
            test = shlex.quote(str(_script(folder, pattern, 0)))
            ours = _measure([*OURS, "reduce", folder / "a.mie", "--test", test], folder)
            tree = f"-reduction-tree=traversal-mode=0 test={_script(folder, pattern, 1)}"
            theirs = _measure([peer, folder / "a.mlir", tree], folder)
        misses += not ours[0] or ours[0] > _MOST_LINES or ours[1] > _MOST_TESTS
        figures = (f"{lines or 'failed':>8}{n:8}{time_:8.1f}" for lines, n, time_ in (ours, theirs))
        print(f"{pattern:44}{''.join(figures)}", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
