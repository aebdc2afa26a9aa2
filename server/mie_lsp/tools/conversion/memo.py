"""Prints alike ops once: those that differ only in what their registers and blocks are called."""

from __future__ import annotations

from collections.abc import Callable

from mie_lsp.asm.printer.print_op import Printed
from mie_lsp.ir.nodes import Op
from mie_lsp.syntax.skeleton import split_at_lexemes

_LONGEST_NAME = 100


class Remembering:
    def __init__(self, print_op: Callable[[Op], Printed | None]) -> None:
        self._print_op = print_op
        self._known: dict[object, tuple[Op, Printed | None]] = {}

    def __call__(self, op: Op) -> Printed | None:
        if op.regions:
            return self._print_op(op)
        numbers: dict[str, int] = {}
        lexemes = [
            numbers.setdefault(v, len(numbers)) if _is_name(v) else v for v in op.syntax.lexemes
        ]
        key = op.syntax.key, *lexemes, *(register and register.type for register in op.uses)
        if key not in self._known:
            self._known[key] = op, self._print_op(op)
        first, printed = self._known[key]
        if printed is None or first is op:
            return printed
        names = dict(zip(first.syntax.lexemes, op.syntax.lexemes, strict=True))
        pieces = split_at_lexemes(printed.text)
        pieces[1::2] = [names.get(value, value) for value in pieces[1::2]]
        return Printed("".join(pieces), ())


def _is_name(value: str) -> bool:
    """Whether any other would do as well. A `-` may meet a `>`, and a line has a limit."""
    return value[0] in "%^" and value[-1] != "-" and len(value) < _LONGEST_NAME
