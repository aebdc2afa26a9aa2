"""Blocks that lack a terminator, and ops that follow one."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.checks.finding import Finding, name_of
from mie_lsp.ir.nodes import Block, Region


def check(resolution: Resolution) -> Iterator[Finding]:
    for _, region, block, terminator in resolution.terminator_errors:
        if block is None or terminator is None:
            yield _missing(region, block)
            continue
        following = block.ops[block.ops.index(terminator) + 1 :]
        op = next((op for op in following if op.syntax.style != "invalid"), None)
        if op and op.syntax.name:
            message = f"expected a label or `}}` after the terminator, found `{op.syntax.spelling}`"
            related = name_of(terminator, "the block ends here")
            yield Finding.at_name("after-terminator", op, message, related)


def _missing(region: Region, block: Block | None) -> Finding:
    code, expected = "missing-terminator", "expected a terminator at the end of"
    if block and block.ops:
        last = block.ops[-1]
        return Finding.at_name(code, last, f"{expected} the block, found `{last.syntax.spelling}`")
    if block and block.syntax.label:
        return Finding(
            code, block, block.syntax.label.name, f"{expected} `{{found}}`, which is empty"
        )
    assert region.op
    part = region.op.syntax.regions[region.op.regions.index(region)].part
    subject = f"the region `{part.name}`" if part else "this op's region"
    return Finding.at_name(code, region.op, f"{expected} {subject}, which is empty")
