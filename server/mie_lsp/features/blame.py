"""The search for the pass at fault, as an editor shows it: a short report above a diff."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from mie_lsp.incremental.log.versions import SymbolPath
from mie_lsp.logs.browsing import SideBySide, panes_of
from mie_lsp.logs.history import History
from mie_lsp.logs.report import LogWitness, Report, RunSite
from mie_lsp.logs.wording import describe_blame, describe_dump, describe_gaps, describe_no_change


class ReportLine(NamedTuple):
    kind: Literal["culprit", "suspect", "error", "run", "note"]
    text: str
    row: int | None = None
    """In the log: of a blamed dump's banner, of an error, or of the function that runs."""
    run: RunSite | None = None


class BlameView(NamedTuple):
    lines: list[ReportLine]
    """The first is the conclusion."""
    changes: SideBySide | None = None
    """Of the culprit, or else of the first suspect that changed anything."""
    focus: int = 0
    """The line of the changed op in the later pane."""


def blame_view(history: History, report: Report) -> BlameView:
    lines = list(_lines(history, report))
    dumps = (history.log.dump_at(x.row or 0) for x in lines if x.kind in ("culprit", "suspect"))
    witness = _witness_of(report)
    for dump in filter(None, dumps):
        changes = _changes(history, dump, witness.paths if witness else ())
        if changes.panes:
            errors = {each.row for each in lines if each.kind == "error"}
            at_errors = (n for n, row in enumerate(changes.panes[1].lines) if row in errors)
            return BlameView(lines, changes, next(at_errors, changes.first_change()))
    return BlameView(lines)


def _witness_of(report: Report) -> LogWitness | None:
    """One of a later dump says nothing of a culprit that adds errors."""
    culprit = report.verdict.culprit
    is_of_culprit = culprit is None or any(each.dump == culprit.dump for each in report.change)
    return report.witness if is_of_culprit else None


def _lines(history: History, report: Report) -> Iterator[ReportLine]:
    (culprit, suspects), witness, dumps = report.verdict, _witness_of(report), history.log.dumps
    if culprit:
        text = f"culprit: {describe_blame(history, culprit)}"
        yield ReportLine("culprit", text, dumps[culprit.dump].row)
    elif witness:
        yield ReportLine("note", "no culprit: the result changes, but not in one certain dump")
    else:
        yield ReportLine("note", f"no culprit: {describe_no_change(report)}")
    if witness:
        yield ReportLine("note", f"{witness.name}: {witness.what}")
        for side, site in (("before", witness.before), ("after", witness.after)):
            call = f"{witness.name}({', '.join(site.arguments)})"
            text = f"{side}, in dump {site.dump + 1}: {call} gives {site.outcome}"
            yield ReportLine("run", text, site.row, site)
    elif culprit:
        yield from _first_error(history, culprit.dump)
    # Those between the two runs certainly hold the fault, so they come first.
    for each in sorted(suspects, key=lambda each: each not in report.change):
        text = f"suspect: {describe_blame(history, each)}; {each.doubt}"
        yield ReportLine("suspect", text, dumps[each.dump].row)
    yield from (ReportLine("note", gap) for gap in describe_gaps(history, report))


def _first_error(history: History, dump: int) -> Iterator[ReportLine]:
    """A call may show its error only in a later dump than the one that changed its callee."""
    start, errors = history.log.dumps[dump].row, history.located_errors
    known = {(each.code, each.text) for each in errors if each.row < start}
    later = [each for each in errors if each.row > start]
    if new := [each for each in later if (each.code, each.text) not in known] or later:
        row, code, _ = min(new)
        text = f"it adds an error: {code} on line {row + 1}: {history.log.text.line(row).strip()}"
        yield ReportLine("error", text, row)


def _changes(history: History, dump: int, paths: Collection[SymbolPath]) -> SideBySide:
    """Only of the symbols that the witness may enter, if they have any."""
    pairs = [pair for pair in history.steps[dump].pairs if history.notes_of(pair)]
    pairs = [pair for pair in pairs if pair.latest.path in paths] or pairs
    panes = panes_of(history, dump, pairs) if pairs else None
    return SideBySide(describe_dump(history, dump), panes)
