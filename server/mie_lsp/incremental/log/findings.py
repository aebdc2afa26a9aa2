"""Makes the findings of a log from the digests of its chunks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from mie_lsp.base.diagnostics import Diagnostic, Related, Severity
from mie_lsp.base.spelling import did_you_mean, nearest, shortened
from mie_lsp.base.text import Text
from mie_lsp.checks.finding import Finding, Reportable, Reportables, Run
from mie_lsp.checks.symbols import NO_CALLEE, call_mismatch
from mie_lsp.incremental.log.digest import UNDEFINED_CALLEE, UNKNOWN_DIALECT, Call, Digest
from mie_lsp.incremental.log.model import LogModel
from mie_lsp.incremental.log.program import OtherDumps
from mie_lsp.ir.log import Log, LogChunk

MISMATCH = "signature-mismatch"
_LACKING_IN_A_PIECE = frozenset(
    [
        "undefined-register",
        "undefined-block",
        "misplaced-op",
        "unused-register",
        "unreachable-block",
    ]
)

FindingsOf = Callable[[LogChunk, str], list[Finding]]
"""Loads a chunk, and gives its findings of one code in the order of the text."""


class LogError(NamedTuple):
    row: int
    code: str
    text: str
    """Tells it from another error of its code in the same function."""


class LogFindings(NamedTuple):
    """Most chunks need neither the model nor the final output, which cost a walk of the log."""

    model: Callable[[], LogModel]
    output_row: Callable[[], int]
    findings_of: FindingsOf

    def groups(self, digests: Sequence[tuple[LogChunk, Digest]]) -> Iterator[list[Reportables]]:
        yield [self._own(chunk, digest) for chunk, digest in digests if digest.counts]
        yield [self._calls(chunk, digest.calls) for chunk, digest in digests if digest.calls]
        # A log gets one warning for each dialect, as any file does. Only the name varies in it.
        by_message: dict[str, _Moved] = {}
        for chunk, digest in digests:
            for diagnostic in digest.first.get(UNKNOWN_DIALECT, ()):
                by_message.setdefault(diagnostic.message, _Moved(diagnostic, chunk.offset))
        yield [{UNKNOWN_DIALECT: list(by_message.values())}]

    def _own(self, chunk: LogChunk, digest: Digest) -> Reportables:
        codes = [code for code in digest.counts if code != UNKNOWN_DIALECT]
        if not chunk.top.inner and chunk in self.model().pieces:
            codes = [code for code in codes if code not in _LACKING_IN_A_PIECE]
        runs = {code: _Digested(chunk, digest, code, self.findings_of) for code in codes}
        end = self._end_of(chunk)
        if end >= chunk.offset + chunk.height:
            return runs
        return {code: _Above(end, run) for code, run in runs.items()}

    def _end_of(self, chunk: LogChunk) -> int:
        """The final output is no part of a dump, and is not checked."""
        log = chunk.owner
        assert isinstance(log, Log)
        return self.output_row() if chunk.offset > log.dumps[-1].row else len(log.text.lines)

    def _calls(self, chunk: LogChunk, calls: list[Call]) -> Reportables:
        model, end = self.model(), self._end_of(chunk) - chunk.offset
        lookup, dump = model.lookups.get(chunk), model.log.dump_at(chunk.offset - 1)
        if dump is not None and (lookup is None or chunk in model.pieces):
            return {}
        undefined, mismatched = [], []
        for call in (each for each in calls if each.callee_span.start.row < end):
            found = model.outside(chunk, call.callee)
            if found is None or dump is None:
                if not lookup or lookup.is_in_module or call.callee not in model.unplaced_names:
                    undefined.append(_Undefined(chunk, call, model))
                continue
            # A later dump shows that the callee exists, but passes may have changed its type.
            unread = (model.steps[each].skipped for each in model.doubts(found, dump))
            is_current = found.dump <= dump and not any(unread)
            wanted = found.item.signature if is_current else None
            if wanted and (message := call_mismatch(call.type, wanted)):
                home = found.chunk.name_span_of(found.item)
                related = (Related(home, f"has the type `{wanted}`"),)
                span = call.name_span.moved(chunk.offset)
                diagnostic = Diagnostic(MISMATCH, Severity.ERROR, span, message, related)
                mismatched.append(_Moved(diagnostic, 0))
        return {UNDEFINED_CALLEE: undefined, MISMATCH: mismatched}


def errors_in(code: str, run: Run) -> Iterable[LogError]:
    if isinstance(run, _Digested) and code in run.digest.errors:
        offset = run.chunk.offset
        return (LogError(row + offset, code, text) for row, text in run.digest.errors[code])
    if isinstance(run, _Above):
        return takewhile(lambda each: each.row < run.end, errors_in(code, run.whole))
    return (LogError(each.order()[0], code, each.order()[3]) for each in run)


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
        self.chunk, self.digest, self._code, self._findings_of = chunk, digest, code, findings_of

    def __len__(self) -> int:
        return self.digest.counts[self._code]

    def __iter__(self) -> Iterator[Reportable]:
        chunk, first = self.chunk, self.digest.first[self._code]
        yield from (_Moved(each, chunk.offset) for each in first)
        if len(first) < len(self):
            for finding in self._findings_of(chunk, self._code)[len(first) :]:
                yield _Moved(finding.to_diagnostic(Severity.ERROR, chunk.owner.text), 0)


class _Above:
    """Those of a chunk's findings that are above a row."""

    def __init__(self, end: int, whole: _Digested) -> None:
        self.end, self.whole = end, whole

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __iter__(self) -> Iterator[Reportable]:
        return takewhile(lambda each: each.order()[0] < self.end, self.whole)


class _Undefined(NamedTuple):
    chunk: LogChunk
    call: Call
    model: LogModel

    def order(self) -> tuple[int, int, str, str]:
        row, column = self.call.callee_span.start
        return row + self.chunk.offset, column, UNDEFINED_CALLEE, self.call.callee

    def to_diagnostic(self, severity: Severity, text: Text) -> Diagnostic:
        chunk, call, model = self
        span = call.callee_span.moved(chunk.offset)
        written, own = text.slice(span), {item.name for item in chunk.items}
        name = nearest(call.callee, own, OtherDumps(lambda: model, chunk))
        name = f'"{name[1:]}"' if name and written.startswith('"') else name
        message = NO_CALLEE.replace("{found}", shortened(written)) + did_you_mean(name)
        return Diagnostic(UNDEFINED_CALLEE, severity, span, message, replacement=name)
