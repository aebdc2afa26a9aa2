"""`python -m benchmarks.log_runs`: the time of `passes --run` must be linear in the dumps."""

from __future__ import annotations

import resource
import subprocess
import sys
from collections.abc import Callable

FEW, MANY = 2_000, 8_000
TARGET = 1.25
"""For the time that one dump takes among many, over its time among few."""

_CALLER = """\
func.func @f(%a: i32) -> i32 {
	%r = func.call @g(%a) : (i32) -> i32
	func.return %r : i32
}
"""


def _function(name: str, unused: int) -> str:
    body = f"\t%c = arith.constant {unused} : i32\n\tfunc.return %a : i32\n"
    return f"func.func @{name}(%a: i32) -> i32 {{\n{body}}}\n"


SHAPES: dict[str, Callable[[int], str]] = {
    "the callee changes in every dump": lambda n: _function("g", n),
    "whole modules": lambda n: f"builtin.module {{\n{_CALLER}{_function('g', n // 10)}}}\n",
    "a new function in every dump": lambda n: _function(f"h{n}", n),
    "every other dump is a piece": lambda n: _function("g", n) if n % 2 else f"toy.use %r{n}\n",
}


def seconds(dump: Callable[[int], str], count: int) -> float:
    """On a core, which other work on the machine does not add to."""
    texts = [_CALLER + _function("g", 0), *map(dump, range(1, count))]
    log = "".join(f"// -----// IR Dump After CSE (cse) //----- //\n{each}" for each in texts)
    command = [sys.executable, "-m", "mie_lsp", "passes", "-", "--run", "@f", "7"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=log.encode(), capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(name: str, dump: Callable[[int], str]) -> bool:
    start, few, many = (seconds(dump, count) for count in (1, FEW, MANY))
    ratio = ((many - start) / MANY) / ((few - start) / FEW)
    print(f"{name}: {few:.1f} s for {FEW:,} dumps, {many:.1f} s for {MANY:,}")
    print(f"  each dump takes {ratio:.2f} times as long (target {TARGET})")
    return ratio <= TARGET


def main() -> int:
    met = [measure(name, dump) for name, dump in SHAPES.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
