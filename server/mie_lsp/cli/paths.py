"""`mie-lsp paths`: where an editor finds the compiled parser and its queries."""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path

from mie_lsp.base.resources import queries_folder
from mie_lsp.cli.output import write_bytes, write_error, write_json

SUMMARY = "print where the tree-sitter parser and its queries are installed"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        choices=("parser", "queries"),
        help="print only this path (default: both, as a JSON object)",
    )


def run(arguments: argparse.Namespace) -> int:
    paths = {"parser": _parser_library(), "queries": queries_folder()}
    for name, path in paths.items():
        if path is None or not path.exists():
            write_error(f"mie-lsp: cannot find the {name}; reinstall mie-lsp")
            return 2
    if arguments.name:
        write_bytes(os.fsencode(f"{paths[arguments.name]}\n"))
    else:
        write_json({name: str(path) for name, path in paths.items()}, indent=None)
    return 0


def _parser_library() -> Path | None:
    spec = find_spec("mie_lsp.syntax._binding")
    return Path(spec.origin) if spec and spec.origin else None
