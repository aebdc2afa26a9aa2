"""The outcome of an op's type rules."""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.ir.types import Type
from mie_lsp.syntax.errors import ParseError


class Typing(NamedTuple):
    """An op's rules applied to the types of the registers that it uses."""

    misstated: tuple[int, ...]
    """The uses whose stated type is not their register's."""
    error: ParseError | None
    """The first rule that is broken."""
    results: tuple[Type, ...]
    parameters: tuple[tuple[Type, ...], ...]
    """For each region, the types of the parameters in the op's header."""
    entries: tuple[tuple[Type, ...] | None, ...]
    """For each region, the types that its entry block must have, if the rules say."""
