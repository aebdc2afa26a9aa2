"""`mie-lsp opt`"""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.text import LINE_ENDS
from mie_lsp.cli import formats
from mie_lsp.cli.destination import add_output_option, deliver
from mie_lsp.cli.filters import read_analysed
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, input_of
from mie_lsp.cli.output import complain, is_coloured, one_line, write_error, write_line, write_text
from mie_lsp.cli.progress import Progress
from mie_lsp.ir.walk import ops_in
from mie_lsp.passes.analyses import Interrupted, errors_of
from mie_lsp.passes.manager import PASSES, PipelineStep, Transform, run_pipeline
from mie_lsp.passes.pipeline import PipelineError, parse_pipeline
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "run passes on a file, and print the result"

_SHOWN_AROUND_MISTAKE = 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="a file, or - for stdin")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "--passes",
        metavar="PIPELINE",
        help="as in 'fold,func.func(cse,dce)'; NAME(...) nests on an op, a trait or an interface",
    )
    what.add_argument("--list", action="store_true", help="list the passes")
    add_output_option(parser, "write the result to FILE, which may be the input")
    parser.add_argument(
        "--fixed-point", action="store_true", help="repeat the pipeline until it changes nothing"
    )
    parser.add_argument(
        "--print-after-all", action="store_true", help="write a log of all dumps to stderr"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.list:
        for each in PASSES.values():
            kind = "transform" if isinstance(each, Transform) else "analysis"
            write_line(f"{each.name:14}{kind:11}{each.summary}")
        return OK
    if arguments.file is None:
        complain("opt", "name a FILE, or - for standard input")
        return CANNOT_RUN
    file = input_of(arguments.file)
    with Progress("opt") as progress:
        progress.status = "reading"
        try:
            source = read_analysed(file, Projects())
            document, analysis = source.document, source.analysis
            names = {op.name for op in ops_in(analysis.module.chunks)}
            steps = parse_pipeline(arguments.passes, analysis.registry, names)
        except UnreadableFile as error:
            with progress.hidden():
                complain(file.name, error)
            return CANNOT_RUN
        except PipelineError as error:
            with progress.hidden():
                _show_mistake(arguments.passes, error)
            return CANNOT_RUN
        if errors := errors_of(document):
            with progress.hidden():
                _show_errors(file.name, document, errors, "no pass runs on a file with errors")
            return FOUND_ERRORS
        try:
            _run_passes(document, steps, arguments, progress)
        except Interrupted as error:
            with progress.hidden():
                name = f"{file.name} (transformed)"
                _show_errors(name, document, error.errors, "a pass interrupted the run")
            return FOUND_ERRORS
    return deliver(source, str(document.text), arguments.output)


def _run_passes(
    document: Document,
    steps: Sequence[PipelineStep],
    arguments: argparse.Namespace,
    progress: Progress,
) -> None:
    if arguments.print_after_all:
        with progress.hidden():
            _dump(document, f"Before {steps[0].pass_.name}")
    progress.status = f"running {steps[0].pass_.name}"
    outcomes = run_pipeline(document, steps, arguments.fixed_point)
    for done, (step, _, report) in enumerate(outcomes, 1):
        progress.status = f"running {steps[done % len(steps)].pass_.name}"
        with progress.hidden():
            # As comments, so that they do not spoil a log.
            for line in report:
                write_error(one_line(f"; {line}"))
            if arguments.print_after_all:
                _dump(document, f"After {step.pass_.name}")


def _dump(document: Document, title: str) -> None:
    text, newline = str(document.text), document.text.line_ending(0)
    ending = "" if text[-1:] in LINE_ENDS else newline
    write_text(f"// -----// IR Dump {title} //----- //{newline}{text}{ending}", stderr=True)


def _show_mistake(pipeline: str, error: PipelineError) -> None:
    complain(f"--passes, column {error.start + 1}", error)
    left = max(0, error.start - _SHOWN_AROUND_MISTAKE)
    shown = "".join(" " if each.isspace() else each for each in pipeline)
    shown = shown[left : error.start + _SHOWN_AROUND_MISTAKE]
    width = min(error.end - error.start, _SHOWN_AROUND_MISTAKE)
    write_error(one_line(f"    {shown}"))
    write_error(f"    {' ' * (error.start - left)}{'^' * max(1, width)}")


def _show_errors(name: str, document: Document, errors: Sequence[Diagnostic], why: str) -> None:
    for error in errors:
        write_error(formats.full(name, error, document.text, is_coloured(stderr=True)))
    complain(name, why)
