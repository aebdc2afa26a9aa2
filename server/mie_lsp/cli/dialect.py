"""`mie-lsp dialect list` and `mie-lsp dialect infer`"""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from pathlib import Path

from mie_lsp.base.spelling import counted
from mie_lsp.cli import formats
from mie_lsp.cli.inputs import (
    CANNOT_RUN,
    FOUND_ERRORS,
    OK,
    Input,
    find_inputs,
    report_mistakes,
    shown_name,
    stop_at_mistakes,
)
from mie_lsp.cli.output import complain, one_line, write_error, write_line, write_text
from mie_lsp.dialects.registry import Registry, builtin_registry
from mie_lsp.ir.definitions import Definition
from mie_lsp.tools.inference.draft import draft
from mie_lsp.tools.inference.toml_text import to_toml
from mie_lsp.workspace.files import UnreadableFile, stamp_of
from mie_lsp.workspace.project import Projects
from mie_lsp.workspace.toml_file import ConfigError

SUMMARY = "list the known dialects, or draft a dialect file from unknown ops"

_LIST = "list the built-in dialects, and those of the working folder's project"
_INFER = "print a dialect file that defines the unknown ops, types and attributes of some IR"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("list", help=_LIST, description=_LIST)
    infer = actions.add_parser("infer", help=_INFER, description=_INFER)
    infer.add_argument("paths", nargs="+", metavar="FILE", help="a file, a folder, or - for stdin")
    infer.add_argument("--dialect", metavar="NAME", help="draft only this dialect")


def run(arguments: argparse.Namespace) -> int:
    projects = Projects()
    if arguments.action == "infer":
        return _infer(find_inputs(arguments.paths, projects), arguments.dialect, projects)
    _list(projects.of_folder(Path()).registry)
    return report_mistakes(projects.config_errors())


def _list(registry: Registry) -> None:
    built_in = {each.path for each in builtin_registry().dialects.values()}
    tables = (registry.ops, registry.types, registry.attributes, registry.traits)
    rows = []
    for name, dialect in sorted(registry.dialects.items()):
        ops, types, *others = (_entries_of(name, table.values()) for table in tables)
        entries = [dialect, *ops, *types, *(entry for each in others for entry in each)]
        paths = dict.fromkeys(entry.path for entry in entries)
        origins = ", ".join("built-in" if path in built_in else shown_name(path) for path in paths)
        counts = (counted(len(ops), "op"), counted(len(types), "type"))
        rows.append((name, *counts, origins, " ".join(dialect.summary.split())))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        write_line(one_line("  ".join(map(str.ljust, row, widths)).rstrip()))


def _entries_of(dialect: str, definitions: Iterable[Definition]) -> list[Definition]:
    distinct = dict.fromkeys(definitions)
    return [each for each in distinct if each.name.lstrip("+*").startswith(f"{dialect}.")]


def _infer(inputs: list[Input], only: str | None, projects: Projects) -> int:
    stop_at_mistakes([each for each in projects.config_errors() if not _awaits_a_draft(each)])
    sources: dict[Input, str] = {}
    for each in inputs:
        try:
            sources[each] = each.read().text
        except UnreadableFile as error:
            complain(each.name, error)
    if not sources:
        return CANNOT_RUN
    registry = next(iter(sources)).project(projects).registry
    data, errors = draft(list(sources.values()), registry, only)
    if data:
        write_text(to_toml(data))
    else:
        complain(only or "dialect infer", "nothing in the input is unknown, so there is no draft")
    if errors:
        complain("dialect infer", f"the draft leaves {counted(len(errors), 'error')} to mend")
    names = [each.name for each in sources]
    for index, diagnostic in errors:
        write_error(formats.concise(names[index], diagnostic))
    return CANNOT_RUN if len(sources) < len(inputs) else FOUND_ERRORS if errors else OK


def _awaits_a_draft(mistake: ConfigError) -> bool:
    """The project may name the file that the draft is for: not there yet, or emptied by `>`."""
    stamp = stamp_of(mistake.path)
    is_empty = stamp is not None and stamp.size == 0
    return is_empty or mistake.diagnostic.message.startswith("no file matches")
