"""Definitions whose dialect is loaded when one of its names is first looked up."""

from __future__ import annotations

from collections.abc import Callable, Iterator, MutableMapping, Sequence
from typing import TypeVar

_D = TypeVar("_D")


class OnDemand(MutableMapping[str, _D]):
    """Listing it loads every dialect, and gives them in one order whichever came first."""

    def __init__(self, dialects: Sequence[str], load: Callable[[str], None]) -> None:
        """`load` puts a dialect's definitions in, unless it has done so before."""
        self._by_dialect: dict[str, dict[str, Callable[[], _D]]] = {name: {} for name in dialects}
        self._load = load

    def __getitem__(self, name: str) -> _D:
        return self._of(_dialect_of(name))[name]()

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._of(_dialect_of(name))

    def __setitem__(self, name: str, definition: _D) -> None:
        self.defer(name, lambda: definition)

    def defer(self, name: str, get: Callable[[], _D]) -> None:
        """`get` is called each time that the definition is looked up."""
        self._by_dialect[_dialect_of(name)][name] = get

    def __delitem__(self, name: str) -> None:
        del self._of(_dialect_of(name))[name]

    def __iter__(self) -> Iterator[str]:
        return (name for dialect in self._by_dialect for name in self._of(dialect))

    def __len__(self) -> int:
        return sum(len(self._of(dialect)) for dialect in self._by_dialect)

    def _of(self, dialect: str) -> dict[str, Callable[[], _D]]:
        if dialect not in self._by_dialect:
            return {}
        self._load(dialect)
        return self._by_dialect[dialect]


def _dialect_of(name: str) -> str:
    return name.lstrip("+*").partition(".")[0]
