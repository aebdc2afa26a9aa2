"""Builds the server, and serves one client on standard input and output."""

from __future__ import annotations

import asyncio
import gc
import linecache
import logging
import signal
import sys

from lsprotocol import types
from pygls.io_ import StdoutWriter

from mie_lsp.base.interrupts import INTERRUPTS
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.lsp import (
    actions,
    blame,
    calls,
    changes,
    compiler_check,
    compiler_output,
    completion,
    formatting,
    graph,
    lenses,
    lifecycle,
    lit_tests,
    navigation,
    reading,
    rename,
    running,
    symbols,
)
from mie_lsp.lsp.collector import hide_from_collector, stop_full_collections
from mie_lsp.lsp.commands import exit_server
from mie_lsp.lsp.session import Session
from mie_lsp.lsp.transport import start_reading

_HANDLERS = (
    lifecycle,
    navigation,
    symbols,
    calls,
    reading,
    completion,
    rename,
    actions,
    formatting,
    lenses,
    blame,
    changes,
    graph,
    running,
    lit_tests,
    compiler_check,
    compiler_output,
)


def serve() -> None:
    session = create_server()
    builtin_registry().read_all()
    # Making the protocol's classes leaves 5 MB of garbage and of generated source behind.
    linecache.clearcache()
    gc.collect()
    hide_from_collector()
    stop_full_collections()
    gc.enable()
    for number in INTERRUPTS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: exit_server(128 + received))
    asyncio.run(_serve(session))


def create_server() -> Session:
    session = Session()
    for module in _HANDLERS:
        module.register(session)
    return session


async def _serve(session: Session) -> None:
    protocol = session.protocol
    protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    # A stray `print` must not get into the protocol's stream.
    sys.stdout = sys.stderr
    logging.getLogger("mie_lsp").addHandler(_ErrorNotice(session))
    start_reading(sys.stdin.fileno(), protocol.receive, protocol.exit_when_idle)
    await asyncio.Event().wait()


class _ErrorNotice(logging.Handler):
    """Tells the user of each internal error, once."""

    def __init__(self, session: Session) -> None:
        super().__init__(logging.ERROR)
        self.session = session
        self.shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        notice = f"mie-lsp: {record.getMessage()} ({type(error).__name__}); the log has the details"
        if notice not in self.shown:
            self.shown.add(notice)
            self.session.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, notice)
            )
