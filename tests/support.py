"""Helpers for tests that are tiny snippets of Mie with their expectations inline."""

import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from mie_lsp.base.text import Position, Span, Text
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose

ROOT = Path(__file__).parent.parent
CURSOR = "‸"
COMMAND = [sys.executable, "-m", "mie_lsp"]


def snippet(text):
    return dedent(text).lstrip("\n")


def analysed(source, registry=None):
    return analyse(snippet(source), registry or builtin_registry())


def with_cursor(source):
    """The snippet without its `‸`, and where that stood."""
    before, after = snippet(source).split(CURSOR)
    return before + after, Text(before).end


def analysed_at(source, registry=None):
    """The analysis of a snippet that has a `‸`, and the position of that."""
    text, position = with_cursor(source)
    return analyse(text, registry or builtin_registry()), position


def without_marks(source):
    """The snippet without its `«code:text»` marks, and a (code, span) for each of them."""
    text, marks = "", []
    for index, piece in enumerate(re.split(r"«([\w-]*:.*?)»", snippet(source), flags=re.DOTALL)):
        if index % 2:
            code, piece = piece.split(":", 1)
            marks.append((code, Span(Text(text).end, Text(text + piece).end)))
        text += piece
    return text, marks


def assert_diagnostics(source, registry=None, hints=False):
    """The snippet must get just the diagnostics that it marks as `«code:text»`. Returns them."""
    text, expected = without_marks(source)
    found = diagnose(analyse(text, registry or builtin_registry()))
    found = [each for each in found if hints or str(each.severity) != "hint"]
    actual = sorted((each.code, each.span) for each in found)
    assert actual == sorted(expected), "\n".join([text, *map(str, found)])
    return found


def span_of(text, needle, nth=1):
    """Where `needle` stands in `text` for the nth time."""
    start = [match.start() for match in re.finditer(re.escape(needle), text)][nth - 1]
    row, column = Text(text[:start]).end
    return Span(Position(row, column), Text(text[: start + len(needle)]).end)


def run(*arguments, cwd=None, stdin=None):
    """Run `mie-lsp` as a user does."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", timeout=120
    )
