"""Dialects that have no definition, and ops that upstream does not register."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.base.diagnostics import UNREGISTERED
from mie_lsp.checks.finding import Finding
from mie_lsp.ir.nodes import Region, Statement
from mie_lsp.syntax.errors import ParseError

_WHY_UNREGISTERED = {
    "sampled": "only upstream's samples have it",
    "assumed": "it is assumed from the ops beside it",
}


def first_mentions(resolution: Resolution) -> dict[str, Finding]:
    statements: list[Statement] = []
    for region in resolution.regions:
        statements += _first_to_mention(
            [block for block in region.blocks if block.unknown_dialects]
        )
    by_region: dict[Region, list[Statement]] = {}
    for op in resolution.each_nontrivial_op():
        if op.unknown_dialects:
            by_region.setdefault(op.region, []).append(op)
    for ops in by_region.values():
        statements += _first_to_mention(ops)
    return earliest(
        (name, _mention(name, error, statement))
        for statement in statements
        for name, error in statement.syntax.unknown_dialects
    )


def _first_to_mention(siblings: Iterable[Statement]) -> list[Statement]:
    """Of the statements of one region. Only these need their tokens."""
    first: dict[str, Statement] = {}
    for statement in siblings:
        for name in statement.unknown_dialects:
            if name not in first or statement.offset < first[name].offset:
                first[name] = statement
    return list(first.values())


def _mention(name: str, error: ParseError, statement: Statement) -> Finding:
    if statement.syntax.text_of(error.first)[1:] == name:  # It may be one of MLIR's aliases.
        from mie_lsp.checks.habits.recognise import Habits

        error = Habits(statement).explain(error)
    return Finding.of(error, statement)


def earliest(mentions: Iterable[tuple[str, Finding]]) -> dict[str, Finding]:
    """A file gets one warning for each dialect, at its first mention."""
    first: dict[str, Finding] = {}
    for name, finding in mentions:
        if name not in first or finding.order() < first[name].order():
            first[name] = finding
    return first


def check_registered(regions: Iterable[Region]) -> Iterator[Finding]:
    for op in (op for region in regions for block in region.blocks for op in block.ops):
        reason = op.intended and _WHY_UNREGISTERED.get(op.intended.status)
        if reason and not op.is_broken:
            message = f"upstream does not register `{op.name}`; {reason}"
            yield Finding.at_name(UNREGISTERED, op, message)
