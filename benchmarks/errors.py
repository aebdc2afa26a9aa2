"""What errors and marks add to a keystroke: `python -m benchmarks.errors`.

Each program is set against the same one with no error. Times are the server's own on a core, until
it has sent the diagnostics. It exits 1 if a ratio is over its target.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from benchmarks.client import Client
from benchmarks.figures import OURS
from benchmarks.keystrokes import KINDS, Keystroke
from benchmarks.logs import busy_seconds
from benchmarks.varied import varied

ERRORS, TARGET = 500, 2.0
_PLACES = 7
_KEYSTROKES = {
    "a function's name": Keystroke(r"func @\w+()\(.*memref", "q", breaks=False),
    "a typo in an operand": KINDS["a typo in an operand"],
    "a new line": KINDS["a new line"],
}


def with_undefined_callees(source: str, is_marked: bool = False) -> str:
    """They are spread over the text, and each is a near miss of a name that is defined."""
    lines = source.split("\n")
    rows = [row for row, line in enumerate(lines) if "func.call @" in line]
    for number in range(ERRORS):
        row = rows[number * len(rows) // ERRORS]
        lines[row] = re.sub(r"@\w+", rf"\g<0>{chr(ord('a') + number % 16)}", lines[row])
        lines[row] += " ; expect: undefined-symbol" * is_marked
    return "\n".join(lines)


def keystroke_seconds(client: Client, source: str, keystroke: Keystroke) -> Iterator[float]:
    lines = source.split("\n")
    found = [(row, m) for row, line in enumerate(lines) if (m := re.search(keystroke.line, line))]
    for row, match in found[len(found) // (2 * _PLACES) :: len(found) // _PLACES]:
        start = row, match.start(1)
        end = (row + 1, 0) if keystroke.text == "\n" else (row, start[1] + len(keystroke.text))
        yield busy_seconds(client, partial(client.edit, start, start, keystroke.text))
        yield busy_seconds(client, partial(client.edit, start, end, ""))


def measure(source: str, errors: int) -> dict[str, float]:
    with Client(OURS) as client:
        if client.open(source) != errors:
            raise AssertionError(f"expected {errors} errors")
        return {
            name: median(keystroke_seconds(client, source, keystroke))
            for name, keystroke in _KEYSTROKES.items()
        }


def main() -> int:
    spoilers: list[tuple[str, Callable[[str], str], int]] = [
        (f"{ERRORS} undefined callees", with_undefined_callees, ERRORS),
        (f"{ERRORS} that are marked", partial(with_undefined_callees, is_marked=True), 0),
    ]
    ratios = []
    for lines in (15_000, 50_000):
        source = varied(lines)
        clean = measure(source, 0)
        for title, spoil, errors in spoilers:
            print(f"varied, {lines:,} lines, {title}")
            for name, seconds in measure(spoil(source), errors).items():
                ratios.append(seconds / clean[name])
                times = f"{seconds * 1000:.1f} ms against {clean[name] * 1000:.1f}"
                print(f"  {name}: {times}, ratio {ratios[-1]:.1f} (target {TARGET})")
    return 0 if max(ratios) <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
