"""Whether `print` and `dialect infer` are linear: `python -m benchmarks.growth [SCALE]`.

Each command runs on an input and on a quarter of it. Growth is the ratio of their CPU times for
each item, after start-up: 1 is linear, and 4 quadratic.
"""

from __future__ import annotations

import resource
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.figures import OURS
from benchmarks.varied import unknown_ops, varied

_MOST_GROWTH = 1.5
_INFER = ("dialect", "infer", "-")
_UPDATE = (*_INFER, "--update", "toy.toml")
_TOY = 'name = "toy"\n[ops.op]\noperands.input = "i32"\nformat = "$input"\n'


class Workload(NamedTuple):
    name: str
    size: int
    words: Sequence[str]
    source: Callable[[int], str]


def _functions(count: int) -> str:
    body = "\t%b = arith.addi %a, %a : i32\n\tfunc.return %b : i32\n"
    return "".join(f"func.func @f{n}(%a: i32) -> i32 {{\n{body}}}\n" for n in range(count))


def _generic_functions(count: int) -> str:
    words = [*OURS, "print", "--generic", "-"]
    return subprocess.check_output(words, input=_functions(count), text=True)


def _operands(count: int) -> str:
    return f"%a = arith.constant 1 : i32\ntoy.op {', '.join(['%a'] * count)}\n"


def _results_as_operands(count: int) -> str:
    names = [f"%{number}" for number in range(count)]
    return "".join(f"{name} = toy.value\n" for name in names) + f"toy.op {', '.join(names)}\n"


def _parameters(count: int) -> str:
    return f"toy.op {', '.join(f'%{number}' for number in range(count))} {{\n}}\n"


def _keys(count: int) -> str:
    return "".join(f"toy.op {{key{number} = 1}}\n" for number in range(count))


WORKLOADS = (
    Workload("print --generic, alike functions", 30_000, ("print", "--generic", "-"), _functions),
    Workload("print --custom, the same", 30_000, ("print", "--custom", "-"), _generic_functions),
    Workload("print --generic, varied lines", 40_000, ("print", "--generic", "-"), varied),
    Workload("infer, operands of one op", 48_000, _INFER, _operands),
    Workload("infer, operands of unknown types", 24_000, _INFER, _results_as_operands),
    Workload("infer, parameters of one op", 24_000, _INFER, _parameters),
    Workload("infer, attribute keys", 8_000, _INFER, _keys),
    Workload("infer, varied lines", 8_000, _INFER, unknown_ops),
    Workload("infer --update, operands of one op", 48_000, _UPDATE, _operands),
)


def _cpu_seconds(words: Sequence[str], source: str) -> float:
    with TemporaryDirectory() as folder:
        Path(folder, "toy.toml").write_text(_TOY, "utf-8")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [*OURS, *words]
        subprocess.run(command, input=source.encode(), cwd=folder, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(scale: float) -> int:
    print(f"{'workload':36}{'size':>8}{'quarter':>9}{'whole':>9}{'growth':>8}")
    worst = 0.0
    for name, size, words, source in WORKLOADS:
        size = int(size * scale)
        start_up, quarter, whole = (_cpu_seconds(words, source(n)) for n in (1, size // 4, size))
        growth = (whole - start_up) / (4 * (quarter - start_up))
        worst = max(worst, growth)
        print(f"{name:36}{size:8,}{quarter:7.2f} s{whole:7.2f} s{growth:8.2f}", flush=True)
    return int(worst > _MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 1))
