"""Mistakes that show in a statement's own text, and ops out of place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.checks.finding import Finding
from mie_lsp.ir.nodes import Statement
from mie_lsp.syntax.as_meant import is_wrap
from mie_lsp.syntax.errors import ParseError


def check(resolution: Resolution) -> Iterator[Finding]:
    for op in resolution.each_nontrivial_op():
        if op.has_error:
            syntax = op.syntax
            yield from _findings(op, syntax.fatal_error, syntax.errors)
    for region in resolution.regions:
        for block in region.blocks:
            if errors := block.syntax.label_errors:
                fatal = errors[0] if block.is_malformed else None
                yield from _findings(block, fatal, errors[1:] if fatal else errors)
    for op, reason in resolution.misplaced:
        yield Finding.at_name("misplaced-op", op, f"`{op.syntax.spelling}` {reason}")


def _findings(
    statement: Statement, fatal: ParseError | None, others: Sequence[ParseError]
) -> Iterator[Finding]:
    # A file with no mistakes need not import what explains them.
    from mie_lsp.checks.habits.recognise import Habits

    habits = Habits(statement)
    # A wrapped line comes first, since it is not certain that its rest was meant as such.
    if fatal and (fatal.code == "limit" or not any(map(is_wrap, others))):
        fatal = habits.explain(fatal)
        for error in (fatal, *habits.taken_for_clauses(fatal)):
            yield Finding.of(error, statement)
    for error in others:
        yield Finding.of(habits.explain(error), statement)
