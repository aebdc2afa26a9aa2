"""The printer's entry."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Literal, overload

from mie_lsp.asm.printer.canonical import in_canonical_form
from mie_lsp.asm.printer.custom import in_custom_form
from mie_lsp.asm.printer.generic import in_generic_form
from mie_lsp.asm.printer.printed import Printed
from mie_lsp.asm.printer.read_back import is_ended
from mie_lsp.ir.nodes import Op, Region

Form = Literal["custom", "generic"]


@overload
def print_op(op: Op, mode: Literal["canonical"]) -> Printed: ...
@overload
def print_op(op: Op, mode: Form) -> Printed | None: ...
def print_op(op: Op, mode: Form | Literal["canonical"]) -> Printed | None:
    """An op's own lines, without the bodies of its regions.

    The custom and the generic mode keep the op's names and the spelling of its literals. They give
    None unless the text reads back as the same op, with the same mistakes.

    The canonical mode prints any op, and gives equal texts for equal meanings.
    """
    if mode == "canonical":
        return in_canonical_form(op)
    return in_generic_form(op) if mode == "generic" else in_custom_form(op)


def region_facts(region: Region) -> Hashable:
    """All that a conversion takes from a region, but for the names of its entry's parameters."""
    if not region.blocks:
        return None
    entry = region.blocks[0]
    return entry.syntax.key, bool(entry.predecessors), is_ended(region)
