"""Prints alike ops once: those that differ only in the names of registers, blocks and symbols."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from mie_lsp.asm.printer.print_op import region_facts
from mie_lsp.asm.printer.printed import Printed
from mie_lsp.ir.nodes import Op
from mie_lsp.syntax.skeleton import split_at_lexemes

_is_name = re.compile(r"[%^][\w.-]{0,98}[\w.]").fullmatch
"""Whether any other would do as well. A `-` may meet a `>`, and a line has a limit."""
_is_plain_symbol = re.compile(r"@[\w.]{1,99}", re.ASCII).fullmatch


class Remembering:
    def __init__(self, print_op: Callable[[Op], Printed | None]) -> None:
        self._print_op = print_op
        self._known: dict[object, tuple[list[str], Printed | None]] = {}

    def __call__(self, op: Op) -> Printed | None:
        spellings = _spellings_of_symbol(op)
        texts = [*op.syntax.lexemes, *_entry_parameters(op), *spellings]
        # A region with no block keeps the names of its parameters in an attribute.
        may_rename = all(region.blocks for region in op.regions)
        numbers: dict[str, int] = {}
        key = (
            op.syntax.key,
            *(
                numbers.setdefault(text, len(numbers))
                if text in spellings or (may_rename and _is_name(text))
                else text
                for text in texts
            ),
            *(register and register.type for register in op.uses),
            *map(region_facts, op.regions),
        )
        if key not in self._known:
            printed = self._print_op(op)
            # A word of the op may be printed as a string that only looks like its symbol.
            pieces = split_at_lexemes(printed.text)[1::2] if printed and spellings else ()
            if sum(piece in spellings for piece in pieces) <= 1:
                self._known[key] = texts, printed
            return printed
        first, printed = self._known[key]
        return printed and _renamed(printed, dict(zip(first, texts, strict=True)))


def _spellings_of_symbol(op: Op) -> tuple[str, ...]:
    """Of the one that the op defines or calls, unless its text has that name twice."""
    symbol = op.symbol or op.callee
    if not (symbol and _is_plain_symbol(symbol)):
        return ()
    spellings = symbol, f'"{symbol[1:]}"'
    return spellings if sum(map(op.syntax.lexemes.count, spellings)) == 1 else ()


def _entry_parameters(op: Op) -> Iterator[str]:
    entries = (region.blocks[0] for region in op.regions if region.blocks)
    return (register.name for entry in entries for register in entry.label_parameters)


def _renamed(printed: Printed, names: dict[str, str]) -> Printed:
    pieces = split_at_lexemes(printed.text)
    pieces[1::2] = [names.get(value, value) for value in pieces[1::2]]
    labels = [
        items and [item._replace(name=names.get(item.name, item.name)) for item in items]
        for items in printed.labels
    ]
    return printed._replace(text="".join(pieces), labels=labels)
