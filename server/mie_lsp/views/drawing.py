"""The boxes, arrows and frames of one function or graph.

A `style` is DOT attributes, and must not come from a user's file.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(eq=False)
class Cluster:
    title: str
    style: str


@dataclass(eq=False)
class Box:
    name: str
    """What a stub calls it."""
    lines: Sequence[str]
    row: int
    style: str
    clusters: tuple[Cluster, ...]
    """Those around it, outermost first."""
    stub_rows: Sequence[int] = ()
    """In a stub, the row that each line leads to."""


class Arrow(NamedTuple):
    tail: Box
    head: Box
    label: str = ""
    style: str = ""
    row: int | None = None
    """Of the branch that it stands for."""
    leaves: Cluster | None = None
    enters: Cluster | None = None
    """It is drawn from or to the border of these."""
    role: Literal["flow", "upward", "spacer"] = "flow"
    """A spacer is not drawn, and only puts its head below its tail."""


class Drawing:
    def __init__(self, title: str, rows: range) -> None:
        self.title = title
        self.rows = rows
        self.boxes: list[Box] = []
        """Those of a cluster stand together."""
        self.arrows: list[Arrow] = []
        self._clusters: tuple[Cluster, ...] = ()

    @contextmanager
    def cluster(self, title: str, style: str) -> Iterator[Cluster]:
        outer, cluster = self._clusters, Cluster(title, style)
        self._clusters = (*outer, cluster)
        yield cluster
        self._clusters = outer

    def box(self, name: str, lines: Sequence[str], row: int, style: str = "") -> Box:
        self.boxes.append(box := Box(name, lines, row, style, self._clusters))
        return box
