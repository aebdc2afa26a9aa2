"""Mistakes that show in a statement's own text, and ops out of place."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.checks.finding import Finding


def check(resolution: Resolution) -> Iterator[Finding]:
    for op in resolution.nontrivial_ops:
        if op.syntax.fatal_error:
            yield Finding.of(op.syntax.fatal_error, op)
        for error in op.syntax.errors:
            yield Finding.of(error, op)
    for region in resolution.regions:
        for block in region.blocks:
            if label := block.syntax.label:
                for error in label.errors:
                    yield Finding.of(error, block)
    for op, reason in resolution.misplaced:
        yield Finding.at_name("misplaced-op", op, f"`{op.syntax.spelling}` {reason}")
