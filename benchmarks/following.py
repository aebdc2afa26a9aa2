"""Following a value, and hover on a block."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from benchmarks import programs
from benchmarks.client import URI, Client, position, seconds
from benchmarks.figures import OURS, Figure, Figures
from benchmarks.varied import varied

_PLACES = 40
_LABEL = r"^\s*()\^"
_PARAMETER = r"^\s*\^[^(]*\(()%|iter-args\(()%"
_RESULT = r"()%\S+ = scf\.|()%\S+ = arith\.add"


def _ask(method: str, client: Client, place: dict[str, Any]) -> object:
    return client.request(f"textDocument/{method}", place)


def _expand(direction: str, client: Client, place: dict[str, Any]) -> object:
    (item,) = client.request("textDocument/prepareCallHierarchy", place)
    return client.request(f"callHierarchy/{direction}Calls", {"item": item})


_QUESTIONS: dict[str, tuple[str, Callable[[Client, dict[str, Any]], object]]] = {
    "hover on a parameter": (_PARAMETER, partial(_ask, "hover")),
    "definition of a parameter": (_PARAMETER, partial(_ask, "definition")),
    "sources of a value": (f"{_PARAMETER}|{_RESULT}", partial(_expand, "incoming")),
    "uses of a value": (f"{_PARAMETER}|{_RESULT}", partial(_expand, "outgoing")),
    "hover on a block": (_LABEL, partial(_ask, "hover")),
}


def following(_: argparse.Namespace) -> Figures:
    """Following a value at 100,000 lines, against 1,000"""
    for shape, make in (("varied", varied), ("one function", programs.one_function)):
        with Client(OURS) as big, Client(OURS) as small:
            sides = [(big, make(100_000)), (small, make(1_000))]
            for client, source in sides:
                client.open(source)
            for name, (pattern, ask) in _QUESTIONS.items():
                places = [(client, _places(source, pattern)) for client, source in sides]
                # Taking turns keeps a change in the machine's speed out of the ratio.
                runs = [
                    [seconds(partial(ask, client, own[index])) for client, own in places]
                    for index in range(_PLACES)
                ]
                ours, reference = (median(run[side] for run in runs) for side in (0, 1))
                yield Figure(f"{shape}: {name}", ours, reference, 2)


def _places(source: str, pattern: str) -> list[dict[str, Any]]:
    """Spread over the text, each at the group that matches."""
    found = [
        {"textDocument": {"uri": URI}, "position": position(row, match.start(match.lastindex or 0))}
        for row, line in enumerate(source.split("\n"))
        if (match := re.search(pattern, line))
    ]
    return [found[index * len(found) // _PLACES] for index in range(_PLACES)]
