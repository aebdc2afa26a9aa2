"""What is kept of a chunk of a log once it has been checked. It holds nothing of the IR.

A digest depends on its own chunk's text alone, and counts rows from that chunk's first.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from mie_lsp.base import limits
from mie_lsp.base.diagnostics import Diagnostic, Severity
from mie_lsp.base.text import Span
from mie_lsp.checks.finding import Finding
from mie_lsp.checks.symbols import CallType, call_type
from mie_lsp.incremental.file_analysis import FileAnalysis
from mie_lsp.ir.definitions import FUNCTION, ISOLATED, SYMBOL_TABLE
from mie_lsp.ir.log import Item
from mie_lsp.ir.nodes import Op, Region

MOST_DIGESTED = limits.DIAGNOSTICS
"""Of one code, in all chunks together."""
UNDEFINED_CALLEE = "undefined-symbol"
UNKNOWN_DIALECT = "unknown-dialect"
_MISPLACED = "misplaced-op"


class Call(NamedTuple):
    """Of a symbol that its own chunk lacks."""

    callee: str
    callee_span: Span
    name_span: Span
    """Of the op's name."""
    type: CallType


@dataclass
class Digest:
    items: list[Item]
    has_module: bool
    has_other_ops: bool
    calls: list[Call]
    counts: Counter[str]
    """Of the findings, by code."""
    first: dict[str, list[Diagnostic]]
    """The first of each code, as far as they were likely to be shown. They have no severity yet."""


class ItemReader:
    """Most ops are those of the dump before, on other rows."""

    def __init__(self) -> None:
        self._known: dict[tuple[Op, object], Item | None] = {}

    def read(self, chunk: Region) -> list[Item | None]:
        """For each op that has only modules around it, in a chunk that starts on row 0."""
        known, self._known = self._known, {}
        for op in _outside_modules(chunk):
            key = op, op.definition
            # In generic form the name is below the body, and moves as that grows.
            if (item := known.get(key)) and not item.name_span.start.row:
                row = op.row
                self._known[key] = Item(range(row, row + op.height), *item[1:])
            else:
                self._known[key] = _item(op, 0)
        return list(self._known.values())


def digest_of(analysis: FileAnalysis, reader: ItemReader, counts_above: Counter[str]) -> Digest:
    """`counts_above` are those of all chunks above, whose diagnostics are shown first."""
    [chunk] = analysis.module.chunks
    items = reader.read(chunk)
    has_module = any(_is_module(op) for block in chunk.blocks for op in block.ops)
    digest = Digest([*filter(None, items)], has_module, not all(items), [], Counter(), {})
    for code, findings in findings_by_code(analysis).items():
        room = len(findings) if code == UNKNOWN_DIALECT else MOST_DIGESTED - counts_above[code]
        if code == UNDEFINED_CALLEE:
            digest.calls = [_call(each) for each in sorted(findings, key=Finding.order)]
            continue
        digest.counts[code] = len(findings)
        shown = sorted(findings, key=Finding.order)[:room] if room > 0 else []
        text = analysis.module.text
        digest.first[code] = [each.to_diagnostic(Severity.ERROR, text) for each in shown]
    return digest


def findings_by_code(analysis: FileAnalysis) -> dict[str, list[Finding]]:
    found: dict[str, list[Finding]] = {}
    for group in chain(analysis.finding_groups(), analysis.unregistered_groups()):
        for by_code in group:
            for code, findings in by_code.items():
                found.setdefault(code, []).extend(findings)
    if misplaced := [each for each in found.pop(_MISPLACED, ()) if not _is_lone_function(each)]:
        found[_MISPLACED] = misplaced
    return found


def _is_lone_function(finding: Finding) -> bool:
    """A method may be dumped without its class."""
    op = finding.statement
    return op.region.op is None and op.intended is not None and FUNCTION in op.intended.traits


def items_in(chunk: Region) -> Iterator[tuple[Item, Op]]:
    """In the order of the text."""
    return ((item, op) for op in _outside_modules(chunk) if (item := _item(op, chunk.offset)))


def _item(op: Op, origin: int) -> Item | None:
    if op.is_plain:
        return None
    syntax = op.syntax
    # An unknown op with a region likely defines the first symbol that it names.
    is_guessed = op.intended is None and op.regions and syntax.references
    token = syntax.references[0] if is_guessed else syntax.symbol
    if token is None:
        return None
    row = op.row
    return Item(
        range(row - origin, row - origin + op.height),
        syntax.symbol_name(token),
        syntax.span_of(token).moved(-row),
        op.signature,
        is_certain=not is_guessed,
        is_isolated=ISOLATED in op.traits,
    )


def _outside_modules(region: Region) -> Iterator[Op]:
    for op in (op for block in region.blocks for op in block.ops):
        if _is_module(op):
            for inner in op.regions:
                yield from _outside_modules(inner)
        else:
            yield op


def _is_module(op: Op) -> bool:
    return bool(op.intended and SYMBOL_TABLE in op.intended.traits and not op.syntax.symbol)


def _call(finding: Finding) -> Call:
    op, syntax = finding.statement, finding.statement.syntax
    assert isinstance(op, Op)
    assert syntax.name
    callee, span = syntax.symbol_name(finding.token), syntax.span_of(finding.token)
    return Call(callee, span, syntax.span_of(syntax.name), call_type(op))
