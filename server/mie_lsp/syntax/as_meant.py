"""Two mistakes are read as they were meant: a `//` comment, and a line that lacks its `\\`."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

from mie_lsp.base.text import BLANKS, LINE_ENDS, split_lines
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.lines import code_of, end_of_code
from mie_lsp.syntax.wraps import find_wraps

SLASHES = "a comment starts with `;` in Mie, not with `//`"
WRAPPED = "the end of a line ends an op; to go on below, end this line with `\\`"
WRAPPED_ABOVE = "the end of a line ends an op; to go on here, end the line above with `\\`"


class AsMeant(NamedTuple):
    source: str
    """For the grammar. Every token is where it was."""
    slashes: list[int]
    """The offset of each `//`."""
    wraps: list[tuple[int, bool]]
    """For each wrapped line: the offset of its rest's line, and whether a bracket is open."""


def is_wrap(error: ParseError) -> bool:
    return error.message in (WRAPPED, WRAPPED_ABOVE)


def as_meant(source: str) -> AsMeant:
    is_one_line = "\n" not in source[:-1] and "\r" not in source[:-2]
    if is_one_line and "//" not in source:
        return AsMeant(source, [], [])
    lines = split_lines(source)
    starts = [0, *accumulate(map(len, lines))]
    wraps = list(find_wraps(lines))
    joined = {row for wrap in wraps for row in range(wrap.row, wrap.rest)}
    slashes, pieces, has_code = [], [], False
    for row, line in enumerate(lines):
        end = end_of_code(line)
        has_slashes = line.startswith("//", end)
        has_code = has_code or bool(code_of(line).removesuffix("\\"))
        if has_slashes:
            slashes.append(starts[row] + end)
        if row in joined:
            line = line[:end].rstrip(BLANKS + LINE_ENDS).ljust(len(line))
        elif has_slashes and not has_code:
            # Only a statement can have an error, so this line is one: a stray character.
            line = f"{line[:end]}/;{line[end + 2 :]}"
        pieces.append(line)
    rests = [(starts[wrap.rest], wrap.is_in_brackets) for wrap in wraps]
    return AsMeant("".join(pieces), slashes, rests)
