"""The banners that start the dumps of a pass log."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mie_lsp.base.limits import LINE_CHARACTERS
from mie_lsp.base.pausing import pause
from mie_lsp.base.text import BOM

TITLE = "{title}"

_IN_EVERY_STANDARD = "Dump"
_STANDARD = (("// -----// IR Dump ", "//----- //"), ("*** IR Dump ", "***"))
"""What comes before and after the title in MLIR's banner, and in LLVM's."""
_is_standard_title = re.compile(r"(?:After|Before|At)\b").match
_without_colours = re.compile(r"\x1b\[[0-9;]*+[mK]").sub
_LINES_AT_A_TIME = 1000


@dataclass(frozen=True)
class Banners:
    template: str | None = None
    """A project's own banner, with one `{title}` and some other text."""

    def title_of(self, line: str) -> str | None:
        """None if the line is no banner."""
        if len(line) > LINE_CHARACTERS:
            return None
        line = _plain(line)
        uncommented = line.removeprefix(";").lstrip()
        for before, after in _STANDARD:
            if (title := _between(before, uncommented, after)) and _is_standard_title(title):
                return title
        if self.template:
            before, after = _plain(self.template).split(TITLE)
            return _between(before, line, after) or _between(before, uncommented, after)
        return None

    def rows(self, lines: list[str], start: int, end: int) -> Iterator[int]:
        """Those of the banners among these rows."""
        parts = _plain(self.template or "").replace(TITLE, " ").split() or [""]
        rows = rows_holding(_IN_EVERY_STANDARD, lines, start, end)
        if self.template:
            rows = iter(sorted({*rows, *rows_holding(max(parts, key=len), lines, start, end)}))
        return (row for row in rows if self.title_of(lines[row]))


STANDARD_BANNERS = Banners()


def rows_holding(needle: str, lines: list[str], start: int, end: int) -> Iterator[int]:
    # Searching one string is several times quicker than searching each line.
    for first in range(start, end, _LINES_AT_A_TIME):
        pause()
        batch = lines[first : min(end, first + _LINES_AT_A_TIME)]
        if needle in "".join(batch):
            yield from [row for row, line in enumerate(batch, first) if needle in line]


def _plain(line: str) -> str:
    """Without a terminal's colours, and with one space for any blanks."""
    return " ".join(_without_colours("", line).replace(BOM, " ").split())


def _between(before: str, line: str, after: str) -> str | None:
    if line.startswith(before) and line.endswith(after):
        return line[len(before) : len(line) - len(after)].strip() or None
    return None
