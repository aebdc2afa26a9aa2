"""`mie-lsp fmt`"""

from __future__ import annotations

import argparse
import io
from collections.abc import Iterator
from itertools import groupby

from mie_lsp.base.text import apply_edits
from mie_lsp.cli import github
from mie_lsp.cli.filters import read_analysed
from mie_lsp.cli.inputs import (
    CANNOT_RUN,
    FOUND_ERRORS,
    OK,
    Input,
    find_inputs,
    stop_at_mistakes,
)
from mie_lsp.cli.output import complain, one_line, write_line, write_text
from mie_lsp.cli.progress import Progress
from mie_lsp.rewrite.formatting import DEFAULT_INDENT, format_edits, limit_passed
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "indent Mie files by their regions, and drop trailing blanks"

_CONTEXT = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a file, a folder, or - for stdin to stdout"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="only name the files that would change")
    mode.add_argument("--diff", action="store_true", help="only show what would change")


def run(arguments: argparse.Namespace) -> int:
    projects, status = Projects(), OK
    inputs = find_inputs(arguments.paths, projects)
    stop_at_mistakes(projects.config_errors())
    with Progress("formatting", len(inputs)) as progress:
        for file in inputs:
            try:
                status = max(status, _format(file, projects, arguments, progress))
            except UnreadableFile as error:
                with progress.hidden():
                    complain(file.name, error)
                status = CANNOT_RUN
            progress.done += 1
    return status


def _format(file: Input, projects: Projects, mode: argparse.Namespace, progress: Progress) -> int:
    source = read_analysed(file, projects)
    if reason := limit_passed(source.analysis):
        raise UnreadableFile(f"not formatted, since it is past a limit: {reason}")
    mark, old = source.contents
    edits = format_edits(source.analysis, file.project(projects).indent or DEFAULT_INDENT)
    new = apply_edits(old, edits) if edits else old
    with progress.hidden():
        if not (mode.check or mode.diff):
            source.rewrite(new)
            return OK
        if edits and mode.diff:
            diff = "".join(_diff(one_line(file.name), mark + old, mark + new))
            write_text(github.guard_diff(diff))
        elif edits:
            write_line(one_line(f"would format {file.name}"))
    return FOUND_ERRORS if edits else OK


def _diff(name: str, old: str, new: str) -> Iterator[str]:
    """A unified diff. Lines pair up one to one, which spares difflib's quadratic search."""
    before, after = (io.StringIO(each, newline="\n").readlines() for each in (old, new))
    after += [""] * (len(before) - len(after))
    hunks: list[range] = []
    for row in (row for row, line in enumerate(before) if line != after[row]):
        start = max(0, row - _CONTEXT)
        if hunks and start <= hunks[-1].stop:
            start = hunks.pop().start
        hunks.append(range(start, min(len(before), row + _CONTEXT + 1)))
    yield f"--- {name}\n+++ {name}\n"
    for hunk in hunks:
        kept = sum(1 for row in hunk if after[row])
        # An empty range is named by the line before it.
        first_kept = hunk.start + 1 if kept else hunk.start
        yield f"@@ -{hunk.start + 1},{len(hunk)} +{first_kept},{kept} @@\n"
        for is_same, group in groupby(hunk, key=lambda row: before[row] == after[row]):
            rows = list(group)
            for sign, lines in [(" ", before)] if is_same else [("-", before), ("+", after)]:
                yield from (_diff_line(sign, lines[row]) for row in rows if lines[row])


def _diff_line(sign: str, line: str) -> str:
    return sign + (line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
