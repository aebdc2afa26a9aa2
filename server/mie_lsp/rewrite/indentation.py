"""How far to indent a new op or label, so that it looks like those around it."""

from __future__ import annotations

from itertools import islice

from mie_lsp.base.text import Text
from mie_lsp.ir.nodes import Region
from mie_lsp.ir.walk import regions_around

_MOST_BLOCKS = 20


def label_indent(text: Text, region: Region) -> str:
    """That of the region's labels; with none yet, one level out from its ops."""
    if block := next((each for each in region.blocks[:2] if each.syntax.label), None):
        return text.indent(block.row)
    return _outer_indent(text, region)


def op_indent(text: Text, region: Region) -> str:
    """That of the region's ops; with none yet, one level in, as the regions around it go."""
    if (own := _own_indent(text, region)) is not None:
        return own
    if region.op is None:
        return ""
    steps = (
        (_own_indent(text, each) or "").removeprefix(_outer_indent(text, each))
        for each in regions_around(region)
    )
    return _outer_indent(text, region) + next(filter(None, steps), "\t")


def _outer_indent(text: Text, region: Region) -> str:
    return text.indent(region.op.row) if region.op else ""


def _own_indent(text: Text, region: Region) -> str | None:
    for block in islice(region.blocks, _MOST_BLOCKS):
        for op in block.ops[:2]:
            if not op.syntax.label:
                return text.indent(op.row)
    return None
