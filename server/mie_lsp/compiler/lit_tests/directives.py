"""Finds the comments that lit and FileCheck read."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mie_lsp.base.text import Text
from mie_lsp.syntax.lines import end_of_code

_lit_directive = re.compile(r"(;+|//+)\s*(RUN|DEFINE|REDEFINE):(.*)").match
_check_directive = re.compile(
    r"(?:;+|//+)\s*([\w-]+?)(-(?:LABEL|NEXT|SAME|NOT|DAG|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:"
).match
FILECHECK = re.compile(r"(?<![\w-])(?:FileCheck|filecheck)(?:-\d+|\.exe)?(?![\w./-])")


class LitDirective(NamedTuple):
    rows: range
    comment_mark: str
    keyword: str
    value: str
    """With those of the lines that continue it."""


class CheckDirective(NamedTuple):
    row: int
    column: int
    prefix: str
    is_label: bool


def is_run_line(line: str) -> bool:
    match = "RUN:" in line and _lit_directive(line, end_of_code(line))
    return bool(match and match[2] == "RUN")


def lit_directives(text: Text) -> list[LitDirective]:
    found: list[LitDirective] = []
    for row, line in enumerate(text.lines):
        match = ("RUN:" in line or "DEFINE:" in line) and _lit_directive(line, end_of_code(line))
        if not match:
            continue
        mark, keyword, value = match.groups()
        first = row
        if found and found[-1].keyword == keyword and found[-1].value.endswith("\\"):
            earlier = found.pop()
            first, value = earlier.rows.start, earlier.value[:-1] + value
        found.append(LitDirective(range(first, row + 1), mark, keyword, value.strip()))
    return found


def check_directives(text: Text, prefixes: Collection[str]) -> Iterator[CheckDirective]:
    for row, line in enumerate(text.lines):
        match = _check_directive(line, end_of_code(line))
        if match and match[1] in prefixes:
            yield CheckDirective(row, match.start(), match[1], match[2] == "-LABEL")
