"""The `mie-lsp` command."""

from __future__ import annotations

import argparse
import gc
import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from importlib import import_module

from mie_lsp import __version__
from mie_lsp.cli.logs import LogSettings
from mie_lsp.cli.output import OutputFailed, PipeClosed, complain, write_text
from mie_lsp.cli.process import allow_deep_nesting, collect_seldom

COMMANDS = (
    "check",
    "fmt",
    "print",
    "diff",
    "passes",
    "graph",
    "run",
    "debug",
    "opt",
    "reduce",
    "update-checks",
    "explain",
    "dialect",
    "paths",
)
"""Each is a module here with `SUMMARY`, `configure(parser)` and `run(arguments)`."""

_OUTPUT_FAILED = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    # Imports make no garbage, and are quicker while the collector does not look for any.
    gc.disable()
    allow_deep_nesting()
    try:
        words = list(sys.argv[1:] if argv is None else argv)
        parser = _parser(words)
        arguments = _parse(words, parser)
        _start_logging(arguments, parser)
        if arguments.command is None:
            return _serve()
        collect_seldom()
        status: int = arguments.run(arguments)
        # Python would otherwise take the IR apart, object by object, before it exits.
        gc.freeze()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except PipeClosed:
        return _PIPE_CLOSED
    except OutputFailed as error:
        with suppress(OutputFailed):
            complain("cannot write the output", error)
        return _OUTPUT_FAILED


def _parse(words: list[str], parser: argparse.ArgumentParser) -> argparse.Namespace:
    # argparse would ignore a failure to write its help or the version.
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            return parser.parse_args(words)
    finally:
        if printed.getvalue():
            write_text(printed.getvalue())


def _parser(words: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mie-lsp",
        description="Tools for Mie IR. With no command, serves the Language Server Protocol.",
    )
    parser.add_argument("--version", action="version", version=f"mie-lsp {__version__}")
    parser.add_argument("--stdio", action="store_true", help="serve on stdin and stdout (default)")
    # vscode-languageclient adds this, and `initialize` carries the same number.
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    _add_logging_options(parser)
    parser.set_defaults(log_file=None, log_level="warning", command=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in _commands_to_load(words):
        module = import_module(f"mie_lsp.cli.{name.replace('-', '_')}")
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        command.set_defaults(run=module.run)
        module.configure(command)
        _add_logging_options(command)
    return parser


def _commands_to_load(words: list[str]) -> Sequence[str]:
    """Serving starts sooner, and so does each command, without the imports of the others."""
    if set(words) <= {"--stdio"}:
        return []
    if words[0] in COMMANDS:
        return [name for name in COMMANDS if name in words]
    return COMMANDS


def _add_logging_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--log-file", metavar="FILE", default=argparse.SUPPRESS, help="log to FILE, not to stderr"
    )
    parser.add_argument(
        "--log-level",
        choices=["debug", "info", "warning", "error"],
        default=argparse.SUPPRESS,
        help="the least that is logged (default: warning)",
    )


def _start_logging(arguments: argparse.Namespace, parser: argparse.ArgumentParser) -> None:
    try:
        LogSettings(arguments.log_file, arguments.log_level.upper()).apply()
    except OSError as error:
        parser.error(f"cannot log to {arguments.log_file}: {error.strerror}")


def _serve() -> int:
    # The protocol's types take half a second to import, so no command may pay for them.
    from mie_lsp.lsp.server import serve

    serve()
    return 0
