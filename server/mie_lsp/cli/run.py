"""`mie-lsp run`"""

from __future__ import annotations

import argparse
import re
from itertools import islice

from mie_lsp.cli import formats
from mie_lsp.cli.filters import read_analysed
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, input_of
from mie_lsp.cli.output import complain, is_coloured, one_line, write_error, write_text
from mie_lsp.cli.progress import Progress
from mie_lsp.semantics.arguments import BadCall, RunArguments, find_function
from mie_lsp.semantics.functions import has_body
from mie_lsp.semantics.machine import Machine
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import NO_MEANING, Limits
from mie_lsp.semantics.trace import take_effect_lines, traced
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "run a function, and print its results"

_STEPS_BETWEEN_UPDATES = 2_000
_LINES_WRITTEN_TOGETHER = 200
_LIMITS = {"steps": "ops run", "depth": "nested calls", "memory": "values in memory"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, or - for stdin")
    parser.add_argument("function", metavar="@NAME", help="the function")
    # With `*`, argparse would take no argument that comes after an option.
    parser.add_argument(
        "values", metavar="ARG", nargs="+", default=[], help="a number, or a memref such as [1,2,3]"
    ).required = False
    parser.add_argument(
        "--trace", action="store_true", help="show each op and its values on stderr"
    )
    parser.add_argument(
        "--effects",
        action="store_true",
        help="list each op that has no meaning on stderr, make up its results, and go on",
    )
    parser.add_argument(
        "--line",
        metavar="N",
        type=_positive,
        help="which of several functions of that name; with `@` alone, the one there",
    )
    configure_running(parser)


def configure_running(parser: argparse.ArgumentParser, defaults: Limits | None = None) -> None:
    """For each command that runs functions: the limits, and arguments that start with `-`."""
    for name, default in (defaults or Limits())._asdict().items():
        help_ = f"stop at N {_LIMITS[name]} (default: {default:,})"
        parser.add_argument(
            f"--max-{name}", metavar="N", type=_positive, default=default, help=help_
        )
    # argparse has no public way to learn that `-1e3` and `-inf` are no options.
    parser._negative_number_matcher = re.compile(r"-(?:[\d.]|inf$|nan$)", re.IGNORECASE)


def limits_of(arguments: argparse.Namespace) -> Limits:
    return Limits(arguments.max_steps, arguments.max_depth, arguments.max_memory)


def run(arguments: argparse.Namespace) -> int:
    file, limits = input_of(arguments.file), limits_of(arguments)
    try:
        analysis = read_analysed(file, Projects()).analysis
        row = arguments.line and arguments.line - 1
        function = find_function(Program.at(analysis, row), arguments.function, row)
        row = function.row if row is None else row
        program = Program.at(analysis, row, arguments.effects)
        program.choose_body(function, row)
        given = RunArguments(program, function, arguments.values, limits.memory)
    except (UnreadableFile, BadCall) as error:
        complain(file.name, error)
        return CANNOT_RUN
    for line in given.assumptions():
        write_error(line)
    machine = Machine(program, function, given.values, limits)
    if arguments.trace:
        _trace(machine)
    else:
        _finish(machine)
    for line in given.changes():
        write_error(line)
    if machine.stop:
        diagnostic, coloured = machine.stop.diagnostic(), is_coloured(stderr=True)
        write_error(formats.full(file.name, diagnostic, analysis.module.text, coloured))
        if machine.stop.code == NO_MEANING and not arguments.effects and has_body(function):
            write_error("with `--effects`, a run goes on past an op that has no meaning")
        return FOUND_ERRORS
    write_text("".join(f"{each}\n" for each in machine.spelled_results()))
    return OK


def _finish(machine: Machine) -> None:
    with Progress("running", machine.limits.steps, "allowed steps") as progress:
        while machine.is_running:
            machine.advance(_STEPS_BETWEEN_UPDATES)
            progress.done = machine.steps
            if lines := take_effect_lines(machine):
                with progress.hidden():
                    write_error("\n".join(map(one_line, lines)))


def _trace(machine: Machine) -> None:
    lines = map(one_line, traced(machine))
    while batch := list(islice(lines, _LINES_WRITTEN_TOGETHER)):
        write_error("\n".join(batch))


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a positive number, found `{text}`")
    return int(text)
