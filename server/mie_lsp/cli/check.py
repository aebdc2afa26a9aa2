"""`mie-lsp check`"""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from mie_lsp.cli import formats
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, Input, complain, find_inputs
from mie_lsp.cli.parallel import each_result
from mie_lsp.cli.progress import Progress
from mie_lsp.diagnostics import Diagnostic, Severity
from mie_lsp.spelling import counted
from mie_lsp.text import Text
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects
from mie_lsp.workspace.report import diagnose

SUMMARY = "report the mistakes in Mie files"


@dataclass(frozen=True)
class _Options:
    format: str
    hints: bool
    coloured: bool


@dataclass
class _Outcome:
    name: str
    entries: list[Any] = field(default_factory=list)
    """Text to print, or for the JSON format, objects."""
    counts: Counter[Severity] = field(default_factory=Counter)
    failure: str | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for stdin")
    parser.add_argument(
        "--format",
        choices=["full", "concise", "json", "github"],
        default="full",
        help="full shows the source lines (default)",
    )
    parser.add_argument("--hints", action="store_true", help="show hints too")


def run(arguments: argparse.Namespace) -> int:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    options = _Options(arguments.format, arguments.hints, coloured)
    inputs = find_inputs(arguments.paths, _projects())
    counts: Counter[Severity] = Counter()
    entries: list[Any] = []
    failures = []
    with (
        each_result(partial(_check, options), inputs) as outcomes,
        Progress("checking", len(inputs)) as progress,
    ):
        for outcome in outcomes:
            progress.done += 1
            counts += outcome.counts
            with progress.hidden():
                if outcome.failure:
                    failures.append({"file": outcome.name, "message": outcome.failure})
                    complain(outcome.name, outcome.failure)
                elif options.format == "json":
                    entries += outcome.entries
                elif outcome.entries:
                    print(*outcome.entries, sep="\n", flush=True)
    checked = len(inputs) - len(failures)
    if options.format == "json":
        print(
            json.dumps({"files": checked, "diagnostics": entries, "failures": failures}, indent=2)
        )
    elif options.format == "full":
        found = ", ".join(counted(counts[each], str(each)) for each in sorted(counts))
        print(f"checked {counted(checked, 'file')}: {found or 'no problems'}", file=sys.stderr)
    return CANNOT_RUN if failures else FOUND_ERRORS if counts[Severity.ERROR] else OK


@cache
def _projects() -> Projects:
    """One for each process."""
    return Projects()


def _check(options: _Options, file: Input) -> _Outcome:
    try:
        document = file.open(_projects())
    except UnreadableFile as error:
        return _Outcome(file.name, failure=str(error))
    severities = {
        code: severity if options.hints or severity is not Severity.HINT else None
        for code, severity in document.project.severities.items()
    }
    diagnostics = diagnose(document.analyse(), severities)
    entries = [_entry(options, file.name, each, document.text) for each in diagnostics]
    return _Outcome(file.name, entries, Counter(each.severity for each in diagnostics))


def _entry(options: _Options, name: str, diagnostic: Diagnostic, text: Text) -> Any:
    if options.format == "json":
        return formats.json_entry(name, diagnostic)
    if options.format == "github":
        return formats.github(name, diagnostic)
    if options.format == "concise":
        return formats.concise(name, diagnostic, options.coloured)
    return formats.full(name, diagnostic, text, options.coloured)
