"""The banners that start the dumps of a pass log."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mie_lsp.base.limits import LINE_CHARACTERS
from mie_lsp.base.pausing import pause
from mie_lsp.base.record import Record
from mie_lsp.base.text import split_at_blanks

TITLE = "{title}"

_IN_EVERY_STANDARD = "Dump"
_mlir_banner = re.compile(r"// -----// IR Dump (?:(.+) )??//----- //").fullmatch
_llvm_banner = re.compile(r"(?:# )?\*\*\* IR Dump ((?:After|Before|At)\b.*?) ?\*\*\*:?").fullmatch
# Buffered output may stop in mid-line, right before a banner.
_glued_banner = re.compile(r'[^;"]*[^;"\s](// -----// IR Dump .*|\*\*\* IR Dump .*)').fullmatch
_NO_LABEL = "IR Dump"
_moment_in = re.compile(r"\b(after|before)\b", re.IGNORECASE).search
_end_of_pass_name = re.compile(r" \(| on | Failed\b| omitted because | filtered out$|$").search
_piece = re.compile(r" on loop .*?(?: in function @?(\S+).*)?$").search
_without_colours = re.compile(r"\x1b\[[0-9;]*+[mK]").sub
_LINES_AT_A_TIME = 1000


class Title(NamedTuple):
    """What a banner's title says."""

    moment: Literal["after", "before"] | None
    pass_name: str | None
    """`CSE`, of `After CSE (cse)` and of `After CSE on f`."""
    is_omitted: bool
    """Whether the compiler left the IR out, as it does when there is no change."""
    piece_of: str | None
    """If the dump is of a loop, the name of its function. It may be empty."""


class Banners(Record):
    template: str | None = None
    """A project's own banner, with one `{title}` and some other text."""

    def title_of(self, line: str) -> str | None:
        """None if the line is no banner."""
        if len(line) > LINE_CHARACTERS:
            return None
        line = _plain(line)
        uncommented = line.removeprefix(";").lstrip()
        if glued := _glued_banner(line):
            uncommented = glued[1]
        if match := _mlir_banner(uncommented) or _llvm_banner(uncommented):
            return match[1] or _NO_LABEL
        if self.template:
            before, after = _plain(self.template).split(TITLE)
            return _between(before, line, after) or _between(before, uncommented, after)
        return None

    def read_title(self, title: str) -> Title:
        """In a project's own banner, `after` or `before` may also stand outside the title."""
        first, _, name = title.partition(" ")
        word = first.lower()
        if word not in ("after", "before"):
            stated = _moment_in(self.template or "")
            word, name = stated[1].lower() if stated else "", title
        moment: Literal["after", "before"] | None = None
        if word:
            moment = "after" if word == "after" else "before"
        end, piece = _end_of_pass_name(name), _piece(name)
        assert end
        return Title(
            moment,
            name[: end.start()] if moment and end.start() else None,
            is_omitted=title.endswith(("omitted because no change", "filtered out")),
            piece_of=piece[1] or "" if piece else None,
        )

    def rows(self, lines: list[str], start: int, end: int) -> Iterator[int]:
        """Those of the banners among these rows."""
        parts = _plain(self.template or "").replace(TITLE, " ").split() or [""]
        rows = rows_holding(_IN_EVERY_STANDARD, lines, start, end)
        if self.template:
            rows = iter(sorted({*rows, *rows_holding(max(parts, key=len), lines, start, end)}))
        return (row for row in rows if self.title_of(lines[row]))


STANDARD_BANNERS = Banners()


def has_banner_piece(line: str) -> bool:
    """Of a line that is no banner: whether it is what other output has left of one."""
    return "// -----// " in line or " //----- //" in line or "*** IR Dump " in line


def rows_holding(needle: str, lines: list[str], start: int, end: int) -> Iterator[int]:
    # Searching one string is several times quicker than searching each line.
    for first in range(start, end, _LINES_AT_A_TIME):
        pause()
        batch = lines[first : min(end, first + _LINES_AT_A_TIME)]
        if needle in "".join(batch):
            yield from [row for row, line in enumerate(batch, first) if needle in line]


def _plain(line: str) -> str:
    """Without a terminal's colours, and with one space for any blanks."""
    return " ".join(split_at_blanks(_without_colours("", line)))


def _between(before: str, line: str, after: str) -> str | None:
    if line.startswith(before) and line.endswith(after):
        return line[len(before) : len(line) - len(after)].strip() or None
    return None
