"""Says in a few lines what a pipeline did to its input."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mie_lsp.base.diagnostics import Severity
from mie_lsp.base.spelling import counted, shortened
from mie_lsp.diff.compare import Change, compare
from mie_lsp.diff.tree import Kind
from mie_lsp.incremental.log.versions import TOP_LEVEL
from mie_lsp.incremental.report import diagnose
from mie_lsp.logs.history import History, Note
from mie_lsp.logs.printing import program_text
from mie_lsp.logs.search import find_fault
from mie_lsp.logs.wording import describe, describe_blame, describe_gaps, describe_no_change
from mie_lsp.validation.outcome import Outcome
from mie_lsp.validation.programs import RunComparison, compare_runs
from mie_lsp.validation.search import Search
from mie_lsp.workspace.document import Document

_LONGEST_ARGUMENT = 200


def remarks_on(source: Document, output: Document) -> Iterator[str]:
    """The first says what changed. The others, which take longer, say whether results differ."""
    if refusal := source.analyse().refusal or output.analyse().refusal:
        yield f"not compared, since {refusal}"
    elif source.analysis.log:
        yield "not compared, since the input is a pass log"
    elif output.analysis.log:
        yield from _on_log(source, History(output))
    else:
        yield from _on_program(source, output)


def _on_program(source: Document, output: Document) -> Iterator[str]:
    comparison = compare(source.analysis.module, output.analysis.module)
    yield describe([_note(change) for change in comparison.changes])
    if (errors := _errors(output)) and not _errors(source):
        yield f"the output has {counted(errors, 'error')}, and the input has none"
    elif comparison.changes:
        yield from _on_runs(
            compare_runs(source.analysis, output.analysis, changes=comparison.changes)
        )
    comparison.old.dismantle()
    comparison.new.dismantle()


def _on_runs(found: RunComparison) -> Iterator[str]:
    different = [each for each in found.searches if each.is_different]
    if shown := different or found.guesses:
        yield from _on_difference(shown[0])
        if others := shown[1:]:
            yield f"likewise {_first_of([each.name for each in others])}"
        return
    runs = sum(each.runs for each in found.searches)
    yield f"no difference found in {counted(runs, 'run')}"
    gaps = [f"{each.name}: {each.obstacle}" for each in found.not_run]
    gaps += [f"{name}: {reason}" for name, reason in found.others.items()]
    if gaps:
        yield f"not run: {_first_of(gaps)}"


def _on_difference(search: Search) -> Iterator[str]:
    witness = search.witness
    assert witness
    call = _call(search.name, witness.arguments)
    yield f"suspect: {call} {witness.doubt}" if witness.doubt else f"the results differ for {call}"
    yield from _outcomes(witness.before, witness.after)


def _on_log(source: Document, history: History) -> Iterator[str]:
    dumps = range(len(history.steps))
    changing = sum(
        bool(history.notes(dump)) and not history.steps[dump].is_all_new for dump in dumps
    )
    yield f"a log of {counted(len(dumps), 'dump')}, {changing} with changes"
    report = find_fault(history)
    culprit, suspects = report.verdict
    if culprit and culprit not in report.change:
        yield f"errors start in {describe_blame(history, culprit)}"
    elif witness := report.witness:
        where = "in" if culprit else "perhaps first in"
        yield f"the results differ for {_call(witness.name, witness.before.arguments)}"
        yield f"  {where} {describe_blame(history, culprit or report.change[0])}"
        yield from _outcomes(witness.before.outcome, witness.after.outcome)
    elif difference := _difference_from_input(source, history):
        yield from _on_difference(difference)
        yield "the log does not show by which pass"
    else:
        yield describe_no_change(report)
        doubts = [f"suspect: {describe_blame(history, each)}; {each.doubt}" for each in suspects]
        if doubts := [*doubts, *describe_gaps(history, report)]:
            yield _first_of(doubts)


def _difference_from_input(source: Document, history: History) -> Search | None:
    """A log of `After` dumps does not show what the first pass was given."""
    final = Document(program_text(history.model, len(history.steps) - 1), source.project)
    if final.analyse().refusal or _errors(final):
        return None
    return compare_runs(source.analysis, final.analysis).difference


def _call(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({', '.join(shortened(each, _LONGEST_ARGUMENT) for each in arguments)})"


def _outcomes(before: Outcome, after: Outcome) -> list[str]:
    return [f"  before: {before}", f"  after:  {after}"]


def _first_of(texts: Sequence[str]) -> str:
    return f"{texts[0]} (and {len(texts) - 1} more)" if texts[1:] else texts[0]


def _note(change: Change) -> Note:
    nodes = change.new or change.old
    is_whole_symbol = nodes[0].symbol and change.kind in ("added", "removed")
    noun = None if is_whole_symbol else "op" if nodes[0].kind is Kind.OP else "block"
    return Note(change.kind, noun, len(nodes), change.symbol or TOP_LEVEL, None, None)


def _errors(document: Document) -> int:
    found = diagnose(document.analysis, document.project.severities)
    return sum(each.severity is Severity.ERROR for each in found)
