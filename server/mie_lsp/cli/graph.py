"""`mie-lsp graph`"""

from __future__ import annotations

import argparse

from mie_lsp.base.spelling import did_you_mean, nearest
from mie_lsp.cli.filters import read_whole
from mie_lsp.cli.inputs import CANNOT_RUN, OK, input_of
from mie_lsp.cli.output import complain, write_text
from mie_lsp.views.drawable import drawable, drawable_by_symbol
from mie_lsp.views.graph import to_dot
from mie_lsp.views.outline import to_outline
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "write the control flow of functions and the data flow of graphs as Graphviz DOT"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, or - for stdin")
    parser.add_argument("--symbol", metavar="NAME", help="draw only this function or class")
    parser.add_argument(
        "--format", choices=["dot", "outline"], default="dot", help="outline is indented text"
    )


def run(arguments: argparse.Namespace) -> int:
    file, projects = input_of(arguments.file), Projects()
    try:
        analysis = read_whole(file, projects).analysis
    except UnreadableFile as error:
        complain(file.name, error)
        return CANNOT_RUN
    if arguments.symbol is None:
        ops = list(drawable(analysis.module.chunks))
    else:
        name = "@" + arguments.symbol.removeprefix("@")
        by_symbol = drawable_by_symbol(analysis.module)
        if name not in by_symbol:
            hint = did_you_mean(nearest(name, by_symbol))
            complain(file.name, f"no function or graph is named `{name}`{hint}")
            return CANNOT_RUN
        ops = by_symbol[name]
    write_text(to_dot(ops) if arguments.format == "dot" else to_outline(ops))
    return OK
