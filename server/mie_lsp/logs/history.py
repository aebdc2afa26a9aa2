"""The changes and the errors of each dump. Dumps are known by their indices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mie_lsp.base.diagnostics import Severity
from mie_lsp.diff.compare import Change, ChangeKind, Comparison, compare
from mie_lsp.diff.line_up import LinedText, line_up_with_rows
from mie_lsp.diff.tree import Kind, Node
from mie_lsp.incremental.log.findings import LogError
from mie_lsp.incremental.log.versions import SymbolVersion, VersionPair
from mie_lsp.incremental.report import diagnose
from mie_lsp.ir.definitions import SYMBOL_TABLE
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.logs.renamings import Renamings
from mie_lsp.syntax.chatter import MASK
from mie_lsp.workspace.document import Document


class Note(NamedTuple):
    """What is kept of a change. It holds nothing of the IR."""

    kind: ChangeKind
    noun: str | None
    """`op` or `block`. None if a whole outermost symbol was added or removed."""
    amount: int
    symbol: str
    row: int | None
    """In the later dump: of the change, or of what held it. None if its symbol is gone."""
    function_row: int | None
    """Of the outermost function around it there, or else of its outermost symbol."""


class History:
    """Of an analysed log, until its next edit. Each comparison is made when it is asked for."""

    def __init__(self, document: Document) -> None:
        analysis = document.analysis.log
        assert analysis
        self.log, self._analysis, self.document = analysis.module, analysis, document
        self.model = analysis.model()
        self.steps = self.model.steps
        self._notes: dict[VersionPair, list[Note]] = {}
        self._renamings = Renamings()

    def title(self, dump: int) -> str:
        return f"dump {dump + 1}: {self.log.dumps[dump].title}"

    @cached_property
    def located_errors(self) -> list[LogError]:
        """All that the project's settings and `; expect:` marks leave."""
        document = self.document
        severities = document.project.severities
        codes = {code for code, severity in severities.items() if severity is Severity.ERROR}
        if not document.expectations.marks:
            return list(self._analysis.errors(codes))
        wanted = {code: Severity.ERROR if code in codes else None for code in severities}
        found = diagnose(document.analysis, wanted, None, document.expectations)
        return [LogError(x.span.start.row, x.code, self.log.text.slice(x.span)) for x in found]

    @cached_property
    def errors(self) -> list[int]:
        """For each dump, how many it has."""
        counts = [0] * len(self.steps)
        for error in self.located_errors:
            if (dump := self.log.dump_at(error.row)) is not None:
                counts[dump] += 1
        return counts

    @cached_property
    def first_with_errors(self) -> int | None:
        return next((dump for dump, count in enumerate(self.errors) if count), None)

    def changed(self, dump: int) -> list[str]:
        """The symbols that the dump changed, added or removed."""
        return list(dict.fromkeys(note.symbol for note in self.notes(dump)))

    def is_unchanged(self, dump: int) -> bool:
        step = self.steps[dump]
        is_compared = step.title.is_omitted or not step.is_all_new
        return is_compared and not step.skipped and not self.notes(dump)

    def is_changed(self, version: SymbolVersion) -> bool:
        """Whether it is more than a copy of its last appearance, with other names."""
        pair = VersionPair(version.before, version)
        return pair in self.steps[version.dump].pairs and bool(self.notes_of(pair))

    def notes(self, dump: int) -> list[Note]:
        return [note for pair in self.steps[dump].pairs for note in self.notes_of(pair)]

    def notes_of(self, pair: VersionPair) -> list[Note]:
        if pair not in self._notes:
            self._notes[pair] = list(self._make_notes(pair))
        return self._notes[pair]

    def _make_notes(self, pair: VersionPair) -> Iterator[Note]:
        (before, after), name = pair, pair.latest.name
        if after is None:
            yield Note("removed", None, 1, name, None, None)
        elif before is None:
            yield Note("added", None, 1, name, after.rows.start, after.rows.start)
        elif not self._renamings.is_only_renamed(pair):
            for change in self.compare(before, after).changes:
                yield _note(change, name, after)

    def comparisons(self, dump: int) -> Iterator[tuple[VersionPair, Comparison]]:
        """Those with changes. A symbol that was added or removed is compared with nothing."""
        for pair in self.steps[dump].pairs:
            if self._notes.get(pair) == [] or self._renamings.is_only_renamed(pair):
                continue
            if (found := self.compare(*pair)).changes:
                yield pair, found

    def compare(self, before: SymbolVersion | None, after: SymbolVersion | None) -> Comparison:
        if before and after and _is_one_op(before) and _is_one_op(after):
            return compare(self._op(before), self._op(after))
        return compare(self._excerpt(before), self._excerpt(after))

    def _op(self, version: SymbolVersion) -> Op:
        """One that takes nothing from outside needs no dump loaded."""
        if version.item.is_isolated:
            return self._excerpt(version).blocks[0].ops[0]
        return version.op()

    def _excerpt(self, version: SymbolVersion | None) -> Region:
        if version is None:
            return self._analysis.excerpt(())
        return self._analysis.excerpt(version.lines, version.rows.start)

    def lined_up(self, pair: VersionPair) -> tuple[LinedText, LinedText]:
        """Both versions, written so that they differ only by the changes. Rows are the log's."""
        before, after = pair
        if before and after and _is_one_op(before) and _is_one_op(after):
            return line_up_with_rows(self.compare(before, after))
        old, new = _shown_lines(before), _shown_lines(after)
        sides = (self._analysis.excerpt(list(each.values())) for each in (old, new))
        left, right = line_up_with_rows(compare(*sides))
        return _in_log(left, list(old)), _in_log(right, list(new))


def _shown_lines(version: SymbolVersion | None) -> dict[int, str]:
    lines = zip(version.rows, version.lines, strict=False) if version else ()
    return {row: line for row, line in lines if line != MASK}


def _in_log(excerpt: LinedText, rows: Sequence[int]) -> LinedText:
    """An excerpt with no lines has no place there."""
    found = [rows[min(each, len(rows) - 1)] for each in excerpt.rows] if rows else []
    return LinedText(excerpt.text if rows else "", found)


def _is_one_op(version: SymbolVersion) -> bool:
    """Otherwise it is what is left of a module without its items."""
    return bool(version.item.name) and not version.item.inner


def _note(change: Change, name: str, after: SymbolVersion) -> Note:
    nodes = change.new or change.old
    start = change.new[0] if change.new else _where_it_was(change.old[0])
    around = list(_around(start))
    sources = [node.source for node in around if node.source]
    functions = [n.op for n in around if n.is_scope and n.kind is Kind.OP and not _is_table(n.op)]
    return Note(
        change.kind,
        "op" if nodes[0].kind is Kind.OP else "block",
        len(nodes),
        change.symbol or name,
        sources[0].row if sources else after.rows.start,
        functions[-1].row if functions else after.rows.start if after.item.name else None,
    )


def _where_it_was(removed: Node) -> Node | None:
    """On the later side: the label of its block, or else the op that held it."""
    holder = removed.parent and removed.parent.partner
    return holder.parent if holder and holder.kind is Kind.ENTRY else holder


def _around(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _is_table(op: Op) -> bool:
    return SYMBOL_TABLE in op.traits
