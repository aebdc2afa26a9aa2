"""What is kept of a chunk of a log once it has been checked. It holds nothing of the IR.

A digest depends on its own chunk's text alone, and counts rows from that chunk's first.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from mie_lsp.base import limits
from mie_lsp.base.diagnostics import CODES, Diagnostic, Severity
from mie_lsp.base.text import Span
from mie_lsp.checks.finding import Finding
from mie_lsp.checks.symbols import CallType, call_type
from mie_lsp.incremental.file_analysis import FileAnalysis
from mie_lsp.ir.definitions import FUNCTION, ISOLATED, SYMBOL_TABLE
from mie_lsp.ir.log_item import DumpItem, runnable_parameters
from mie_lsp.ir.nodes import Op, Region, Statement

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
    top: DumpItem
    is_function: bool
    calls: list[Call]
    counts: Counter[str]
    """Of the findings, by code."""
    first: dict[str, list[Diagnostic]]
    """The first of each code, as far as they were likely to be shown. They have no severity yet."""
    errors: dict[str, list[tuple[int, str]]]
    """For each code that is an error by default: every row, with the text at fault."""


class ItemReader:
    """Most ops are those of the dump before, on other rows."""

    def __init__(self) -> None:
        self._known: dict[object, DumpItem | None] = {}
        self._earlier = self._known

    def read(self, chunk: Region) -> DumpItem:
        """Of a chunk that starts on row 0."""
        self._earlier, self._known = self._known, {}
        return self._filled(DumpItem(range(chunk.height)), [chunk])

    def _filled(self, module: DumpItem, regions: Sequence[Region]) -> DumpItem:
        inner, other_row = [], None
        for op in (op for region in regions for block in region.blocks for op in block.ops):
            item = None if op.is_plain else self._item(op)
            if item and (not module.name or item.signature or item.inner is not None):
                inner.append(item)
            elif other_row is None:
                other_row = op.row
        return module._replace(inner=inner, other_row=other_row, has_names=has_names(regions))

    def _item(self, op: Op) -> DumpItem | None:
        row = op.row
        rows = range(row, row + op.height)
        if op.intended and SYMBOL_TABLE in op.intended.traits:
            return self._filled(_symbol(op, rows) or DumpItem(rows), op.regions)
        body = op.regions[0] if op.regions else None
        key = op, op.definition, body.parameters if body and body.blocks else None
        item = self._earlier.get(key)
        # In generic form the name is below the body, and moves as that grows.
        if item is None or item.name_span.start.row:
            item = _symbol(op, rows)
        elif item.rows != rows:
            item = DumpItem(rows, *item[1:])
        self._known[key] = item
        return item


def digest_of(analysis: FileAnalysis, reader: ItemReader, counts_above: Counter[str]) -> Digest:
    """`counts_above` are those of all chunks above, whose diagnostics are shown first."""
    [chunk] = analysis.module.chunks
    first = next((op for block in chunk.blocks for op in block.ops), None)
    digest = Digest(reader.read(chunk), bool(first and _is_function(first)), [], Counter(), {}, {})
    for code, findings in findings_by_code(analysis).items():
        room = len(findings) if code == UNKNOWN_DIALECT else MOST_DIGESTED - counts_above[code]
        if code == UNDEFINED_CALLEE:
            digest.calls = [_call(each) for each in sorted(findings, key=Finding.order)]
            continue
        digest.counts[code] = len(findings)
        if CODES[code].severity is Severity.ERROR:
            digest.errors[code] = sorted(map(_row_and_text, findings))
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


def has_names(regions: Sequence[Region]) -> bool:
    return any(region.registers or region.labels for region in regions)


def _is_lone_function(finding: Finding) -> bool:
    """A method may be dumped without its class."""
    return finding.statement.region.op is None and _is_function(finding.statement)


def _is_function(op: Statement) -> bool:
    return op.intended is not None and FUNCTION in op.intended.traits


def _row_and_text(finding: Finding) -> tuple[int, str]:
    statement, token = finding.statement, finding.token
    return statement.row_of(token), statement.syntax.text_of(token)


def _symbol(op: Op, rows: range) -> DumpItem | None:
    syntax = op.syntax
    # An unknown op with a region likely defines the first symbol that it names.
    is_guessed = op.intended is None and op.regions and syntax.references
    token = syntax.references[0] if is_guessed else syntax.symbol
    if token is None:
        return None
    return DumpItem(
        rows,
        syntax.symbol_name(token),
        syntax.span_of(token).moved(-rows.start),
        op.signature,
        is_certain=not is_guessed,
        is_isolated=ISOLATED in op.traits,
        parameters=runnable_parameters(op),
    )


def _call(finding: Finding) -> Call:
    op, syntax = finding.statement, finding.statement.syntax
    assert isinstance(op, Op)
    assert syntax.name
    callee, span = syntax.symbol_name(finding.token), syntax.span_of(finding.token)
    return Call(callee, span, syntax.span_of(syntax.name), call_type(op))
