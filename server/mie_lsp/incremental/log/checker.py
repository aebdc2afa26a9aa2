"""Spares the analysis of a function in which a pass has only renamed registers and blocks.

The checker keeps such a function under the names that it had. What the digest says of it, which is
columns and the names in hints, is then put in the dump's own terms. A function with an error is
always checked as it is written, since a message may suggest a name.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.asm.context import Context
from mie_lsp.base.diagnostics import UNREGISTERED, Diagnostic, Related
from mie_lsp.base.pausing import pause
from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import BLANKS, Position, Span
from mie_lsp.checks.registers import UNUSED
from mie_lsp.incremental.file_analysis import FileAnalysis
from mie_lsp.incremental.log.digest import (
    UNDEFINED_CALLEE,
    UNKNOWN_DIALECT,
    Digest,
    ItemReader,
    digest_of,
    findings_by_code,
    has_names,
)
from mie_lsp.incremental.log.following import follow
from mie_lsp.ir.definitions import SYMBOL_TABLE
from mie_lsp.ir.log_item import DumpItem
from mie_lsp.ir.nodes import Region
from mie_lsp.syntax.renaming import Nameless, nameless, renamed_column

_TRANSLATABLE = {UNUSED, "unreachable-block", UNKNOWN_DIALECT, UNREGISTERED, UNDEFINED_CALLEE}
"""The codes whose messages quote no name but the one that they mark."""
_LEAST_SHARE_NEW = 0.02
"""Of a dump's lines. Fewer are analysed sooner than a search for renamed functions is made."""


class _Renamed(NamedTuple):
    """A function of the new dump that the checker has under other names."""

    rows: range
    old_lines: Sequence[str]
    old_names: Sequence[str]
    new_names: Sequence[str]


class DumpChecker:
    """Checks one dump after another, each as an edit of the last."""

    def __init__(self, context: Context) -> None:
        self.analysis = FileAnalysis(context)
        self._nameless: dict[str, Nameless] = {}
        """By the text of a function, for this dump."""
        self._earlier: dict[str, Nameless] = {}

    def digest(self, lines: list[str], reader: ItemReader, counts_above: Counter[str]) -> Digest:
        renamed = list(self._renamed_in(lines))
        self._follow(lines, renamed)
        if len(usable := self._usable(renamed)) < len(renamed):
            self._follow(lines, usable)
        digest = digest_of(self.analysis, reader, counts_above)
        if usable:
            _Translator(self.analysis.module.text.lines, lines, usable).translate(digest)
        return digest

    def _follow(self, lines: list[str], renamed: list[_Renamed]) -> None:
        checked = list(lines)
        for each in renamed:
            checked[each.rows.start : each.rows.stop] = each.old_lines
        follow(self.analysis, checked)

    def _renamed_in(self, lines: list[str]) -> Iterator[_Renamed]:
        old = self.analysis.module.text.lines
        if len(set(lines).difference(old)) < _LEAST_SHARE_NEW * len(lines):
            return
        functions = list(_closed_ops(self.analysis.module.chunks))
        known = {"".join(old[rows.start : rows.stop]): rows for rows in functions}
        heads = {_head(old[rows.start]) for rows in functions}
        texts = (
            (rows, "".join(lines[rows.start : rows.stop])) for rows in _likely_ops(lines, heads)
        )
        changed = [(rows, text) for rows, text in texts if text not in known]
        if not changed:
            return
        self._earlier, self._nameless = self._nameless, {}
        by_key = {self._nameless_of(text).key: text for text in known}
        for rows, text in changed:
            new = self._nameless_of(text)
            if (old_text := by_key.get(new.key)) is not None:
                old_lines = old[known[old_text].start : known[old_text].stop]
                yield _Renamed(rows, old_lines, self._nameless[old_text].names, new.names)

    def _nameless_of(self, text: str) -> Nameless:
        pause()
        found = self._nameless[text] = self._earlier.get(text) or nameless(text)
        return found

    def _usable(self, renamed: list[_Renamed]) -> list[_Renamed]:
        """Those that did turn out to be functions, and have no finding that depends on names."""
        if not renamed:
            return []
        functions = set(_closed_ops(self.analysis.module.chunks))
        faulty = {
            _around(renamed, finding.statement.row_of(finding.token))
            for code, findings in findings_by_code(self.analysis).items()
            if code not in _TRANSLATABLE
            for finding in findings
        }
        return [x for index, x in enumerate(renamed) if x.rows in functions and index not in faulty]


