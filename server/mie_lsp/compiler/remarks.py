"""Says in a few lines what a pipeline did to its input."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.base.diagnostics import Severity
from mie_lsp.base.spelling import counted
from mie_lsp.diff.compare import Change, compare
from mie_lsp.diff.tree import Kind
from mie_lsp.incremental.log.versions import TOP_LEVEL
from mie_lsp.incremental.report import diagnose
from mie_lsp.logs.history import History, Note
from mie_lsp.logs.wording import describe
from mie_lsp.workspace.document import Document


def remarks_on(source: Document, output: Document) -> list[str]:
    """The first says what changed, and the others whether the results differ."""
    if refusal := source.analyse().refusal or output.analyse().refusal:
        return [f"not compared, since {refusal}"]
    if source.analysis.log:
        return ["not compared, since the input is a pass log"]
    if output.analysis.log:
        return list(_on_log(source, History(output)))
    return list(_on_program(source, output))


def _on_program(source: Document, output: Document) -> Iterator[str]:
    comparison = compare(source.analysis.module, output.analysis.module)
    yield describe([_note(change) for change in comparison.changes])
    if (errors := _errors(output)) and not _errors(source):
        yield f"the output has {counted(errors, 'error')}, and the input has none"
    comparison.old.dismantle()
    comparison.new.dismantle()


def _on_log(source: Document, history: History) -> Iterator[str]:
    yield f"a log of {counted(len(history.steps), 'dump')}"


def _note(change: Change) -> Note:
    nodes = change.new or change.old
    is_whole_symbol = nodes[0].symbol and change.kind in ("added", "removed")
    noun = None if is_whole_symbol else "op" if nodes[0].kind is Kind.OP else "block"
    return Note(change.kind, noun, len(nodes), change.symbol or TOP_LEVEL, None, None)


def _errors(document: Document) -> int:
    found = diagnose(document.analysis, document.project.severities)
    return sum(each.severity is Severity.ERROR for each in found)
