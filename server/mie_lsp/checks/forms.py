"""Mistakes that show in a statement's own text, and ops out of place."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.resolver import Scope
from mie_lsp.checks.finding import Problem


def check(scope: Scope) -> Iterator[Problem]:
    for op in scope.notable_ops:
        if op.form.breakage:
            yield Problem.of(op.form.breakage, op)
        for fault in op.form.faults:
            yield Problem.of(fault, op)
    for region in scope.regions:
        for block in region.blocks:
            if label := block.form.label:
                for fault in label.faults:
                    yield Problem.of(fault, block)
    for op, reason in scope.misplaced:
        yield Problem.at_name("misplaced-op", op, f"`{op.name}` {reason}")
