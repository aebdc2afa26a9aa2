"""What `[compiler]` says in a `mie.toml`. Reading it runs nothing."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from mie_lsp.base.command_words import split_command
from mie_lsp.dialects.table import Table

COMPILER_KEYS = ("check", "pattern", "timeout", "pipelines")
DEFAULT_SECONDS = 20
MOST_SECONDS = 86_400

Words = tuple[str, ...]


class CompilerSettings(NamedTuple):
    check: Words = ()
    pattern: re.Pattern[str] | None = None
    timeout: float = DEFAULT_SECONDS
    pipelines: Mapping[str, Words] = {}


def read_command(table: Table, name: str) -> Words:
    if name not in table:
        return ()
    try:
        return tuple(split_command(table.string(name)))
    except ValueError as error:
        raise table.error(name, f'{str(error).lower()}: `{name} = "build/mie {{}}"`') from None


def read_pattern(table: Table) -> re.Pattern[str] | None:
    if "pattern" not in table:
        return None
    try:
        pattern = re.compile(table.string("pattern"))
    except (re.error, OverflowError, RecursionError) as error:
        raise table.error("pattern", f"not a regular expression of Python's: {error}") from None
    if not {"line", "message"} <= {name.lower() for name in pattern.groupindex}:
        example = r"pattern = '(?P<line>\d+): (?P<message>.*)'"
        raise table.error("pattern", f"expected the groups `line` and `message`: `{example}`")
    return pattern


def read_timeout(table: Table) -> float:
    value = table.data.get("timeout", DEFAULT_SECONDS)
    if isinstance(value, int | float) and value is not True and 0 < value <= MOST_SECONDS:
        return value
    raise table.error("timeout", f"expected a number of seconds above 0, up to {MOST_SECONDS:,}")
