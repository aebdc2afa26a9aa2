"""`; expect: CODE` comments, and the lines that they are about."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from mie_lsp.base.diagnostics import CODES
from mie_lsp.base.text import BLANKS
from mie_lsp.syntax.lines import COMMENT_STARTS, end_of_code, is_continued, is_separator

KEYWORD = "expect:"

_mark = re.compile(rf"(?<!;);++\s*+{KEYWORD}")
_next_code = re.compile(r"\s*+(,\s*+)?([A-Za-z][A-Za-z0-9_-]*+)").match
_is_directive = re.compile(r";++\s*+(?:RUN|CHECK)[\w{}-]*+:").match
_near_miss = re.compile(
    r"(?<!;);++\s*+(?:(expected-(?:error|warning|remark|note))|"
    r"(expect(?:s|ed|ing)?+(?:\s*+[:=]|(?=\s)))\s*+([\w-]++))",
    re.IGNORECASE,
)


def marked_codes(line: str) -> list[tuple[int, str]]:
    """The column and the name of each code that the line's comment expects."""
    if KEYWORD not in line:
        return []
    codes = []
    for mark in _in_comment(_mark, line):
        at = mark.end()
        # After a blank alone, a word that is no code starts a remark.
        while (code := _next_code(line, at)) and (at == mark.end() or code[1] or code[2] in CODES):
            codes.append((code.start(2), code[2]))
            at = code.end()
    return codes


def near_misses(line: str) -> list[tuple[int, str]]:
    """The column and the text of each keyword that was meant to start a mark, and does not."""
    if "xpect" not in line and "XPECT" not in line:
        return []
    return [
        (match.start(group), match[group])
        for match in _in_comment(_near_miss, line)
        for group in [1 if match[1] else 2]
        # With no code after it, the word is part of a remark.
        if match[1] or (match[2] != KEYWORD and match[3] in CODES)
    ]


def passage(lines: Sequence[str], row: int) -> tuple[int, int]:
    """The first and last row of a line, with its continuations and the comments just above it."""
    first = last = row
    while first and _leads_on(lines[first - 1]):
        first -= 1
    while last + 1 < len(lines) and _leads_on(lines[last]):
        last += 1
    return first, last


def expected_of(lines: Sequence[str], row: int) -> list[str]:
    """The codes that marks expect of the row, with its continuation lines."""
    first, last = passage(lines, row)
    return [code for line in lines[first : last + 1] for _, code in marked_codes(line)]


def is_comment(line: str) -> bool:
    """A line of MLIR's `//` is none, since it has an error to mark."""
    return line.lstrip(BLANKS).startswith(";")


def _in_comment(pattern: re.Pattern[str], line: str) -> Iterable[re.Match[str]]:
    comment = end_of_code(line)
    if not line.startswith(COMMENT_STARTS, comment) or _is_directive(line, comment):
        return ()
    # A mark may follow another comment, but not in a line that is commented out.
    if is_comment(line) and not (_mark.match(line, comment) or _near_miss.match(line, comment)):
        return ()
    return pattern.finditer(line, comment)


def _leads_on(line: str) -> bool:
    return is_continued(line) or (is_comment(line) and not is_separator(line))
