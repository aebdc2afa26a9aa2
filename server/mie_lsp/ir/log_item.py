"""What is known of a dump without its IR: its modules, and the symbols in them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.text import Span
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import Type


class DumpItem(NamedTuple):
    """A symbol with only modules around it; or a module, which is any symbol table or a chunk."""

    rows: range
    """Counted from its chunk's first."""
    name: str = ""
    """Empty for a module with no name."""
    name_span: Span = Span.on_row(0, 0, 0)
    """With rows counted from the op's first."""
    signature: Type | None = None
    is_certain: bool = True
    """False for an unknown op, which only seems to define it."""
    is_isolated: bool = False
    parameters: Sequence[str] | None = None
    """See `runnable_parameters`."""
    inner: Sequence[DumpItem] | None = None
    """None unless it is a module. In one with a name, only functions and modules are items."""
    other_row: int | None = None
    """Of the first op in a module that is no item."""
    has_names: bool = False
    """Whether it is a module that defines a register or a block, which its items may use."""

    def symbols(self) -> Iterator[DumpItem]:
        """Those inside it at any depth, in the order of the text."""
        for item in self.inner or ():
            if item.name:
                yield item
            if item.inner:
                yield from item.symbols()

    def outermost_symbols(self) -> Iterator[DumpItem]:
        for item in self.inner or ():
            if item.name:
                yield item
            else:
                yield from item.outermost_symbols()


def runnable_parameters(op: Op) -> list[str] | None:
    """As `%a: i32`. None unless the op is a function with a body."""
    if not (op.is_function and any(region.blocks for region in op.regions)):
        return None
    return [f"{each.name}: {each.type}" for each in op.regions[0].parameters]