def _closed_ops(regions: Sequence[Region]) -> Iterator[range]:
    """The rows of the ops that share no name with anything outside them: functions, mostly."""
    for region in regions:
        if has_names([region]):
            continue
        for op in (op for block in region.blocks for op in block.ops if op.regions):
            if SYMBOL_TABLE in op.traits and not has_names(op.regions):
                yield from _closed_ops(op.regions)
            else:
                row = op.row
                yield range(row, row + op.height)


def _head(line: str) -> str:
    """What renaming leaves as it is, as in `func.func @f(`."""
    return line.partition("%")[0]


def _likely_ops(lines: list[str], heads: set[str]) -> Iterator[range]:
    """From each line with one of the heads to the next `}` that is indented alike."""
    rows = enumerate(lines)
    for start, line in rows:
        if _head(line) in heads and line.rstrip().endswith("{"):
            closer = line.removesuffix(line.lstrip(BLANKS)) + "}"
            for row, below in rows:
                if below.startswith(closer):
                    yield range(start, row + 1)
                    break


def _around(renamed: list[_Renamed], row: int) -> int | None:
    """The index of the one that holds a row."""
    index = bisect_right(renamed, row, key=lambda each: each.rows.start) - 1
    return index if index >= 0 and row in renamed[index].rows else None


class _Translator(NamedTuple):
    """From the lines that were checked to those of the dump. The rows are the same."""

    old: Sequence[str]
    new: Sequence[str]
    renamed: list[_Renamed]

    def translate(self, digest: Digest) -> None:
        digest.top = self._item(digest.top)
        digest.first = {code: [*map(self._diagnostic, each)] for code, each in digest.first.items()}
        digest.calls = [
            x._replace(callee_span=self._span(x.callee_span), name_span=self._span(x.name_span))
            for x in digest.calls
        ]

    def _item(self, item: DumpItem) -> DumpItem:
        if item.inner:
            item = item._replace(inner=[self._item(each) for each in item.inner])
        first = item.rows.start
        if not item.name or (index := _around(self.renamed, first)) is None:
            return item
        function, parameters = self.renamed[index], item.parameters
        if parameters:
            names = dict(zip(function.old_names, function.new_names, strict=True))
            split = (each.partition(": ") for each in parameters)
            parameters = [f"{names.get(name, name)}: {type_}" for name, _, type_ in split]
        name_span = self._span(item.name_span.moved(first)).moved(-first)
        return item._replace(name_span=name_span, parameters=parameters)

    def _diagnostic(self, diagnostic: Diagnostic) -> Diagnostic:
        span = self._span(diagnostic.span)
        was, now = _quoted(self.old, diagnostic.span), _quoted(self.new, span)
        related = tuple(Related(self._span(each.span), each.message) for each in diagnostic.related)
        message = diagnostic.message.replace(was, now)
        return diagnostic._replace(span=span, message=message, related=related)

    def _span(self, span: Span) -> Span:
        return Span(self._position(span.start), self._position(span.end))

    def _position(self, position: Position) -> Position:
        row, column = position
        if row >= len(self.new) or self.old[row] == self.new[row]:
            return position
        return Position(row, renamed_column(self.old[row], self.new[row], column))


def _quoted(lines: Sequence[str], span: Span) -> str:
    (row, start), (_, end) = span
    return f"`{shortened(lines[row][start:end])}`" if row < len(lines) else ""
