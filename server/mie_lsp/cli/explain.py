"""`mie-lsp explain`"""

from __future__ import annotations

import argparse
from pathlib import Path

from mie_lsp.base.diagnostics import BAD_CONFIG, BAD_CONFIG_MEANING, CODES, DiagnosticCode
from mie_lsp.base.spelling import did_you_mean, nearest
from mie_lsp.cli.inputs import CANNOT_RUN, report_mistakes
from mie_lsp.cli.output import complain, write_json, write_line
from mie_lsp.dialects.registry import Registry
from mie_lsp.views.definition_json import Json, code_json, definition_json
from mie_lsp.views.explain import definitions_named, explain, explainable_names
from mie_lsp.views.markup import Paragraph, to_plain_text
from mie_lsp.workspace.project import Projects

SUMMARY = "describe an op, a type, an attribute, a trait, a dialect or a diagnostic code"

_BAD_CONFIG = (
    Paragraph(f"`{BAD_CONFIG}` (error)"),
    Paragraph(BAD_CONFIG_MEANING),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as arith.addi or not-dominated")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(arguments: argparse.Namespace) -> int:
    projects = Projects()
    registry = projects.of_folder(Path()).registry
    status = report_mistakes(projects.config_errors())
    name = arguments.name
    sections = _BAD_CONFIG if name == BAD_CONFIG else explain(name, registry)
    if sections is None:
        suggestion = nearest(name, explainable_names(registry))
        complain(name, f"nothing has that name{did_you_mean(suggestion)}")
        return CANNOT_RUN
    if arguments.format == "json":
        write_json({"entries": _to_json(name, registry)})
    else:
        write_line(to_plain_text(sections))
    return status


def _to_json(name: str, registry: Registry) -> list[Json]:
    if code := DiagnosticCode(BAD_CONFIG_MEANING, "") if name == BAD_CONFIG else CODES.get(name):
        return [code_json(name, code)]
    return [definition_json(each, registry) for each in definitions_named(name, registry)]
