"""`mie-lsp dialect`, and its action `list`"""

from __future__ import annotations

import argparse
from pathlib import Path

from mie_lsp.base.spelling import counted
from mie_lsp.cli import dialect_import, dialect_infer
from mie_lsp.cli.inputs import report_mistakes, shown_name
from mie_lsp.cli.output import one_line, write_json, write_line
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.definitions import Definition
from mie_lsp.views.definition_json import is_built_in, members_of
from mie_lsp.workspace.project import Projects

SUMMARY = "list the known dialects, or draft a dialect file from IR or from upstream's C"

_LIST = "list the built-in dialects, and those of the working folder's project"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    list_ = actions.add_parser("list", help=_LIST, description=_LIST)
    list_.add_argument("--format", choices=["text", "json"], default="text")
    for name, module in (("infer", dialect_infer), ("import", dialect_import)):
        module.configure(actions.add_parser(name, help=module.SUMMARY, description=module.SUMMARY))


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "infer":
        return dialect_infer.run(arguments)
    if arguments.action == "import":
        return dialect_import.run(arguments)
    projects = Projects()
    registry = projects.of_folder(Path()).registry
    dialects = [dialect for _, dialect in sorted(registry.dialects.items())]
    if arguments.format == "json":
        write_json({"dialects": [_to_json(each, registry) for each in dialects]})
    else:
        rows = [_row(each, registry) for each in dialects]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            write_line(one_line("  ".join(map(str.ljust, row, widths)).rstrip()))
    return report_mistakes(projects.config_errors())


def _row(dialect: Definition, registry: Registry) -> tuple[str, ...]:
    members = members_of(dialect.name, registry)
    counts = (counted(len(members["ops"]), "op"), counted(len(members["types"]), "type"))
    origins = _files(dialect, registry)
    if is_built_in(dialect):
        origins = ["built-in", *origins]
    return dialect.name, *counts, ", ".join(origins), " ".join(dialect.summary.split())


def _to_json(dialect: Definition, registry: Registry) -> dict[str, object]:
    members = members_of(dialect.name, registry)
    return {
        "name": dialect.name,
        "summary": dialect.summary,
        "status": dialect.status,
        "builtIn": is_built_in(dialect),
        "files": _files(dialect, registry),
        **{section: [each.name for each in entries] for section, entries in members.items()},
    }


def _files(dialect: Definition, registry: Registry) -> list[str]:
    """Those of the project that define it or add to it."""
    members = members_of(dialect.name, registry).values()
    entries = [dialect, *(entry for each in members for entry in each)]
    return [*dict.fromkeys(shown_name(each.path) for each in entries if not is_built_in(each))]
