"""`mie-lsp check`"""

from __future__ import annotations

import argparse
import json
import logging
import os
import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TextIO

from mie_lsp import limits
from mie_lsp.cli import formats
from mie_lsp.cli.fix import fix
from mie_lsp.cli.inputs import (
    CANNOT_RUN,
    FOUND_ERRORS,
    OK,
    Input,
    complain,
    find_inputs,
    shown_name,
)
from mie_lsp.cli.parallel import each_result
from mie_lsp.cli.progress import Progress
from mie_lsp.diagnostics import Diagnostic, Severity
from mie_lsp.spelling import counted
from mie_lsp.text import Text
from mie_lsp.workspace.expectations import UNMET
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Project, Projects
from mie_lsp.workspace.report import Severities, diagnose
from mie_lsp.workspace.toml_file import Mistake

SUMMARY = "report the mistakes in Mie files"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Options:
    format: str
    hints: bool
    verify: bool
    fix: bool
    coloured: bool


@dataclass
class _Outcome:
    name: str
    entries: list[Any] = field(default_factory=list)
    """Text to print, or for the JSON format, objects."""
    counts: Counter[Severity] = field(default_factory=Counter)
    is_cut_short: bool = False
    is_fixed: bool = False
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
    parser.add_argument(
        "--verify",
        action="store_true",
        help="fail unless errors, warnings and `; expect:` marks agree exactly",
    )
    parser.add_argument(
        "--fix",
        action="store_true",
        help="rewrite legacy spellings first; with -, print the text, and report on stderr",
    )


def run(arguments: argparse.Namespace) -> int:
    out = sys.stderr if arguments.fix and "-" in arguments.paths else sys.stdout
    options = _Options(
        arguments.format, arguments.hints, arguments.verify, arguments.fix, _is_coloured(out)
    )
    inputs = find_inputs(arguments.paths, _projects())
    report = _Report(options, out)
    for mistake in _projects().mistakes():
        report.add_mistake(mistake)
    with (
        each_result(partial(_check, options), inputs) as outcomes,
        Progress("checking", len(inputs)) as progress,
    ):
        for outcome in outcomes:
            progress.done += 1
            with progress.hidden():
                report.add(outcome)
    return report.finish()


class _Report:
    """Prints each outcome as it comes, and sums them up."""

    def __init__(self, options: _Options, out: TextIO) -> None:
        self._options, self._out = options, out
        self._counts: Counter[Severity] = Counter()
        self._entries: list[Any] = []
        self._failures: list[dict[str, Any]] = []
        self._checked = self._fixed = 0
        self._is_cut_short = False

    def add_mistake(self, mistake: Mistake) -> None:
        name, diagnostic = shown_name(mistake.path), mistake.diagnostic
        place = formats.json_span(diagnostic.span)
        self._failures.append({"file": name, **place, "message": diagnostic.message})
        coloured = _is_coloured(sys.stderr)
        if self._options.format == "github":
            print(formats.github(name, diagnostic), file=self._out)
        elif self._options.format == "full" and mistake.text.length:
            print(formats.full(name, diagnostic, mistake.text, coloured), file=sys.stderr)
        else:
            print(formats.concise(name, diagnostic, coloured), file=sys.stderr)

    def add(self, outcome: _Outcome) -> None:
        if outcome.failure:
            self._failures.append({"file": outcome.name, "message": outcome.failure})
            complain(outcome.name, outcome.failure)
        self._checked += not outcome.failure
        self._fixed += outcome.is_fixed
        self._counts += outcome.counts
        self._is_cut_short |= outcome.is_cut_short
        if self._options.format == "json":
            self._entries += outcome.entries
        elif outcome.entries:
            print(*outcome.entries, sep="\n", file=self._out, flush=True)

    def finish(self) -> int:
        """Gives the exit code."""
        if self._options.format == "json":
            document = {"files": self._checked, "diagnostics": self._entries}
            print(json.dumps({**document, "failures": self._failures}, indent=2), file=self._out)
        elif self._options.format == "full":
            print(self._summary(), file=sys.stderr)
        if self._failures:
            return CANNOT_RUN
        gravest_allowed = Severity.INFO if self._options.verify else Severity.WARNING
        return FOUND_ERRORS if any(each < gravest_allowed for each in self._counts) else OK

    def _summary(self) -> str:
        found = [counted(self._counts[each], str(each)) for each in sorted(self._counts)]
        if self._is_cut_short:
            found.append("and more that are not shown")
        if self._failures:
            found.append(counted(len(self._failures), "failure"))
        fixed = f", fixed {self._fixed}" if self._options.fix else ""
        return (
            f"checked {counted(self._checked, 'file')}{fixed}: {', '.join(found) or 'no problems'}"
        )


def _is_coloured(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@cache
def _projects() -> Projects:
    """One for each process."""
    return Projects()


def _check(options: _Options, file: Input) -> _Outcome:
    _log.debug("checking %r", file.name)
    outcome = _Outcome(file.name)
    # The analysis logs an internal error and goes on. The file must not pass as sound for that.
    alarm = _Alarm(outcome)
    logging.getLogger("mie_lsp").addHandler(alarm)
    try:
        _fill(outcome, options, file)
    except UnreadableFile as error:
        outcome.failure = str(error)
    finally:
        logging.getLogger("mie_lsp").removeHandler(alarm)
    return outcome


class _Alarm(logging.Handler):
    def __init__(self, outcome: _Outcome) -> None:
        super().__init__(logging.ERROR)
        self.outcome = outcome

    def emit(self, record: logging.LogRecord) -> None:
        self.outcome.failure = f"not checked in full: {record.getMessage()}"


def _fill(outcome: _Outcome, options: _Options, file: Input) -> None:
    if options.fix:
        document, outcome.is_fixed = fix(file, _projects())
    else:
        document = file.open(_projects())
    at_most = None if options.verify else limits.DIAGNOSTICS
    severities = _severities(options, document.project)
    diagnostics = diagnose(document.analyse(), severities, at_most, document.expectations)
    outcome.entries = [_entry(options, file.name, each, document.text) for each in diagnostics]
    outcome.counts.update(each.severity for each in diagnostics[:at_most])
    outcome.is_cut_short = outcome.counts.total() < len(diagnostics)


def _severities(options: _Options, project: Project) -> Severities:
    severities = {
        code: severity if options.hints or severity is not Severity.HINT else None
        for code, severity in project.severities.items()
    }
    return severities | {UNMET: Severity.ERROR} if options.verify else severities


def _entry(options: _Options, name: str, diagnostic: Diagnostic, text: Text) -> Any:
    if options.format == "json":
        return formats.json_entry(name, diagnostic)
    if options.format == "github":
        return formats.github(name, diagnostic)
    if options.format == "concise":
        return formats.concise(name, diagnostic, options.coloured)
    return formats.full(name, diagnostic, text, options.coloured)
