"""`mie-lsp print`"""

from __future__ import annotations

import argparse

from mie_lsp.cli.filters import read_whole
from mie_lsp.cli.inputs import CANNOT_RUN, OK, input_of
from mie_lsp.cli.output import complain, write_text
from mie_lsp.diff.canonical import canonical
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "print a file with its ops in generic or custom form, or in a canonical spelling"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, or - for stdin")
    form = parser.add_mutually_exclusive_group(required=True)
    form.add_argument("--generic", action="store_true", help="as in ~arith.addi(%%a, %%b) : ...")
    form.add_argument("--custom", action="store_true", help="as in arith.addi %%a, %%b : i32")
    form.add_argument(
        "--canonical",
        action="store_true",
        help="the same bytes for files that `diff` calls the same",
    )


def run(arguments: argparse.Namespace) -> int:
    file, projects = input_of(arguments.file), Projects()
    try:
        source = read_whole(file, projects)
    except UnreadableFile as error:
        complain(file.name, error)
        return CANNOT_RUN
    module, registry = source.analysis.module, source.analysis.registry
    if arguments.canonical:
        write_text(canonical(module))
    else:
        source.write_out(convert(module, registry, arguments.generic))
    return OK
