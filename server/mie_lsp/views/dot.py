"""Writes Graphviz DOT. Users' text gets in only as a label, and stays text there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from mie_lsp.base.pausing import pause
from mie_lsp.base.spelling import shortened
from mie_lsp.views.markup import printable

# Graphviz refuses a string of more than 16 KB, and an escape makes a character up to 5 bytes.
_MOST_LINES = 30
_LONGEST_LINE = 100
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_NOT_XML = re.compile("[\ufffe\uffff]")
_DEFAULTS = (
    'graph [fontname="Courier", fontsize=12, labeljust=l];',
    'node [fontname="Courier", fontsize=11, shape=box];',
    'edge [fontname="Courier", fontsize=10];',
)


class Dot:
    """One `digraph`. A `style` is DOT attributes, and must not come from a user's file."""

    def __init__(self, is_packed: bool = False) -> None:
        """Graphviz puts unconnected parts in one row, unless they are packed."""
        settings = [*_DEFAULTS, "graph [pack=16];"] if is_packed else _DEFAULTS
        self._lines = ["digraph mie {", *(f"\t{line}" for line in settings)]
        self._depth = 1
        self._nodes, self._clusters = count(), count()

    def __str__(self) -> str:
        return "\n".join([*self._lines, "}", ""])

    @contextmanager
    def cluster(self, title: str, style: str = "style=solid") -> Iterator[None]:
        self._add(f"subgraph cluster_{next(self._clusters)} {{")
        self._depth += 1
        self._add(f'graph [label="{_escaped(title)}", {style}];')
        yield
        self._depth -= 1
        self._add("}")

    def node(self, lines: Sequence[str], row: int, style: str = "") -> str:
        """Gives the node's name. Its `id` tells a viewer which line it stands for."""
        name = f"n{next(self._nodes)}"
        if (excess := len(lines) - _MOST_LINES) > 0:
            lines = [*lines[: _MOST_LINES - 2], f"  ... {excess + 1} more", lines[-1]]
        label = "".join(f"{_escaped(line)}\\l" for line in lines)
        self._statement(name, f'id="{name}-line-{row + 1}"', f'label="{label}"', style)
        return name

    def edge(self, tail: str, head: str, label: str = "", style: str = "") -> None:
        self._statement(f"{tail} -> {head}", label and f'label=" {_escaped(label)} "', style)

    def _statement(self, subject: str, *attributes: str) -> None:
        listed = ", ".join(filter(None, attributes))
        self._add(f"{subject} [{listed}];" if listed else f"{subject};")

    def _add(self, line: str) -> None:
        pause()
        self._lines.append("\t" * self._depth + line)


def _escaped(text: str) -> str:
    text = shortened(text, _LONGEST_LINE).replace("\t", " ").replace("\n", " ")
    return _NOT_XML.sub("\ufffd", printable(text)).translate(_ESCAPES)
