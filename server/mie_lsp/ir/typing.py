"""The outcome of an op's type rules."""

from __future__ import annotations

from mie_lsp.ir.types import Type
from mie_lsp.syntax.errors import ParseError


class Typing:
    """An op's rules applied to the types of the registers that it uses."""

    __slots__ = ("entries", "error", "misstated", "parameters", "results")

    def __init__(
        self,
        misstated: tuple[int, ...],
        error: ParseError | None,
        results: tuple[Type, ...],
        parameters: tuple[tuple[Type, ...], ...],
        entries: tuple[tuple[Type, ...] | None, ...],
    ) -> None:
        self.misstated = misstated
        """The uses whose stated type is not their register's."""
        self.error = error
        """The first rule that is broken."""
        self.results = results
        self.parameters = parameters
        """For each region, the types of the parameters in the op's header."""
        self.entries = entries
        """For each region, the types that its entry block must have, if the rules say."""

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for equal outcomes."""
        return self.misstated, self.error, self.results, self.parameters, self.entries
