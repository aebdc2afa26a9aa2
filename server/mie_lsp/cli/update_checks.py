"""`mie-lsp update-checks`"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from mie_lsp.cli.filters import read_whole
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, Input, find_inputs, stop_at_mistakes
from mie_lsp.cli.output import complain, complain_with_output, one_line, write_line
from mie_lsp.cli.progress import Progress
from mie_lsp.cli.signals import cleanup_before_termination
from mie_lsp.compiler.lit_tests.updating import NothingToWrite, update_checks
from mie_lsp.compiler.running import CompilerFailure
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "run a test's RUN lines, and write its CHECK lines from their output"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="FILE", help="a test, a folder, or - for stdin to stdout"
    )
    parser.add_argument(
        "--check", action="store_true", help="only name the files that would change"
    )


def run(arguments: argparse.Namespace) -> int:
    projects, status = Projects(), OK
    inputs = find_inputs(arguments.paths, projects)
    stop_at_mistakes(projects.config_errors())
    with Progress("updating", len(inputs)) as progress:
        for file in inputs:
            try:
                status = max(status, _update(file, projects, arguments.check, progress))
            except (UnreadableFile, CompilerFailure) as error:
                is_named = file.path is None or file.name in arguments.paths
                if is_named or not isinstance(error, NothingToWrite):
                    with progress.hidden():
                        complain_with_output(file.name, error)
                    status = CANNOT_RUN
            progress.done += 1
    return status


def _update(file: Input, projects: Projects, only_checks: bool, progress: Progress) -> int:
    source = read_whole(file, projects)
    old, path = source.contents.text, file.path or Path("stdin.mie")
    # A pipe has been read to its end by now.
    is_saved = file.path is not None and os.path.isfile(path)
    with cleanup_before_termination():
        new, remarks = update_checks(old, path, is_saved, source.document.project)
    with progress.hidden():
        for remark in remarks:
            complain(file.name, remark)
        if not only_checks:
            source.rewrite(new)
        elif new != old:
            write_line(one_line(f"would update {file.name}"))
            return FOUND_ERRORS
    return OK
