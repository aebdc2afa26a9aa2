"""How `check` prints a file's diagnostics."""

from __future__ import annotations

from typing import Any

from mie_lsp.base.diagnostics import COMPILER, Diagnostic, Severity
from mie_lsp.base.terminal import cells, paint, printable
from mie_lsp.base.text import Position, Span, Text
from mie_lsp.cli.output import one_line

_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.INFO: "1;34"}
_BOLD, _NOTE = "1", "1;36"
_WIDEST_EXCERPT = 160
_TAB = "    "


def concise(name: str, diagnostic: Diagnostic, coloured: bool = False) -> str:
    colour = _COLOURS.get(diagnostic.severity, _NOTE)
    place = paint(f"{_place(name, diagnostic.span)}:", _BOLD, coloured)
    severity = paint(f"{diagnostic.severity}:", colour, coloured)
    message = diagnostic.message
    message = one_line(message.replace("\n", " | ") if diagnostic.code == COMPILER else message)
    return f"{place} {severity} {message} [{diagnostic.code}]"


def full(name: str, diagnostic: Diagnostic, text: Text, coloured: bool) -> str:
    colour = _COLOURS.get(diagnostic.severity, _NOTE)
    output: list[str] = []
    if diagnostic.code == COMPILER:
        first, *output = diagnostic.message.split("\n")
        diagnostic = diagnostic._replace(message=first)
    lines = [concise(name, diagnostic, coloured), _excerpt(text, diagnostic.span, colour, coloured)]
    lines += [f"      > {printable(line)}" for line in output]
    for span, message in diagnostic.related:
        note = paint("note:", _NOTE, coloured)
        lines.append(f"{_place(name, span)}: {note} {one_line(message)}")
        lines.append(_excerpt(text, span, _NOTE, coloured))
    return "\n".join(lines)


def json_entry(name: str, diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "file": name,
        **json_span(diagnostic.span),
        "severity": str(diagnostic.severity),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "related": [
            {"file": name, **json_span(span), "message": message}
            for span, message in diagnostic.related
        ],
    }


def json_span(span: Span) -> dict[str, int]:
    (row, column), (end_row, end_column) = span
    return {
        "line": row + 1,
        "column": column + 1,
        "endLine": end_row + 1,
        "endColumn": end_column + 1,
    }


def _place(name: str, span: Span) -> str:
    # In a CI log, a line that starts with `::` is a command to GitHub's runner.
    name = f"./{name}" if name.lstrip().startswith("::") else name
    return f"{one_line(name)}:{span.start.row + 1}:{span.start.column + 1}"


def _excerpt(text: Text, span: Span, colour: str, coloured: bool) -> str:
    row, start = span.start
    line = text.line(row) if row < len(text.lines) else ""
    end = min(span.end, Position(row, len(line))).column
    left = max(0, start - _WIDEST_EXCERPT // 2) if len(line) > _WIDEST_EXCERPT else 0
    right = left + _WIDEST_EXCERPT
    before = ("..." if left else "") + _shown(line[left:start])
    marked = _shown(line[start : min(end, right)])
    after = _shown(line[end:right]) + ("..." if right < len(line) else "")
    number = f"{row + 1:5}"
    underline = paint("^" * max(1, cells(marked)), colour, coloured)
    source = f"{number} | {before}{marked}{after}"
    return f"{source}\n{' ' * len(number)} | {' ' * cells(before)}{underline}"


def _shown(text: str) -> str:
    return printable(text.replace("\t", _TAB))
