"""`mie-lsp dialect import`"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from mie_lsp.cli.dialect_target import UpdatedFile, stop_unless_awaited
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, Input, input_of, stop_at_mistakes
from mie_lsp.cli.output import complain, one_line, write_json, write_line, write_text
from mie_lsp.cli.progress import Progress
from mie_lsp.dialect_gen.dialect_file import Data, to_toml
from mie_lsp.dialect_gen.from_c.differences import Difference, RegistryComparison
from mie_lsp.dialect_gen.from_c.entries import with_amendments, with_entries
from mie_lsp.dialect_gen.from_c.macros import C_SUFFIXES, macros_in
from mie_lsp.dialect_gen.from_c.registrations import MacroBlock, Omission, blocks_in, registrations
from mie_lsp.dialects.registry import DialectFile, Registry
from mie_lsp.workspace.files import UnreadableFile, sources_under
from mie_lsp.workspace.project import Project, Projects

SUMMARY = "print a dialect file with what upstream's C registers and the project lacks"

_HEADING = "Imported by `mie-lsp dialect import`. An opaque op accepts any operands and any form."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a C file, a folder, or - for stdin"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="list the differences instead")
    mode.add_argument("--update", metavar="FILE.toml", help="add to this dialect file instead")
    parser.add_argument(
        "--format", choices=["text", "json"], default="text", help="of the list of --check"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.format == "json" and not arguments.check:
        complain("dialect import", "`--format json` is for `--check`")
        return CANNOT_RUN
    try:
        return _run(arguments)
    except UnreadableFile as error:
        complain(arguments.update, error)
        return CANNOT_RUN


def _run(arguments: argparse.Namespace) -> int:
    projects = Projects()
    project = projects.of_folder(Path())
    target = UpdatedFile(arguments.update, projects, project) if arguments.update else None
    if arguments.check:
        stop_at_mistakes(project.config_errors)
    elif not target:
        stop_unless_awaited(projects.config_errors())
    notes: list[Omission] = []
    blocks, is_whole = _read(list(_inputs(arguments.paths)), notes)
    registry = target.registry(target.data) if target else project.registry
    comparison = RegistryComparison(list(registrations(blocks, notes)), registry, notes)
    status = OK
    if not blocks:
        message = "the input has none of upstream's registration macros, or is not UTF-8"
        complain("dialect import", message)
        status = CANNOT_RUN
    elif arguments.check:
        differences = list(comparison.differences())
        _list(differences, arguments.format)
        status = FOUND_ERRORS if any(each.is_lacking for each in differences) else OK
    elif target:
        data = with_entries(target.data, comparison, target.path.parent)
        target.save(with_amendments(data, comparison, target.path.parent, target.registry))
    else:
        _print(comparison, project)
    for place, message in notes:
        complain(str(place), message)
    return status if is_whole else CANNOT_RUN


def _print(comparison: RegistryComparison, project: Project) -> None:
    def load(data: Data) -> Registry:
        return Registry([DialectFile(Path(), data)], project.registry)

    data = with_entries({}, comparison, project.root or Path.cwd())
    if data := with_amendments(data, comparison, None, load):
        write_text(to_toml(data, _HEADING))
    else:
        complain("dialect import", "there is nothing to add to the project")


def _inputs(arguments: Sequence[str]) -> Iterator[Input]:
    """A folder that cannot be listed is kept, so that reading it says why."""
    for named in map(input_of, arguments):
        if not (named.path and os.path.isdir(named.path)):
            yield named
            continue
        unlisted: list[OSError] = []
        paths = list(sources_under(named.path, unlisted.append, C_SUFFIXES))
        yield from (Input(str(p), Path(p)) for p in paths + [e.filename for e in unlisted])


def _read(inputs: list[Input], notes: list[Omission]) -> tuple[list[MacroBlock], bool]:
    """Also whether every file could be read."""
    blocks, is_whole = [], True
    distinct = {each.path and os.path.realpath(each.path): each for each in inputs}
    with Progress("reading", len(distinct)) as progress:
        for each in distinct.values():
            try:
                text = each.read("replace").text
                blocks += blocks_in(each.path, macros_in(text), notes)
            except UnreadableFile as error:
                is_whole = False
                with progress.hidden():
                    complain(each.name, error)
            progress.done += 1
    return blocks, is_whole


def _list(differences: Sequence[Difference], format_: str) -> None:
    if format_ == "json":
        write_json({"differences": [_to_json(each) for each in differences]})
        return
    for each in differences:
        write_line(one_line(f"{each.place}: {each.message}" if each.place else each.message))


def _to_json(difference: Difference) -> dict[str, object]:
    kind, name, message, place = difference
    file, line = (place.file, place.line) if place else (None, None)
    return {"kind": kind, "name": name, "file": file, "line": line, "message": message}
