"""`mie-lsp check`"""

from __future__ import annotations

import argparse
import logging
from collections import Counter
from functools import cache, partial
from typing import Any, NamedTuple

from mie_lsp.base import limits
from mie_lsp.base.diagnostics import Diagnostic, Severity
from mie_lsp.base.record import Record
from mie_lsp.base.spelling import counted
from mie_lsp.base.text import Text
from mie_lsp.cli import formats, github
from mie_lsp.cli.changed import affected_by
from mie_lsp.cli.inputs import (
    CANNOT_RUN,
    FOUND_ERRORS,
    NOTHING_WRITTEN,
    OK,
    Input,
    find_inputs,
    shown_name,
)
from mie_lsp.cli.output import (
    complain,
    is_coloured,
    write_error,
    write_json,
    write_line,
    write_text,
)
from mie_lsp.cli.parallel import each_result
from mie_lsp.cli.progress import Progress
from mie_lsp.incremental.expectations import UNMET
from mie_lsp.incremental.report import Severities, diagnose
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Project, Projects
from mie_lsp.workspace.toml_file import ConfigError

SUMMARY = "report the mistakes in Mie files"

_log = logging.getLogger(__name__)


class _Options(Record):
    format: str
    hints: bool
    verify: bool
    fix: bool
    compiler: bool
    is_filter: bool
    """Then standard output is for the text, and the report goes to standard error."""
    coloured: bool


class _Outcome:
    def __init__(self, name: str) -> None:
        self.name = name
        self.entries: list[Any] = []
        """Text to print; or objects, for the JSON format; or each an `_Annotation`."""
        self.counts: Counter[Severity] = Counter()
        self.is_cut_short = False
        self.is_fixed = False
        self.failure: str | None = None


class _Annotation(NamedTuple):
    level: str
    command: str
    concise: str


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
        help="rewrite legacy and MLIR spellings first; with -, print the text, report on stderr",
    )
    parser.add_argument(
        "--compiler",
        action="store_true",
        help="also run the project's own `compiler.check` on each file, and add its diagnostics",
    )
    parser.add_argument(
        "--changed",
        action="store_true",
        help="for commit hooks: a TOML file stands for the IR that depends on it, if any does",
    )


def run(arguments: argparse.Namespace) -> int:
    paths = affected_by(arguments.paths, _projects()) if arguments.changed else arguments.paths
    inputs = find_inputs(paths, _projects())
    config_errors = _projects().config_errors()
    is_filter = arguments.fix and "-" in paths
    options = _Options(
        arguments.format,
        arguments.hints,
        arguments.verify,
        fix=arguments.fix and not config_errors,
        compiler=arguments.compiler,
        is_filter=is_filter,
        coloured=is_coloured(stderr=is_filter),
    )
    report = _Report(options)
    for mistake in config_errors:
        report.add_mistake(mistake)
    if arguments.fix and config_errors:
        write_error(NOTHING_WRITTEN)
    # A commit hook may well have nothing to check. A test suite that has nothing is misconfigured.
    if arguments.verify and not inputs and not arguments.changed:
        write_error("mie-lsp: found no Mie file to verify")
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

    def __init__(self, options: _Options) -> None:
        self._options = options
        self._annotated: Counter[str] = Counter()
        self._counts: Counter[Severity] = Counter()
        self._entries: list[Any] = []
        self._failures: list[dict[str, Any]] = []
        self._checked = self._fixed = 0
        self._is_cut_short = False

    def add_mistake(self, mistake: ConfigError) -> None:
        name, diagnostic = shown_name(mistake.path), mistake.diagnostic
        place = formats.json_span(diagnostic.span)
        self._failures.append({"file": name, **place, "message": diagnostic.message})
        coloured = is_coloured(stderr=True)
        if self._options.format == "github":
            self._annotate([_annotation(name, diagnostic)])
        elif self._options.format == "full" and mistake.text.length:
            write_error(formats.full(name, diagnostic, mistake.text, coloured))
        else:
            write_error(formats.concise(name, diagnostic, coloured))

    def add(self, outcome: _Outcome) -> None:
        if outcome.failure:
            self._failures.append({"file": outcome.name, "message": outcome.failure})
            complain(outcome.name, outcome.failure)
        else:
            self._checked += 1
        if outcome.is_fixed:
            self._fixed += 1
        self._counts += outcome.counts
        self._is_cut_short |= outcome.is_cut_short
        if self._options.format == "json":
            self._entries += outcome.entries
        elif self._options.format == "github":
            self._annotate(outcome.entries)
        elif outcome.entries:
            write_line("\n".join(outcome.entries), stderr=self._options.is_filter)

    def _annotate(self, annotations: list[_Annotation]) -> None:
        for level, command, concise in annotations:
            write_text(f"{command}\n", stderr=self._options.is_filter)
            self._annotated[level] += 1
            # Of an annotation that it drops, the runner logs the message but not the place.
            if self._annotated[level] > github.MOST_ANNOTATIONS:
                write_error(concise)

    def finish(self) -> int:
        """Gives the exit code."""
        if self._options.format == "json":
            document = {"files": self._checked, "diagnostics": self._entries}
            write_json({**document, "failures": self._failures}, stderr=self._options.is_filter)
        elif self._options.format != "concise":
            write_error(self._summary())
        if max(self._annotated.values(), default=0) > github.MOST_ANNOTATIONS:
            most = github.MOST_ANNOTATIONS
            write_error(f"GitHub annotates only {most} of each severity; this log has the rest")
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
        # A plain check need not import the fixes and the rewriter.
        from mie_lsp.cli.fix import fix

        document, outcome.is_fixed = fix(file, _projects())
    else:
        document = file.open(_projects())
    at_most = None if options.verify else limits.DIAGNOSTICS
    severities = _severities(options, document.project)
    compiler = None
    if options.compiler:
        # Only a run that asks for it pays for importing what starts processes.
        from mie_lsp.cli.check_compiler import ask_compiler

        compiler, outcome.failure = ask_compiler(document)
    diagnostics = diagnose(document.analyse(), severities, at_most, document.expectations, compiler)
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
        return _annotation(name, diagnostic)
    if options.format == "concise":
        return formats.concise(name, diagnostic, options.coloured)
    return formats.full(name, diagnostic, text, options.coloured)


def _annotation(name: str, diagnostic: Diagnostic) -> _Annotation:
    command = github.annotation(name, diagnostic)
    return _Annotation(github.level(diagnostic), command, formats.concise(name, diagnostic))
