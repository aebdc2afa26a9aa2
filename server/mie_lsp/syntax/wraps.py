"""Finds the lines that are wrapped with no `\\`, so that they can be read as if they had one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.pausing import paced
from mie_lsp.base.text import BLANKS, LINE_ENDS

MOST_GAP = 8
"""How many blank or comment lines may lie between a line and its rest."""

_SPACE = BLANKS + LINE_ENDS
_TO_SPACES = str.maketrans(dict.fromkeys(BLANKS, " "))
_BLANK = r"[ \t\v\f]*+"
"""For a line that `_in_ascii` gave. A pattern with all the blanks is slow to compile."""
_LOCAL = "[A-Za-z0-9_.-]++"
_WORD = "[A-Za-z_][A-Za-z0-9_-]*+"
_RESULT = rf"[%$]{_LOCAL}(?::[0-9]++)?+{_BLANK}"
_STANDS_ALONE = (
    f"%{_LOCAL} = [a-z]",  # The commonest case of the next, which is slow to match.
    # Results, also as MLIR groups them. `%a = %b` is rather an item of a list.
    rf"{_RESULT}(?:,{_BLANK}{_RESULT})*+={_BLANK}(?![%$])",
    rf"[~+*]?+{_WORD}\.[A-Za-z_]",
    rf"\}}(?!{_BLANK}[:>])",
    rf"\^{_LOCAL}{_BLANK}(?:\([^;]*\){_BLANK})?:(?!{_BLANK}\()",
    rf'"[^"]*+"{_BLANK}\(',
    r"[;\r\n]|//|\Z",
)
_starts_no_statement = re.compile(f"{_BLANK}(?!{'|'.join(_STANDS_ALONE)})").match
_without_strings = re.compile(r'("(?:[^"\\\r\n]|\\.)*+")|(;|//).*').sub
_find_brackets = re.compile(r"[(\[{)\]}]").findall
_is_clause = re.compile(rf"{_WORD}[^()\[\]]*+(?:\([^()]*+\)[^()\[\]]*+)*+(?<=\{{)").fullmatch
_ends_in_continuation = re.compile(
    rf'(?:[^";/\\]++|/(?!/)|\\(?!{_BLANK}[\r\n]*+\Z)|"(?:[^"\\]|\\.)*+")*+\\{_BLANK}[\r\n]*+'
).fullmatch
_starts_type = re.compile(r"[(!]|(?:[if][0-9]+|index|memref|ptr)\b").match
_OPENERS = {")": "(", "]": "[", "}": "{"}


class Wrap(NamedTuple):
    row: int
    """It lacks its `\\`, as do any blank and comment lines between it and its rest."""
    rest: int
    is_in_brackets: bool


def find_wraps(lines: Sequence[str], start: int = 0, end: int | None = None) -> Iterator[Wrap]:
    """Of the statements that begin in these rows, in order. `start` must not be inside one."""
    end = len(lines) if end is None else end
    done = start
    for row, line in enumerate(paced(lines[start : end + MOST_GAP + 1]), start):
        if row < done or not _may_be_rest(line):
            continue
        if (first := _code_above(lines, row, done)) is not None:
            while first > done and _is_continued(lines[first - 1]):
                first -= 1
            if first >= end:
                return
            wraps, done = _follow(lines, first)
            yield from wraps


def with_wraps(lines: Sequence[str], start: int, end: int) -> tuple[int, int]:
    """Widens rows to the wraps that lead into them and out of them."""
    top = start
    while (above := _code_above(lines, top)) is not None:
        top = above
        if not _may_be_rest(lines[top]) and not (top and _is_continued(lines[top - 1])):
            break
    wraps = list(find_wraps(lines, top, end))
    for wrap in reversed(wraps):
        start = wrap.row if wrap.row < start <= wrap.rest else start
    for wrap in wraps:
        end = wrap.rest + 1 if wrap.row < end <= wrap.rest else end
    return start, end


def _may_be_rest(line: str) -> bool:
    return _starts_no_statement(_in_ascii(line)) is not None


def _is_continued(line: str) -> bool:
    return _ends_in_continuation(_in_ascii(line)) is not None


def _in_ascii(line: str) -> str:
    """With a space for each blank that is not."""
    return line if line.isascii() else line.translate(_TO_SPACES)


def _code_above(lines: Sequence[str], row: int, top: int = 0) -> int | None:
    """The nearest row that has code, if it is near enough for this one to be its rest."""
    rows = range(row - 1, max(top, row - MOST_GAP - 1) - 1, -1)
    return next((each for each in rows if _code(lines[each])), None)


def _follow(lines: Sequence[str], row: int) -> tuple[list[Wrap], int]:
    """The wraps of the line that starts at `row`, and the row after that line."""
    wraps: list[Wrap] = []
    opened: list[str] = []
    first = _code(lines[row])
    while row + 1 < len(lines) and (code := _code(lines[row])) and not code.endswith("{"):
        for bracket in _find_brackets(code):
            if bracket not in _OPENERS:
                opened.append(bracket)
            elif opened and opened[-1] == _OPENERS[bracket]:
                opened.pop()
        if _is_continued(lines[row]):
            row += 1
            continue
        rest = None if '"' in code or code.endswith("\\") else _code_below(lines, row)
        if rest is None or not _may_be_rest(lines[rest]):
            break
        following = _code(lines[rest])
        if following[0] == "}" and opened[-1:] != ["{"]:
            break
        if _is_clause(following) or not (opened or _goes_on(first, code, following)):
            break
        wraps.append(Wrap(row, rest, bool(opened)))
        row = rest
    return wraps, row + 1


def _goes_on(first: str, code: str, following: str) -> bool:
    """Outside brackets, only what no statement ends or starts with shows a wrap."""
    if first[0] == "^" and code.endswith(":"):
        return False
    if code == "}":  # The list of regions that was opened before this one may go on.
        return following[0] in ",):"
    if following == "{" or following.startswith((":", "->")):
        return True
    if code.endswith(","):
        return following[0] in "%$^"
    return code.endswith((":", "->")) and bool(_starts_type(following))


def _code_below(lines: Sequence[str], row: int) -> int | None:
    for each in range(row + 1, min(len(lines), row + MOST_GAP + 2)):
        if _code(lines[each]):
            return each
        if "-----" in lines[each]:  # It may split the file.
            break
    return None


def _code(line: str) -> str:
    """Without its comment and outer blanks, and with a `'` for each closed string."""
    return _without_strings(lambda match: "'" if match[1] else "", line).strip(_SPACE)
