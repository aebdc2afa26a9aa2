"""Writes JSON a piece at a time, since the library's encoder cannot pause in a long answer."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

from mie_lsp.base.pausing import pause

_ITEMS_AT_A_TIME = 500
_LONG_LIST = 10_000
_CHARACTERS_AT_A_TIME = 2**18
_SMALL = frozenset({"range", "selectionRange", "position", "location"})
"""The keys of objects that come by the thousand, and hold no list."""


class JsonWriter:
    def __init__(self, default: Callable[[Any], Any]) -> None:
        """`default` converts an object that is not plain JSON."""
        encoder = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=default)
        self._encode = encoder.encode

    def write(self, value: Any) -> bytearray:
        """It empties the long lists as it goes: freeing them at once would take long too."""
        body = bytearray()
        for piece in self._pieces(value):
            body += piece.encode()
        return body

    def _pieces(self, value: Any) -> Iterator[str]:
        pause()
        if isinstance(value, str):
            yield '"'
            for start in range(0, len(value), _CHARACTERS_AT_A_TIME):
                yield self._encode(value[start : start + _CHARACTERS_AT_A_TIME])[1:-1]
                pause()
            yield '"'
        elif _is_small(value):
            yield self._encode(value)
        elif isinstance(value, dict):
            yield from self._members(value)
        else:
            yield from self._items(value)

    def _members(self, value: dict[str, Any]) -> Iterator[str]:
        small = {key: each for key, each in value.items() if key in _SMALL or _is_atom(each)}
        yield self._encode(small)[:-1]
        for count, key in enumerate((key for key in value if key not in small), len(small)):
            yield f"{',' if count else ''}{self._encode(key)}:"
            yield from self._pieces(value[key])
        yield "}"

    def _items(self, value: list[Any]) -> Iterator[str]:
        yield "["
        for start in range(0, len(value), _ITEMS_AT_A_TIME):
            batch = value[start : start + _ITEMS_AT_A_TIME]
            if len(value) > _LONG_LIST:
                value[start : start + len(batch)] = [None] * len(batch)
            if set(map(type, batch)) == {int} or all(map(_is_small, batch)):
                yield ("," if start else "") + self._encode(batch)[1:-1]
                pause()
                continue
            for index, item in enumerate(batch, start):
                yield "," if index else ""
                yield from self._pieces(item)
        yield "]"


def _is_small(value: Any) -> bool:
    if isinstance(value, dict):
        return all(key in _SMALL or _is_atom(each) for key, each in value.items())
    return _is_atom(value)


def _is_atom(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= _CHARACTERS_AT_A_TIME
    return not (isinstance(value, (dict, list)) and value)
