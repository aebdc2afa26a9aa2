"""Runs plain functions in short slices of time, between which the loop attends to other things.

The function gets a stack of its own, a greenlet, and leaves it at a pause (`base/pausing`). Unlike
a thread, it is never interrupted elsewhere, so the caches that documents share need no locks.
"""

from __future__ import annotations

import asyncio
import math
from collections.abc import Awaitable, Callable
from functools import partial
from time import monotonic
from typing import Generic, TypeVar

from greenlet import getcurrent, greenlet

from mie_lsp.base.pausing import pausing

_T = TypeVar("_T")

SECONDS_OF_A_SLICE = 0.004


async def _next_turn() -> None:
    await asyncio.sleep(0)


class Job(Generic[_T]):
    def __init__(self, work: Callable[[], _T], seconds: float | None = None) -> None:
        self._seconds = SECONDS_OF_A_SLICE if seconds is None else seconds
        self._stack = _Stack(partial(_run, work))
        self.result: _T

    def _advance(self) -> bool:
        """Run one slice, and give whether it was the last. It raises what the work raises."""
        self._stack.deadline = monotonic() + self._seconds
        result = self._stack.switch()
        if self._stack.dead:
            self.result = result
        return self._stack.dead

    def start(self) -> asyncio.Future[_T]:
        """Run the first slice now, so that the future of short work is done at once."""
        future = asyncio.get_running_loop().create_future()
        try:
            if not self._advance():
                return asyncio.ensure_future(self.finish())
            future.set_result(self.result)
        except Exception as error:
            future.set_exception(error)
        return future

    async def run_while(
        self, is_wanted: Callable[[], bool], give_way: Callable[[], Awaitable[None]] = _next_turn
    ) -> bool:
        """False if the work was given up. It is then unwound from its pause."""
        try:
            while is_wanted():
                if self._advance():
                    return True
                await give_way()
            return False
        finally:
            if not self._stack.dead:
                self._stack.deadline = math.inf
                self._stack.throw()

    async def finish(self, give_way: Callable[[], Awaitable[None]] = _next_turn) -> _T:
        """The work is given up only if the caller is cancelled."""
        await self.run_while(lambda: True, give_way)
        return self.result


class _Stack(greenlet):
    deadline = math.inf


def _run(work: Callable[[], _T]) -> _T:
    with pausing(_leave_if_due):
        return work()


def _leave_if_due() -> None:
    # A task that the work starts inherits this function, but runs on the loop's own stack.
    stack = getcurrent()
    if isinstance(stack, _Stack) and monotonic() >= stack.deadline:
        assert stack.parent is not None
        stack.parent.switch()
