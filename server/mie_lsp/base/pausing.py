"""Marks the places where long work may be set aside for a while, or given up.

They do nothing unless a caller has asked for them, as the server does. Other work may run at such
a place, and an exception that is no `Exception` may come out of it. So whatever outlives the work
must be whole there: fill a cache entry first, and store it afterwards.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, compress
from typing import Any, TypeVar

_T = TypeVar("_T")

ITEMS_BETWEEN_PAUSES = 64

_on_pause: ContextVar[Callable[[], None] | None] = ContextVar("on_pause", default=None)
_BATCH = (True,) * ITEMS_BETWEEN_PAUSES


def pause() -> None:
    if on_pause := _on_pause.get():
        on_pause()


def paced(items: Iterable[_T]) -> Iterable[_T]:
    """The items, with a pause now and then. It costs far less than a `pause` for each."""
    if isinstance(items, (list, tuple, dict, set)) and len(items) <= ITEMS_BETWEEN_PAUSES:
        return items
    return compress(items, chain.from_iterable(iter(_next_batch, None)))


def paced_sorted(items: Sequence[_T], key: Callable[[_T], Any]) -> list[_T]:
    """For items that are mostly in order, so that their keys cost more than the sorting."""
    if len(items) <= ITEMS_BETWEEN_PAUSES:
        return sorted(items, key=key)
    keys = list(map(key, paced(items)))
    return [items[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]


@contextmanager
def pausing(on_pause: Callable[[], None]) -> Iterator[None]:
    """Within it, each pause calls the function."""
    token = _on_pause.set(on_pause)
    try:
        yield
    finally:
        _on_pause.reset(token)


def _next_batch() -> tuple[bool, ...]:
    pause()
    return _BATCH
