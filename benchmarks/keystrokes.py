"""Kinds of keystroke. Each is made at several places, timed until its diagnostics, and undone."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.client import Client

_PLACES = 7


class Keystroke(NamedTuple):
    line: str
    """A pattern for the lines where it can be made. Its group is the text that is replaced."""
    text: str
    breaks: bool


_ADDITION = r"= ~?(?:arith|ivy)\.add"
TYPO = Keystroke(rf"{_ADDITION}.*, %()", "q", breaks=True)
KINDS = {
    "a typo in an operand": TYPO,
    "a new line": Keystroke(rf"{_ADDITION}.*()$", "\n", breaks=False),
    "a new op": Keystroke(
        rf"{_ADDITION}.*()$", "\n\t\t\t%new = arith.constant 1 : i32", breaks=False
    ),
    "a brace left open": Keystroke(rf"{_ADDITION}.*()$", " {", breaks=True),
    "a closing brace deleted": Keystroke(r"^\t+(\}.*)$", "", breaks=True),
    # In the varied program, nothing calls a function that takes a memref.
    "a function's name": Keystroke(
        r'(?:func @(?=f|.*memref)\w|object add|sym_name = "f)()', "q", breaks=False
    ),
}
OUTER_KINDS = {
    "a module's header": Keystroke(r"^builtin\.module()", " ", breaks=False),
    "a new op in the module": Keystroke(r"@out -> ptr()", "\n%new = ptr.alloca i8", breaks=False),
}


def time_keystroke(client: Client, source: str, keystroke: Keystroke) -> float:
    """The median, in seconds, over making the keystroke and undoing it."""
    lines = source.split("\n")[:-3]
    found = [(row, m) for row, line in enumerate(lines) if (m := re.search(keystroke.line, line))]
    times = []

    def timed(edit: Callable[[], int], breaks: bool) -> None:
        start = time.perf_counter()
        errors = edit()
        times.append(time.perf_counter() - start)
        if bool(errors) != breaks:
            raise AssertionError(f"{errors} errors after {keystroke}")

    for row, match in found[len(found) // (2 * _PLACES) :: max(1, len(found) // _PLACES)]:
        start, (*above, last) = (row, match.start(1)), keystroke.text.split("\n")
        end = (row + len(above), len(last) + (0 if above else start[1]))
        timed(partial(client.edit, start, (row, match.end(1)), keystroke.text), keystroke.breaks)
        timed(partial(client.edit, start, end, match[1]), breaks=False)
    return median(times)
