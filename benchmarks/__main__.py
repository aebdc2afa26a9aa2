"""Prints each figure beside what it is measured against, and their ratio."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import programs
from benchmarks.client import URI, Client, position, seconds
from benchmarks.compiler import compiler
from benchmarks.figures import OURS, Figure, Figures, timed_command
from benchmarks.following import following
from benchmarks.keystrokes import KINDS, OUTER_KINDS, TYPO, time_keystroke
from benchmarks.varied import as_mlir, ivy_methods, unknown_ops, varied

_SCREEN = 60
_PLACES = 40


def against_peer(arguments: argparse.Namespace) -> Figures:
    """Against mlir-lsp-server on the same program"""
    workloads: list[tuple[str, str, dict[str, float | None]]] = [
        ("varied, 1,000 lines", varied(1_000), {"open": 4, "keystroke": 0.7}),
        ("varied, 10,000", varied(10_000), {"open": 2.5, "keystroke": 0.2, "a new op": None}),
        ("varied, 100,000", varied(100_000), {"open": 1.7, "keystroke": 0.02, "peak memory": 1}),
        ("uniform, 100,000", programs.functions(100_000), {"open": 1, "keystroke": 0.01}),
        ("one function of 20,000", programs.one_function(20_000), {"open": 1, "a new op": 0.2}),
    ]
    for name, source, targets in workloads:
        sides = ((OURS, source), ([arguments.peer], as_mlir(source)))
        runs = [[_session(*side) for side in sides] for _ in range(arguments.runs)]
        for figure, target in targets.items():
            ours, peer = (median(run[side][figure] for run in runs) for side in (0, 1))
            unit = "MB" if figure == "peak memory" else "ms"
            yield Figure(f"{name}: {figure}", ours, peer, target, unit)


def _session(command: Sequence[str], source: str) -> dict[str, float]:
    with Client(command) as client:
        return {
            "open": _open_valid(client, source),
            "keystroke": time_keystroke(client, source, TYPO),
            "a new op": time_keystroke(client, source, KINDS["a new op"]),
            "peak memory": client.megabytes(),
        }


def _open_valid(client: Client, source: str) -> float:
    start = time.perf_counter()
    if errors := client.open(source):
        raise AssertionError(f"{errors} errors in a valid program")
    return time.perf_counter() - start


def variety(arguments: argparse.Namespace) -> Figures:
    """Opening a megabyte of each kind of program, against one of the uniform program"""
    lines, custom = 30_000, varied(30_000)
    printed = subprocess.check_output([*OURS, "print", "--generic", "-"], input=custom, text=True)
    sources = {
        "varied": custom,
        "varied, in generic form": printed,
        "Ivy methods with distinct selectors": ivy_methods(lines),
        "unknown ops with many keys and types": unknown_ops(lines),
    }
    uniform = programs.functions(lines)
    for name, source in sources.items():
        runs = [
            [_cost_of_opening(each)[0] * 1e6 / len(each) for each in (source, uniform)]
            for _ in range(arguments.runs)
        ]
        yield Figure(name, median(run[0] for run in runs), median(run[1] for run in runs), 3)


def keystrokes(_: argparse.Namespace) -> Figures:
    """A keystroke against opening the file, at 100,000 lines (the class has 30,000)"""
    sources = {
        "varied": varied(100_000),
        "generic form": programs.generic(100_000),
        "Ivy class": programs.ivy_class(30_000),
    }
    for shape, source in sources.items():
        with Client(OURS) as client:
            opening = _open_valid(client, source)
            for kind, keystroke in KINDS.items():
                typing = time_keystroke(client, source, keystroke)
                yield Figure(f"{shape}: {kind}", typing, opening, 0.03)


def requests(_: argparse.Namespace) -> Figures:
    """A request at 100,000 lines against one at 1,000"""
    methods = ["hover", "definition", "documentHighlight", "completion"]
    for shape, make in (("varied", varied), ("one function", programs.one_function)):
        with Client(OURS) as big, Client(OURS) as small:
            sides = [(big, _open_for_asking(big, make(100_000)))]
            sides.append((small, _open_for_asking(small, make(1_000))))
            for method in [*methods, "semanticTokens/range", "inlayHint"]:
                # Taking turns keeps a change in the machine's speed out of the ratio.
                runs = [
                    [
                        seconds(partial(client.request, f"textDocument/{method}", places[index]))
                        for client, places in sides
                    ]
                    for index in range(_PLACES)
                ]
                ours, reference = (median(run[side] for run in runs) for side in (0, 1))
                yield Figure(f"{shape}: {method}", ours, reference, 2)


def _open_for_asking(client: Client, source: str) -> list[dict[str, Any]]:
    """Gives params for requests at operands all over the text."""
    _open_valid(client, source)
    lines = source.split("\n")
    rows = [row for row, line in enumerate(lines[:-_SCREEN]) if "arith.add" in line]
    return [
        {
            "textDocument": {"uri": URI},
            "position": position(row, lines[row].rindex("%") + 1),
            "range": {"start": position(row, 0), "end": position(row + _SCREEN, 0)},
        }
        for row in rows[:: len(rows) // _PLACES]
    ]


def launch(arguments: argparse.Namespace) -> Figures:
    """From launch to the first diagnostics, against importing pygls's server"""
    source = varied(100)

    def serve() -> float:
        start = time.perf_counter()
        with Client(OURS) as client:
            client.open(source)
            return time.perf_counter() - start

    importing = timed_command([sys.executable, "-c", "import pygls.lsp.server"])
    runs = [(serve(), importing()) for _ in range(3 * arguments.runs)]
    yield Figure("launch", median(run[0] for run in runs), median(run[1] for run in runs), 1.3)


