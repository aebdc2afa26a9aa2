"""Writes Graphviz DOT. Users' text gets in only as a label, and stays text there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count
from textwrap import TextWrapper

from mie_lsp.base.pausing import pause
from mie_lsp.base.spelling import shortened
from mie_lsp.base.terminal import printable
from mie_lsp.views.drawing import Arrow, Box, Cluster, Drawing
from mie_lsp.views.splitting import DrawingPart, split

# Graphviz refuses a string of more than 16 KB, and an escape makes a character up to 5 bytes.
_MOST_LINES = 30
_LONGEST_LINE = 100
# About what fits beside the text in an editor.
_WRAPPER = TextWrapper(
    68, subsequent_indent=" " * 6, break_long_words=False, break_on_hyphens=False
)
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_NOT_XML = re.compile("[\ufffe\uffff]")
_DEFAULTS = (
    'graph [fontname="Courier", fontsize=12, labeljust=l, compound=true, ranksep=0.4];',
    'node [fontname="Courier", fontsize=11, shape=box];',
    'edge [fontname="Courier", fontsize=10];',
)
_STUB = 'class=stub, style=rounded, color="#888888", height=0, fontsize=10'
# With `pack`, Graphviz lays out each part by itself. But it then adds no ranks for the labels of
# edges, and drops those that it has no rank for.
_PACKED = "graph [pack=16, ranksep=0.2]; edge [minlen=2];"
_ONE_COLUMN = 'graph [packmode="array_i1"];'


def write_dot(drawings: Sequence[Drawing]) -> str:
    """One `digraph`. The `id` of a node or of a drawing's cluster tells a viewer of its lines."""
    writer = _Writer()
    parts = [split(drawing) for drawing in drawings]
    is_split = any(len(each) > 1 for each in parts)
    for line in _DEFAULTS:
        writer.add(line)
    if is_split or len(drawings) > 1:
        writer.add(_PACKED)
    if is_split and len(drawings) == 1:
        writer.add(_ONE_COLUMN)
    for drawing, its_parts in zip(drawings, parts, strict=True):
        for number, part in enumerate(its_parts, 1):
            prefix = f"({number}/{len(its_parts)}) " if len(its_parts) > 1 else ""
            writer.part(part, prefix + drawing.title, drawing.rows)
    return "\n".join(["digraph mie {", *writer.lines, "}", ""])


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._open: list[Cluster] = []
        self._boxes: dict[Box, str] = {}
        self._clusters: dict[Cluster, str] = {}
        """One that goes on in another part gets a new name there."""
        self._numbers = count()

    def add(self, line: str) -> None:
        pause()
        self.lines.append("\t" * (len(self._open) + 1) + line)

    def part(self, part: DrawingPart, title: str, rows: range) -> None:
        root = Cluster(title, "style=solid")
        self._begin(root, f"-lines-{rows.start + 1}-{rows.stop}")
        for box in part.boxes:
            self._move_into([root, *box.clusters])
            self._box(box)
        self._move_into([])
        for arrow in part.arrows:
            self._arrow(arrow)

    def _move_into(self, clusters: list[Cluster]) -> None:
        while self._open != clusters[: len(self._open)]:
            self._open.pop()
            self.add("}")
        for cluster in clusters[len(self._open) :]:
            self._begin(cluster)

    def _begin(self, cluster: Cluster, place: str = "") -> None:
        title = ("still in " if cluster in self._clusters else "") + cluster.title
        name = self._clusters[cluster] = f"cluster_{next(self._numbers)}"
        self.add(f"subgraph {name} {{")
        self._open.append(cluster)
        # A cluster would inherit the id of the one around it.
        self._statement("graph", f'id="{name}{place}"', _label([title]), cluster.style)

    def _box(self, box: Box) -> None:
        name = self._boxes[box] = f"n{len(self._boxes)}"
        lines = box.lines
        if (excess := len(lines) - _MOST_LINES) > 0:
            lines = [*lines[: _MOST_LINES - 2], f"  ... {excess + 1} more", lines[-1]]
        if box.stub_rows:
            place = "to-" + "-".join(str(row + 1) for row in box.stub_rows)
            # One line of text for each row, so none is wrapped.
            label = "".join(f"{_escaped(shortened(line, _LONGEST_LINE))}\\l" for line in lines)
            self._statement(name, f'id="{name}-{place}"', f'label="{label}"', _STUB)
        else:
            self._statement(name, f'id="{name}-line-{box.row + 1}"', _label(lines), box.style)

    def _arrow(self, arrow: Arrow) -> None:
        tail, head = self._boxes[arrow.tail], self._boxes[arrow.head]
        # Cycles through clusters can crash Graphviz, so every edge is written downwards.
        is_reversed = arrow.role == "upward" and tail != head
        self._statement(
            f"{head} -> {tail}" if is_reversed else f"{tail} -> {head}",
            "dir=back" if is_reversed else "",
            arrow.label and f'label=" {_escaped(shortened(arrow.label, _LONGEST_LINE))} "',
            "style=invis" if arrow.role == "spacer" else arrow.style,
            f"ltail={self._clusters[arrow.leaves]}" if arrow.leaves else "",
            f"lhead={self._clusters[arrow.enters]}" if arrow.enters else "",
        )

    def _statement(self, subject: str, *attributes: str) -> None:
        listed = ", ".join(filter(None, attributes))
        self.add(f"{subject} [{listed}];" if listed else f"{subject};")


def _label(lines: Sequence[str]) -> str:
    wrapped = (each for line in lines for each in _WRAPPER.wrap(shortened(line, _LONGEST_LINE)))
    return 'label="' + "".join(f"{_escaped(line)}\\l" for line in wrapped) + '"'


def _escaped(text: str) -> str:
    text = text.replace("\t", " ").replace("\n", " ")
    return _NOT_XML.sub("\ufffd", printable(text)).translate(_ESCAPES)
