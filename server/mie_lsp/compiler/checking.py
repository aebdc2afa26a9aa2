"""Runs `compiler.check`, and reads its messages."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from threading import Event

from mie_lsp.base.diagnostics import COMPILER, Severity
from mie_lsp.base.processes import CommandResult
from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import Text
from mie_lsp.compiler.running import failure_of, has_crashed, readable, run_on_file, run_on_text
from mie_lsp.incremental.compiler_diagnostics import CompilerDiagnostics, CompilerMessage
from mie_lsp.workspace.project import Project

MOST_MESSAGES = 5_000
_BYTES_READ = 2_000_000
"""Of each stream. A compiler that fails with its errors past these shows the end of its output."""
_LONGEST_LINE = 5_000
_LONGEST_MESSAGE = 1_000
_SEVERITIES = {
    "warning": Severity.WARNING,
    "warn": Severity.WARNING,
    "note": Severity.INFO,
    "remark": Severity.INFO,
    "info": Severity.INFO,
    "hint": Severity.HINT,
    "help": Severity.HINT,
}
_USUAL = re.compile(
    r"^(?P<file>.+?):(?P<line>\d+):(?:(?P<column>\d+):)? *"
    rf"(?P<severity>(?:fatal )?error|fatal|{'|'.join(_SEVERITIES)}): *(?P<message>.*)",
    re.IGNORECASE,
)
_word = re.compile(r'"[^"]*"?|[%^@#!~+*-]?[\w.-]+|.?').match
_number = re.compile(r"\s*([0-9]{1,12})\s*").fullmatch

Fields = Mapping[str, str]


def is_for_compiler(text: Text, project: Project) -> bool:
    """A pass log is what a compiler prints, and nothing that it reads."""
    is_log = next(project.banners.rows(text.lines, 0, len(text.lines)), None) is not None
    return bool(project.severities[COMPILER]) and not is_log


def check_file(
    path: Path, text: Text, project: Project, cancel: Event | None = None
) -> CompilerDiagnostics:
    """`text` is what the file holds. Raises `CannotStart`."""
    result = run_on_file(project.compiler.check, path, project, cancel)
    return _diagnostics(result, path, text, project)


def check_text(text: Text, project: Project) -> CompilerDiagnostics:
    """For a text that is no file. Raises `CannotStart`."""
    path = Path("stdin.mie")
    result = run_on_text(project.compiler.check, str(text), path, project)
    return _diagnostics(result, path, text, project)


def _diagnostics(
    result: CommandResult, path: Path, text: Text, project: Project
) -> CompilerDiagnostics:
    if result.cutoff:
        return CompilerDiagnostics(text, [], _failure(result, project))
    streams = [_lines(each) for each in (result.stderr, result.stdout)]
    is_ours = cache(lambda name: _is_named(path, name, project))
    found = (
        _message(fields, text)
        for lines in streams
        for fields in _matches(lines, project.compiler.pattern)
        if is_ours(fields.get("file"))
    )
    messages = list(dict.fromkeys(islice(found, MOST_MESSAGES)))
    has_error = any(each.severity is Severity.ERROR for each in messages)
    last_line = (streams[0] or streams[1])[-1:]
    ends_in_a_message = bool(messages) and any(_matches(last_line, project.compiler.pattern))
    is_explained = (has_error or ends_in_a_message) and not has_crashed(result)
    failure = None if result.exit_code == 0 or is_explained else _failure(result, project)
    return CompilerDiagnostics(text, messages, failure)


def _failure(result: CommandResult, project: Project) -> str:
    return str(failure_of(project.compiler.check, result, project))


def _lines(output: bytes) -> list[str]:
    return [line[:_LONGEST_LINE] for line in readable(output[:_BYTES_READ]).rstrip().splitlines()]


def _matches(lines: list[str], pattern: re.Pattern[str] | None) -> Iterator[Fields]:
    """A pattern sees one line, and one more for each `\\n` that it holds."""
    height = 1 + len(re.findall(r"(?<!\^)\\n|\n", pattern.pattern)) if pattern else 1
    for row, line in enumerate(lines):
        match = pattern and pattern.search("\n".join(lines[row : row + height]))
        if not match or match.start() > len(line):
            match = _USUAL.match(line)
        if match:
            yield {name.lower(): value for name, value in match.groupdict().items() if value}


def _is_named(path: Path, name: str | None, project: Project) -> bool:
    """A compiler may print the path as it was given, from its own folder, or only its end."""
    if name is None:
        return True
    named = Path(name.strip())
    try:
        return os.path.samefile((project.root or Path()) / named, path) or named == path
    except (OSError, ValueError):
        return path.parts[-len(named.parts) :] == named.parts


def _message(fields: Fields, text: Text) -> CompilerMessage:
    last_row = len(text.lines) - (1 if text.lines[-1] else 2)
    row = max(0, min(_count(fields.get("line")) - 1, last_row))
    line, column = text.line(row), _count(fields.get("column"))
    if 0 < column <= len(line.encode(errors="replace")):
        start = _column(line, column - 1)
        word = _word(line, start)
        end = word.end() if word else start
    else:
        start, end = len(text.indent(row)), len(line)
    severity = _SEVERITIES.get(fields.get("severity", "").lower(), Severity.ERROR)
    message = shortened(fields.get("message", "").strip(), _LONGEST_MESSAGE) or str(severity)
    return CompilerMessage(row, start, end, severity, message)


def _count(digits: str | None) -> int:
    number = _number(digits or "")
    return int(number[1]) if number else 0


def _column(line: str, offset: int) -> int:
    """Some compilers count characters and others bytes. The right count starts a word."""
    if line[offset - 1 : offset].isspace() and line[offset : offset + 1].strip():
        return offset
    return len(line.encode(errors="replace")[:offset].decode(errors="ignore"))
