"""Makes the findings of a log from the digests of its chunks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.diagnostics import Diagnostic, Related, Severity
from mie_lsp.base.spelling import did_you_mean, nearest, shortened
from mie_lsp.base.text import Text
from mie_lsp.checks.finding import Finding, Reportable, Reportables, Run
from mie_lsp.checks.symbols import NO_CALLEE, call_mismatch
from mie_lsp.incremental.log.digest import UNDEFINED_CALLEE, UNKNOWN_DIALECT, Call, Digest
from mie_lsp.incremental.log.symbols import LogSymbols, OtherDumps
from mie_lsp.ir.log import LogChunk

_MISMATCH = "signature-mismatch"

FindingsOf = Callable[[LogChunk, str], list[Finding]]
"""Loads a chunk, and gives its findings of one code in the order of the text."""


def finding_groups(
    digests: Sequence[tuple[LogChunk, Digest]], symbols: LogSymbols, findings_of: FindingsOf
) -> Iterator[list[Reportables]]:
    yield [
        {
            code: _Digested(chunk, digest, code, findings_of)
            for code in digest.counts
            if code != UNKNOWN_DIALECT
        }
        for chunk, digest in digests
    ]
    yield [_check_calls(chunk, digest.calls, symbols) for chunk, digest in digests if digest.calls]
    # A log gets one warning for each dialect, as any file does. Only the name varies in a message.
    by_message: dict[str, _Moved] = {}
    for chunk, digest in digests:
        for diagnostic in digest.first.get(UNKNOWN_DIALECT, ()):
            by_message.setdefault(diagnostic.message, _Moved(diagnostic, chunk.offset))
    yield [{UNKNOWN_DIALECT: list(by_message.values())}]


def rows_and_counts(run: Run) -> Iterable[tuple[int, int]]:
    """Where the findings of a run are, to the chunk."""
    if isinstance(run, _Digested):
        return [(run.chunk.offset, len(run))]
    return ((each.order()[0], 1) for each in run)


class _Moved(NamedTuple):
    diagnostic: Diagnostic
    rows: int

    def order(self) -> tuple[int, int, str, str]:
        code, _, (start, _), message, *_ = self.diagnostic
        return start.row + self.rows, start.column, code, message

    def to_diagnostic(self, severity: Severity, text: Text) -> Diagnostic:
        own, rows = self
        related = tuple(Related(span.moved(rows), message) for span, message in own.related)
        return own._replace(severity=severity, span=own.span.moved(rows), related=related)


class _Digested:
    """A chunk's findings of one code. Those that its digest lacks are worked out if listed."""

    def __init__(self, chunk: LogChunk, digest: Digest, code: str, findings_of: FindingsOf) -> None:
        self.chunk, self._digest, self._code, self._findings_of = chunk, digest, code, findings_of

    def __len__(self) -> int:
        return self._digest.counts[self._code]

    def __iter__(self) -> Iterator[Reportable]:
        chunk, first = self.chunk, self._digest.first[self._code]
        yield from (_Moved(each, chunk.offset) for each in first)
        if len(first) < len(self):
            for finding in self._findings_of(chunk, self._code)[len(first) :]:
                yield _Moved(finding.to_diagnostic(Severity.ERROR, chunk.owner.text), 0)


class _Undefined(NamedTuple):
    chunk: LogChunk
    call: Call
    symbols: LogSymbols

    def order(self) -> tuple[int, int, str, str]:
        row, column = self.call.callee_span.start
        return row + self.chunk.offset, column, UNDEFINED_CALLEE, ""

    def to_diagnostic(self, severity: Severity, text: Text) -> Diagnostic:
        chunk, call, symbols = self
        span = call.callee_span.moved(chunk.offset)
        written, own = text.slice(span), {item.name for item in chunk.items}
        name = nearest(call.callee, own, OtherDumps(symbols, chunk))
        name = f'"{name[1:]}"' if name and written.startswith('"') else name
        message = NO_CALLEE.replace("{found}", shortened(written)) + did_you_mean(name)
        return Diagnostic(UNDEFINED_CALLEE, severity, span, message, replacement=name)


def _check_calls(chunk: LogChunk, calls: list[Call], symbols: LogSymbols) -> Reportables:
    undefined, mismatched = [], []
    for call in calls:
        found = symbols.outside(chunk, call.callee)
        if found is None:
            undefined.append(_Undefined(chunk, call, symbols))
            continue
        # A later dump shows that the callee exists, but passes may have changed its type by then.
        wanted = found.item.signature if found.chunk.offset < chunk.offset else None
        if wanted and (message := call_mismatch(call.type, wanted)):
            home = found.chunk.name_span_of(found.item)
            related = (Related(home, f"has the type `{wanted}`"),)
            span = call.name_span.moved(chunk.offset)
            diagnostic = Diagnostic(_MISMATCH, Severity.ERROR, span, message, related)
            mismatched.append(_Moved(diagnostic, 0))
    return {UNDEFINED_CALLEE: undefined, _MISMATCH: mismatched}
