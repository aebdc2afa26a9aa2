"""`mie-lsp dialect infer`"""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.spelling import counted
from mie_lsp.cli import formats
from mie_lsp.cli.dialect_target import stop_unless_awaited
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, Input, find_inputs
from mie_lsp.cli.output import complain, write_error, write_text
from mie_lsp.tools.dialect_file import to_toml
from mie_lsp.tools.importing.macros import C_SUFFIXES, looks_like_c
from mie_lsp.tools.inference.draft import draft
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "print a dialect file that defines the unknown ops, types and attributes of some IR"

_HEADING = "Drafted by `mie-lsp dialect infer`. With `--update`, it learns from more IR."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for stdin")
    parser.add_argument("--dialect", metavar="NAME", help="draft only this dialect")


def run(arguments: argparse.Namespace) -> int:
    projects, only = Projects(), arguments.dialect
    inputs = find_inputs(arguments.paths, projects)
    stop_unless_awaited(projects.config_errors())
    sources: dict[Input, str] = {}
    for each in inputs:
        try:
            sources[each] = _read(each)
        except UnreadableFile as error:
            complain(each.name, error)
    if not sources:
        return CANNOT_RUN
    registry = next(iter(sources)).project(projects).registry
    data, errors = draft(list(sources.values()), registry, only)
    if data:
        write_text(to_toml(data, _HEADING))
    else:
        complain(only or "dialect infer", "nothing in the input is unknown, so there is no draft")
    _report(errors, list(sources))
    return CANNOT_RUN if len(sources) < len(inputs) else FOUND_ERRORS if errors else OK


def _read(file: Input) -> str:
    """Raises `UnreadableFile`."""
    suffix = file.path.suffix if file.path else ""
    text = "" if suffix in C_SUFFIXES else file.read().text
    if suffix in C_SUFFIXES or looks_like_c(text):
        raise UnreadableFile("this is C, not Mie; `mie-lsp dialect import` reads C")
    return text


def _report(errors: Sequence[tuple[int, Diagnostic]], inputs: Sequence[Input]) -> None:
    if errors:
        complain("dialect infer", f"the draft leaves {counted(len(errors), 'error')} to mend")
    for index, diagnostic in errors:
        write_error(formats.concise(inputs[index].name, diagnostic))