def command_line(arguments: argparse.Namespace) -> Figures:
    """`mie-lsp check` against xdsl-opt, and a folder against one core"""
    source = varied(10_000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "program.mlir").write_text(as_mlir(source))
        for number in range(40):
            (folder / f"{number}.mie").write_text(source)
        xdsl = [arguments.xdsl, str(folder / "program.mlir"), "-o", str(folder / "out")]
        pairs = {
            "10,000 lines": ([*OURS, "check", str(folder / "0.mie")], xdsl, 0.1),
            "40 such files": ([*OURS, "check", name], ["taskset", "1", *OURS, "check", name], None),
        }
        for what, (ours, other, target) in pairs.items():
            runs = [(timed_command(ours)(), timed_command(other)()) for _ in range(arguments.runs)]
            yield Figure(what, median(r[0] for r in runs), median(r[1] for r in runs), target)


def growth(arguments: argparse.Namespace) -> Figures:
    """Opening 1,000,000 lines against 100,000; linear growth is a ratio of 10"""
    makers: dict[str, Callable[[int], str]] = {
        "varied": varied,
        "many blocks": programs.one_function,
        "many errors": programs.with_errors,
    }
    for name, make in makers.items():
        sources = make(1_000_000), make(100_000)
        runs = [[_cost_of_opening(source) for source in sources] for _ in range(arguments.runs)]
        for index, (figure, unit) in enumerate([("time", "ms"), ("memory", "MB")]):
            big, small = (median(run[side][index] for run in runs) for side in (0, 1))
            yield Figure(f"{name}: {figure}", big, small, 15, unit)


def _cost_of_opening(source: str) -> tuple[float, float]:
    with Client(OURS) as client:
        empty = client.megabytes()
        return seconds(partial(client.open, source)), client.megabytes() - empty


def costly(_: argparse.Namespace) -> Figures:
    """The keystrokes that cost most, against opening the file"""
    cases = [
        ("one function", programs.one_function(20_000), "a function's name"),
        ("varied", varied(100_000), "a module's header"),
        ("Ivy class", programs.ivy_class(30_000), "a new op in the module"),
    ]
    for shape, source, kind in cases:
        with Client(OURS) as client:
            opening = _open_valid(client, source)
            typing = time_keystroke(client, source, (KINDS | OUTER_KINDS)[kind])
            yield Figure(f"{shape}: {kind}", typing, opening, None)


def memory(_: argparse.Namespace) -> Figures:
    """Memory in use, against that with 100,000 lines just opened"""
    source = varied(100_000)
    rows = [row for row, line in enumerate(source.split("\n")) if "arith.add" in line]
    with Client(OURS) as client:

        def now(name: str, target: float | None = None) -> Figure:
            time.sleep(6)  # The server collects its garbage after three idle seconds.
            return Figure(name, client.megabytes("VmRSS"), opened, target, "MB")

        _open_valid(client, source)
        opened = client.megabytes("VmRSS")
        client.close()
        yield now("closed", 0.6)
        _open_valid(client, source)
        for number in range(5_000):
            row, text = rows[number * 7 % len(rows)], f"x{number} "
            client.edit((row, 2), (row, 2), text)
            client.edit((row, 2), (row, 2 + len(text)), "")
        yield now("opened again, and after 10,000 edits", 1.15)
        client.close()
        yield now("closed after those", 0.6)
        _open_valid(client, source)
        yield now("opened once more", 1.15)


GROUPS = {
    "peer": against_peer,
    "variety": variety,
    "keystrokes": keystrokes,
    "costly": costly,
    "requests": requests,
    "following": following,
    "compiler": compiler,
    "launch": launch,
    "check": command_line,
    "growth": growth,
    "memory": memory,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--peer", default="mlir-lsp-server-19", help="MLIR's language server")
    parser.add_argument("--xdsl", default="xdsl-opt", help="xDSL's command")
    parser.add_argument("--runs", type=int, default=3, help="how many runs a median is taken of")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    misses = 0
    for group in (GROUPS[name] for name in arguments.groups or GROUPS):
        print(f"\n{group.__doc__}\n{'':48}{'ours':>12}{'against':>12}{'ratio':>8}{'target':>8}")
        for name, ours, reference, target, unit in group(arguments):
            scale, ratio = 1000 if unit == "ms" else 1, ours / reference
            is_miss = target is not None and ratio > target
            misses += is_miss
            values = f"{ours * scale:9.1f} {unit}{reference * scale:9.1f} {unit}{ratio:8.3f}"
            print(f"{name:48}{values}{target or '':>8}{'  missed' * is_miss}", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
