"""Opening a pass log: `python -m benchmarks.logs`. It exits 1 if a ratio is over its target."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median, median_low

from benchmarks import programs
from benchmarks.client import URI, Client, position
from benchmarks.figures import OURS
from benchmarks.varied import varied

DUMPS, LINES, TARGET = 200, 5_000, 20

_ROUNDS = 5
_constant = re.compile(r"(?<=arith\.constant )\d+(?= : i(?:32|64|ndex))")


def log_of(program: str, dumps: int = DUMPS, changed: int = 1) -> str:
    """Each dump changes a constant in `changed` functions and adds an op. Chatter follows."""
    rng, lines, pieces = Random(0), program.splitlines(keepends=True), []
    for number in range(dumps):
        rows = [
            row for row, line in enumerate(lines) if "constant" in line and _constant.search(line)
        ]
        for row in sorted(rng.sample(rows, changed), reverse=True):
            added = f"\t\t%new.{number}.{row} = arith.constant 1 : i32\n"
            lines[row : row + 1] = [added, _constant.sub(str(1000 + number), lines[row])]
        pieces += [f"// -----// IR Dump After Pass{number} (pass) //----- //\n", *lines, "\n"]
        pieces += [f"remark: {rng.randrange(99)} ops visited\n" for _ in range(number % 3)]
    return "".join(pieces)


def busy_seconds(client: Client, action: Callable[[], object]) -> float:
    """The time that the server spent on a core, which other work on the machine does not add to."""

    def so_far() -> int:
        tasks = Path(f"/proc/{client.process.pid}/task").glob("*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in tasks)

    before = so_far()
    action()
    time.sleep(0.01)
    return (so_far() - before) / 1e9


def open_seconds(text: str) -> float:
    with Client(OURS) as client:
        return busy_seconds(client, lambda: client.open(text))


def _round(program: str, log: str) -> tuple[float, float, float, float]:
    """The ratio, and the seconds of one dump, of reading the log and of opening it."""
    opening, one = open_seconds(log), median(open_seconds(program) for _ in range(3))
    # A text past the limit on lines is read, and not analysed. Blank lines take it there.
    reading = open_seconds(log.replace("IR Dump", "ir dump") + "\n" * 1_100_000)
    reading -= open_seconds("\n" * 2_100_000) / 2
    return (opening - reading) / one, one, reading, opening


def measure(name: str, program: str, changed: int, has_target: bool) -> bool:
    log = log_of(program, changed=changed)
    # A difference of two times swings widely, so the middle one of several rounds counts.
    ratio, one, reading, opening = median_low(_round(program, log) for _ in range(_ROUNDS))
    print(f"{name}: one dump {one * 1000:.0f} ms, reading the log {reading * 1000:.0f} ms")
    target = f" (target {TARGET})" if has_target else ""
    print(f"  open {opening * 1000:.0f} ms: reading, and {ratio:.1f} dumps{target}")
    with Client(OURS, initializationOptions={"changesView": True}) as client:
        client.open(log)
        print(f"  peak memory {client.megabytes():.0f} MB")
        _measure_requests(client, log.split("\n"))
    return ratio <= TARGET or not has_target


def _measure_requests(client: Client, lines: list[str]) -> None:
    row = next(row for row in range(len(lines) // 2, len(lines)) if "arith.addi" in lines[row])
    at = row, lines[row].rindex("%") + 1
    banner = next(row for row in range(row, len(lines)) if "IR Dump" in lines[row])
    document: dict[str, object] = {"textDocument": {"uri": URI}}

    def ask(method: str, **params: object) -> Callable[[], object]:
        return lambda: client.request(f"textDocument/{method}", document | params)

    for name, action in (
        ("first hover in a dump", ask("hover", position=position(*at))),
        ("next hover", ask("hover", position=position(*at))),
        ("keystroke", lambda: client.edit(at, at, "x")),
        ("outline", ask("documentSymbol")),
        ("code lenses", ask("codeLens")),
        ("one dump's changes", lambda: client.request("mie/changes", document | {"line": banner})),
        ("folding ranges", ask("foldingRange")),
    ):
        print(f"  {name} {busy_seconds(client, action) * 1000:.0f} ms")


def main() -> int:
    met = [
        measure("varied", varied(LINES), 1, has_target=True),
        measure("uniform", programs.functions(LINES), 1, has_target=True),
        measure("varied, 10 functions changed in each dump", varied(LINES), 10, has_target=False),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
