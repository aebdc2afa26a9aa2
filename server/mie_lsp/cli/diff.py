"""`mie-lsp diff`"""

from __future__ import annotations

import argparse

from mie_lsp.base.spelling import counted
from mie_lsp.cli.colour import configure_colour, wants_colour
from mie_lsp.cli.diff_run import search_all, show_searches
from mie_lsp.cli.filters import Source, read_whole
from mie_lsp.cli.inputs import CANNOT_RUN, OK, Input, input_of
from mie_lsp.cli.output import (
    complain,
    one_line,
    write_error,
    write_json,
    write_line,
)
from mie_lsp.cli.progress import Progress
from mie_lsp.cli.run import configure_running, limits_of
from mie_lsp.cli.witness import RunInput
from mie_lsp.diff.compare import Comparison, compare
from mie_lsp.diff.render import as_json, render
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.search import SEARCH_LIMITS
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Project, Projects

SUMMARY = "show what changed between two files, whatever their names, order and form"
DIFFERENT = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="BEFORE", help="a file, or - for stdin")
    parser.add_argument("after", metavar="AFTER", help="likewise")
    parser.add_argument("--format", choices=["full", "json"], default="full")
    configure_colour(parser)
    parser.add_argument(
        "--run",
        dest="runs",
        action="store_true",
        help="also look for an input on which a changed function's results differ",
    )
    parser.add_argument(
        "--fail-on",
        choices=["change", "result"],
        default="change",
        help="exit 1 for any change (the default) or, with --run, only if a run differs",
    )
    configure_running(parser, SEARCH_LIMITS)


def run(arguments: argparse.Namespace) -> int:
    files, projects = [input_of(arguments.before), input_of(arguments.after)], Projects()
    if all(file.path is None for file in files):
        complain("diff", "only one of the two files can be standard input")
        return CANNOT_RUN
    if arguments.fail_on == "result" and not arguments.runs:
        complain("diff", "`--fail-on result` needs `--run`")
        return CANNOT_RUN
    sources: list[Source] = []
    with Progress("comparing", len(files)) as progress:
        for file, project in zip(files, _projects_of(files, projects), strict=True):
            try:
                sources.append(read_whole(file, projects, project))
            except UnreadableFile as error:
                with progress.hidden():
                    complain(file.name, error)
            progress.done += 1
        if len(sources) < len(files):
            return CANNOT_RUN
        comparison = compare(sources[0].analysis.module, sources[1].analysis.module)
    limits = limits_of(arguments)
    found = search_all(comparison, sources, limits) if arguments.runs else None
    if arguments.format == "json":
        runs = found.as_json() if found else {}
        write_json({"changes": [as_json(change) for change in comparison.changes], **runs})
    else:
        coloured = wants_colour(arguments)
        _show(comparison, files[0].name, files[1].name, coloured)
        if found:
            show_searches(found, _run_inputs(files, projects, limits))
    if found and arguments.fail_on == "result":
        return DIFFERENT if found.difference else OK
    return DIFFERENT if comparison.changes else OK


def _projects_of(files: list[Input], projects: Projects) -> list[Project]:
    """A file in no project, such as a copy in a temporary folder, has the other's dialects."""
    own = [file.project(projects) for file in files]
    return [other if each is projects.of(None) else each for each, other in (own, own[::-1])]


def _run_inputs(files: list[Input], projects: Projects, limits: Limits) -> list[RunInput]:
    here = input_of("-").project(projects)
    return [
        RunInput(file, limits, used is here and used is not file.project(projects))
        for file, used in zip(files, _projects_of(files, projects), strict=True)
    ]


def _show(comparison: Comparison, before: str, after: str, coloured: bool) -> None:
    if comparison.changes:
        header = [f"--- {one_line(before)}", f"+++ {one_line(after)}"]
        write_line("\n".join([*header, *render(comparison, coloured)]))
    count = len(comparison.changes)
    write_error(counted(count, "change") if count else "no change")
