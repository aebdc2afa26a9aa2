"""The `--color` option."""

from __future__ import annotations

import argparse

from mie_lsp.cli.output import is_coloured


def configure_colour(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--color",
        choices=["auto", "always", "never"],
        default="auto",
        help="by default, only on a terminal",
    )


def wants_colour(arguments: argparse.Namespace) -> bool:
    return is_coloured() if arguments.color == "auto" else bool(arguments.color == "always")
