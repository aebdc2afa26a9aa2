"""`mie-lsp debug`"""

from __future__ import annotations

import argparse
import os
import signal
from contextlib import suppress

from mie_lsp.cli.inputs import OK
from mie_lsp.cli.output import PipeClosed, write_bytes
from mie_lsp.dap.server import serve

SUMMARY = "serve the Debug Adapter Protocol on stdin and stdout"

_STANDARD_INPUT = 0


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options: `launch` carries them."""


def run(arguments: argparse.Namespace) -> int:
    # nvim-dap ends every adapter with SIGINT, and reports any other status than 0 as a failure.
    signal.signal(signal.SIGINT, lambda *_: os._exit(OK))
    with suppress(PipeClosed):
        serve(_STANDARD_INPUT, write_bytes)
    return OK
