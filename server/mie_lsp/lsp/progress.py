"""Shows the progress of work that the server starts by itself."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mie_lsp.lsp.session import Session

_SECONDS_TO_AGREE = 1.0


@asynccontextmanager
async def progress(
    session: Session, title: str, total: int
) -> AsyncIterator[Callable[[int], None]]:
    """Gives a function to call with the number of items that are done."""
    token, shown = str(uuid4()), 0
    if not await _agrees(session, token):
        yield lambda _: None
        return

    def report(done: int) -> None:
        nonlocal shown
        if (percentage := 100 * done // total) > shown:
            shown = percentage
            value = types.WorkDoneProgressReport(message=f"{done}/{total}", percentage=percentage)
            session.progress(types.ProgressParams(token, value))

    session.progress(types.ProgressParams(token, types.WorkDoneProgressBegin(title, percentage=0)))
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
