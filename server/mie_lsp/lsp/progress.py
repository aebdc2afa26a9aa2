"""Shows the progress of work that the server starts by itself."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mie_lsp.lsp.session import Session
from mie_lsp.views.markup import notice

_SECONDS_TO_AGREE = 1.0
SECONDS_OF_A_SLOW_OPEN = 1.0


async def show_slow_open(session: Session, name: str, opened: asyncio.Event) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(opened.wait(), SECONDS_OF_A_SLOW_OPEN)
    if not opened.is_set():
        async with progress(session, f"Reading {notice(name)}"):
            await opened.wait()


@asynccontextmanager
async def progress(
    session: Session, title: str, total: int | None = None
) -> AsyncIterator[Callable[[int], None]]:
    """Gives a function to call with the number of items that are done."""
    token, shown = str(uuid4()), 0
    if not await _agrees(session, token):
        yield lambda _: None
        return

    def report(done: int) -> None:
        nonlocal shown
        if total and (percentage := 100 * done // total) > shown:
            shown = percentage
            value = types.WorkDoneProgressReport(message=f"{done}/{total}", percentage=percentage)
            session.progress(types.ProgressParams(token, value))

    begin = types.WorkDoneProgressBegin(title, percentage=0 if total else None)
    session.progress(types.ProgressParams(token, begin))
    try:
        yield report
    finally:
        session.progress(types.ProgressParams(token, types.WorkDoneProgressEnd()))


async def _agrees(session: Session, token: str) -> bool:
    if not session.capability("window.work_done_progress"):
        return False
    params = types.WorkDoneProgressCreateParams(token)
    try:
        async with asyncio.timeout(_SECONDS_TO_AGREE):
            await session.window_work_done_progress_create_async(params)
    except (TimeoutError, JsonRpcException):
        return False
    return True
