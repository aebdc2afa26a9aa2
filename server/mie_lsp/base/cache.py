"""Keeps a dictionary that serves as a cache within a size."""

from __future__ import annotations

from itertools import islice
from typing import TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")


def remember(cache: dict[_K, _V], key: _K, value: _V, most: int) -> _V:
    """A full cache loses its oldest quarter. Counting the hits would cost more than it saves."""
    if len(cache) >= most:
        for old in list(islice(cache, most // 4 + 1)):
            del cache[old]
    cache[key] = value
    return value
