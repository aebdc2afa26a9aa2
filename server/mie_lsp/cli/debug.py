"""`mie-lsp debug`"""

from __future__ import annotations

import argparse

from mie_lsp.cli.inputs import OK
from mie_lsp.cli.output import write_bytes
from mie_lsp.dap.server import serve

SUMMARY = "serve the Debug Adapter Protocol on stdin and stdout"

_STANDARD_INPUT = 0


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options: `launch` carries them."""


def run(arguments: argparse.Namespace) -> int:
    serve(_STANDARD_INPUT, write_bytes)
    return OK
