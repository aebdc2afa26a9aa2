"""Makes names for new registers and blocks: `%x`, or if that is taken, `%x.1`, `%x.2`..."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count

from mie_lsp.ir.nodes import Block, Region
from mie_lsp.ir.walk import regions_around


def fresh_names(
    stem: str, is_taken: Callable[[str], object], numbers: Iterable[int] | None = None
) -> Iterator[str]:
    """Calls that share their `numbers` never give the same numbered name."""
    numbered = (f"{stem}.{number}" for number in numbers or count(1))
    return (name for name in chain([stem], numbered) if not is_taken(name))


def fresh_registers(region: Region, stem: str) -> Iterator[str]:
    """Those that hide no register of the region, or of one around it."""
    around = list(regions_around(region))
    return fresh_names(stem, lambda name: any(name in each.registers for each in around))


def entry_label(region: Region, but: Block | None = None) -> str:
    """For an entry block that needs a label to hold its parameters.

    No other block has the name and no op names it, be it in error.
    """
    taken = {block.name for block in region.blocks if block is not but}
    for block in region.blocks:
        for op in block.ops:
            taken.update(op.syntax.text_of(each.token) for each in op.syntax.successors)
    return next(fresh_names("^args", taken.__contains__))
