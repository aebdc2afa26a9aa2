"""`mie-lsp reduce`"""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path

from mie_lsp.base.command_words import split_command
from mie_lsp.base.diagnostics import CODES
from mie_lsp.base.spelling import counted, did_you_mean, nearest
from mie_lsp.cli.destination import add_output_option, deliver
from mie_lsp.cli.filters import Source, read_analysed
from mie_lsp.cli.inputs import CANNOT_RUN, OK, input_of
from mie_lsp.cli.output import complain, complain_with_output, one_line, write_error
from mie_lsp.cli.progress import Progress
from mie_lsp.cli.signals import cleanup_before_termination
from mie_lsp.compiler.miscompile import Miscompile
from mie_lsp.reduce.command import Command
from mie_lsp.reduce.search import Reducer
from mie_lsp.workspace.files import UnreadableFile, is_same_file
from mie_lsp.workspace.project import Projects

SUMMARY = "print the smallest version of a file that is still interesting"

_MOST_JOBS = 256


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, or - for stdin; it is never changed")
    test = parser.add_mutually_exclusive_group()
    test.add_argument(
        "--test",
        metavar="COMMAND",
        type=_words,
        help="exits 0 if a candidate is interesting; its path comes last, or in place of {}",
    )
    test.add_argument(
        "--miscompiles",
        metavar="COMMAND",
        help="a compiler, or a pipeline of mie.toml, whose output must behave differently",
    )
    add_output_option(parser, "write the result to FILE, and not to stdout")
    parser.add_argument("--keep", metavar="CODE", type=_code, help="a diagnostic that must stay")
    parser.add_argument(
        "--exit-code", metavar="N", type=int, default=0, help="the test must exit N instead of 0"
    )
    parser.add_argument("--match", metavar="TEXT", help="the test's output must also hold TEXT")
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_seconds,
        help="a slower test is ended, and fails (default: ten times the input's, at least 10)",
    )
    parser.add_argument(
        "-j", "--jobs", metavar="N", type=_jobs, default=1, help="tests at a time (default: 1)"
    )


def run(arguments: argparse.Namespace) -> int:
    has_goal = arguments.keep or arguments.miscompiles
    if not arguments.test and (not has_goal or arguments.exit_code or arguments.match):
        complain("reduce", "give --test COMMAND, or only --miscompiles COMMAND or --keep CODE")
        return CANNOT_RUN
    file, output = input_of(arguments.file), arguments.output
    if output and is_same_file(output, file.path or sys.stdin):
        complain(file.name, "the input is never changed; name another file after `-o`")
        return CANNOT_RUN
    try:
        source = read_analysed(file, Projects())
        command = _command(arguments, source)
    except (UnreadableFile, argparse.ArgumentTypeError) as error:
        complain(file.name, error)
        return CANNOT_RUN
    reducer = Reducer(source.document, command, arguments.keep, arguments.jobs if command else 1)
    lines = reducer.size.lines
    with cleanup_before_termination():
        try:
            reason = _reduce(reducer, command, arguments.keep)
        except OSError as error:
            # The work so far is not lost with a disk that has filled up.
            if reducer.tests:
                _save(source, reducer.best, output)
            pipelines = source.document.project.compiler.pipelines
            advice = f"; mie.toml has the pipelines {', '.join(pipelines)}"
            advice = advice if pipelines and arguments.miscompiles not in (None, *pipelines) else ""
            complain(error.filename or "reduce", f"cannot run the test: {error.strerror}{advice}")
            return CANNOT_RUN
        except BaseException:
            # Nor is it lost with a signal, or with a terminal that has gone.
            _save(source, reducer.best, output)
            raise
    if reason:
        complain_with_output(file.name, f"the input is not interesting: {reason}")
        return CANNOT_RUN
    status = _save(source, reducer.best, output)
    tests = f" in {counted(reducer.tests + 1, 'test')}" if command else ""
    write_error(f"reduced {counted(lines, 'line')} to {reducer.size.lines}{tests}")
    if isinstance(command, Miscompile):
        write_error(one_line(command.difference(reducer.best)))
    return status


def _save(source: Source, text: str, output: Path | None) -> int:
    """It may have taken hours, so it is printed if the file cannot be written."""
    status = deliver(source, text, output)
    if status != OK:
        source.write_out(text)
    return status


def _reduce(reducer: Reducer, command: Command | None, keep: str | None) -> str | None:
    """Why the input is not interesting, if it is not."""
    if not reducer.has_kept_code:
        return f"it has no `{keep}` diagnostic"
    with Progress("reducing") as progress:
        progress.status = "testing the input"
        if command and (reason := command.try_input(reducer.best)):
            return reason
        progress.status = f"{counted(reducer.size.lines, 'line')} so far"
        for _ in reducer.run():
            size, tests = counted(reducer.size.lines, "line"), counted(reducer.tests, "test")
            progress.status = f"{size} so far, {tests}"
    return None


def _command(arguments: argparse.Namespace, source: Source) -> Command | None:
    path, project = source.document.path, source.document.project
    kind, words, folder, timeout = Command, arguments.test, None, arguments.timeout
    if compiler := arguments.miscompiles:
        if source.analysis.log:
            raise UnreadableFile("this is a log; `passes LOG --dump N` prints one of its programs")
        pipeline = project.compiler.pipelines.get(compiler)
        kind, words = Miscompile, pipeline or _words(compiler)
        folder = project.root if pipeline else None
        timeout = timeout or project.compiler.timeout
    if not words:
        return None
    return kind(
        words=words,
        original=source.contents,
        file_name=path.name if path else "stdin.mie",
        project=project,
        timeout=timeout,
        exit_code=arguments.exit_code,
        match=arguments.match,
        folder=folder,
    )


def _words(text: str) -> list[str]:
    try:
        return split_command(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error).lower()) from error


def _code(text: str) -> str:
    if text not in CODES:
        advice = did_you_mean(nearest(text, CODES))
        raise argparse.ArgumentTypeError(f"there is no diagnostic code `{text}`{advice}")
    return text


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f"expected a positive number, found `{text}`")
    return seconds


def _jobs(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MOST_JOBS):
        raise argparse.ArgumentTypeError(f"expected 1 to {_MOST_JOBS}, found `{text}`")
    return int(text)
