"""`python -m benchmarks.diff`: the CPU time of `diff`, as a multiple of one `check`."""

from __future__ import annotations

import json
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.figures import OURS
from benchmarks.varied import ivy_methods, unknown_ops, varied

_LINES = 50_000
_MOST_CHECKS = 6
_MOST_GROWTH = 6
"""For four times the lines. Linear work takes 4 times as long, and quadratic work 16."""
_RUNS = 3

Texts = tuple[str, str]


def renamed(text: str) -> str:
    return re.sub(r"([%^])([\w.-]+)", lambda name: f"{name[1]}n{name[2][::-1]}", text)


def edited(text: str, every: int) -> Texts:
    """With new names, and about one line in `every` with two of its operands swapped."""
    rng, lines = Random(0), text.splitlines(keepends=True)
    operands = re.compile(r"(= [\w.]+ (?:\w+ )?)(%[\w.]+), (%[\w.]+)")
    rows = [row for row, line in enumerate(lines) if (m := operands.search(line)) and m[2] != m[3]]
    for row in rng.sample(rows, min(len(rows), max(1, len(lines) // every))):
        lines[row] = operands.sub(r"\1\3, \2", lines[row])
    return text, renamed("".join(lines))


def _function(body: list[str]) -> str:
    header = "func.func @f(%x0: i32, %k: i32, %c: i1, %p: ptr) {"
    return "\n".join([header, *body, "func.return", "}", ""])


def huge_function(lines: int) -> Texts:
    """Varied bodies, each behind a branch of one function."""
    text = varied(lines)
    headers = re.findall(r"^\tfunc\.func .*", text, re.MULTILINE)
    body: list[str] = []
    for number, code in enumerate(re.split(r"^\tfunc\.func ", text, flags=re.MULTILINE)[1:]):
        code = re.sub(r"([%^])", rf"\1f{number}.", code[: code.index("\n\t}")])
        header, *ops = code.splitlines()
        parameters = re.findall(r"(%[\w.]+): ([^,)]+)", header)
        body += [f"{name} = ptr.load %p : ptr -> {type_}" for name, type_ in parameters]
        body += [*ops[:-1], f"cf.br ^next{number}", f"^next{number}:"]
    return edited(_function(body) + "".join(f"{each}}}\n" for each in headers), every=100)


def _chain(lines: int) -> list[str]:
    return [f"%x{n + 1} = arith.addi %x{n}, %k : i32" for n in range(lines)]


def alike_ops(lines: int) -> Texts:
    return edited(_function(_chain(lines)), every=1000)


def identical_ops(lines: int) -> Texts:
    store, half = ["ptr.store %k, %p : i32, ptr"], lines // 2
    other = ["ptr.store %x0, %p : i32, ptr"]
    return _function(store * lines), _function(store * half + other + store * half)


def alike_blocks(lines: int) -> Texts:
    """One branch skips some blocks."""
    count = lines // 2
    blocks = [f"cf.br-cond %c, ^b{n}, ^b{count - 1}\n^b{n}:" for n in range(count)]
    text = _function(blocks)
    return text, renamed(text.replace(f"%c, ^b{count // 2},", f"%c, ^b{count // 2 + 9},"))


def alike_graph(lines: int) -> Texts:
    """Half of it is one chain, and half is ops that nothing tells apart. It is shuffled too."""
    ops = _chain(lines // 2) + [f"%y{n} = arith.addi %k, %k : i32" for n in range(lines // 2)]
    before = _function(["select.graph {", *ops, "}"])
    ops[lines // 4] = re.sub(r"(%\w+), %k", r"%k, \1", ops[lines // 4])
    Random(0).shuffle(ops)
    return before, renamed(_function(["select.graph {", *ops, "}"]))


def unrelated_ops(lines: int) -> Texts:
    """Two functions of alike ops, wired at random."""

    def text(rng: Random) -> str:
        operands = ((rng.randint(0, n), rng.randint(max(0, n - 5), n)) for n in range(lines))
        return _function(
            [f"%x{n + 1} = arith.addi %x{a}, %x{b} : i32" for n, (a, b) in enumerate(operands)]
        )

    return text(Random(1)), text(Random(2))


def cpu_seconds(*words: str | Path) -> tuple[float, bytes]:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(_RUNS):
        start = used()
        result = subprocess.run([*OURS, *words], capture_output=True, check=False)
        times.append(used() - start)
        if result.returncode > 1 or b"Traceback" in result.stderr:
            sys.exit(result.stderr.decode())
    return min(times), result.stdout


def _measure(texts: Texts, folder: Path) -> tuple[float, int]:
    """The seconds of `diff`, and the number of changes."""
    paths = folder / "before.mie", folder / "after.mie"
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    seconds, output = cpu_seconds("diff", "--format=json", *paths)
    return seconds, len(json.loads(output)["changes"])


def main() -> int:
    files: dict[str, Callable[[], Texts]] = {
        "varied, an edit in 1,000 lines": lambda: edited(varied(_LINES), every=1000),
        "varied, an edit in 20 lines": lambda: edited(varied(_LINES), every=20),
        "varied, unrelated": lambda: (varied(_LINES), varied(_LINES, seed=1)),
        "Ivy methods, renamed": lambda: edited(ivy_methods(_LINES), every=100),
        "unknown ops, an edit in 100 lines": lambda: edited(unknown_ops(_LINES), every=100),
    }
    shapes = [huge_function, alike_ops, identical_ops, alike_blocks, alike_graph, unrelated_ops]
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        print(f"Two files of {_LINES:,} lines, in at most {_MOST_CHECKS} times one check")
        for name, make in files.items():
            seconds, changes = _measure(make(), Path(folder))
            check, _ = cpu_seconds("check", Path(folder, "before.mie"))
            missed |= seconds > _MOST_CHECKS * check
            print(f"  {name:36}{seconds:6.2f} s {seconds / check:5.1f} x {changes:6} changes")
        print(f"One function of 10,000 lines, and of 40,000 in at most {_MOST_GROWTH} times that")
        for shape in shapes:
            small, _ = _measure(shape(10_000), Path(folder))
            large, changes = _measure(shape(40_000), Path(folder))
            missed |= large > _MOST_GROWTH * small
            name = shape.__name__.replace("_", " ")
            times = f"{small:6.2f} s{large:6.2f} s {large / small:5.1f} x"
            print(f"  {name:28}{times} {changes:6} changes")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
