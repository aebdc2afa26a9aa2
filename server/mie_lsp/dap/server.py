"""Serves one client. The run goes on in short stretches, between its requests."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from queue import SimpleQueue

from mie_lsp.base.framing import read_messages
from mie_lsp.dap.messages import Arguments, Body, Outbox, Refusal, read_request
from mie_lsp.dap.session import DebugSession

_log = logging.getLogger(__name__)


def serve(descriptor: int, write: Callable[[bytes], None]) -> None:
    """Until the client disconnects, or its input ends."""
    inbox: SimpleQueue[bytes | None] = SimpleQueue()
    threading.Thread(target=_read, args=(descriptor, inbox), daemon=True).start()
    outbox = Outbox(write)
    session = DebugSession(outbox)
    while not session.is_over:
        if session.is_running and inbox.empty():
            session.advance()
        elif (body := inbox.get()) is None:
            return
        elif request := read_request(body):
            outbox.respond(request, _answer(session, request))
        else:
            _log.warning("passed over a message that is no request")
        outbox.flush()


def _read(descriptor: int, inbox: SimpleQueue[bytes | None]) -> None:
    try:
        for bodies in read_messages(descriptor):
            for body in bodies:
                inbox.put(body)
    finally:
        inbox.put(None)


def _answer(session: DebugSession, request: Body) -> Body | Refusal:
    command = request["command"]
    if command not in session.handlers:
        return Refusal(f"`{command}` is not supported")
    try:
        return session.handlers[command](Arguments(request.get("arguments"))) or {}
    except Refusal as refusal:
        return refusal
    except Exception:
        _log.exception("internal error in `%s`", command)
        return Refusal("internal error; the log has the details")
