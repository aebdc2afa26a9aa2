"""Typed access to a TOML table, which knows its key and so can say where a mistake is."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from mie_lsp.base.spelling import hint
from mie_lsp.dialects.errors import DefinitionError, Key


class Table:
    def __init__(self, value: object, key: Key = ()) -> None:
        if not isinstance(value, dict):
            raise DefinitionError(key, f"expected a table, such as `[{'.'.join(key)}]`")
        self.data: Mapping[str, object] = value
        self.key = key

    def __contains__(self, name: str) -> bool:
        return name in self.data

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def error(self, name: str, message: str) -> DefinitionError:
        return DefinitionError((*self.key, name), message)

    def allow_only(self, names: Collection[str]) -> None:
        for name in self.data:
            if name not in names:
                raise self.error(name, f"unknown key `{name}`{hint(name, names)}")

    def table(self, name: str) -> Table:
        return Table(self.data.get(name, {}), (*self.key, name))

    def string(self, name: str, default: str = "", choices: Collection[str] = ()) -> str:
        value = self.data.get(name, default)
        if not isinstance(value, str):
            raise self.error(name, f'expected a string: `{name} = "..."`')
        if choices and name in self.data and value not in choices:
            raise self.error(name, f"`{name}` cannot be `{value}`{hint(value, choices)}")
        return value

    def strings(self, name: str) -> tuple[str, ...]:
        value = self.data.get(name, [])
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise self.error(name, f'expected a list of strings: `{name} = ["..."]`')
        return tuple(value)

    def boolean(self, name: str, default: bool = False) -> bool:
        value = self.data.get(name, default)
        if not isinstance(value, bool):
            raise self.error(name, f"expected `{name} = true` or `false`, with no quotes")
        return value
