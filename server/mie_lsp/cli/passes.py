"""`mie-lsp passes`"""

from __future__ import annotations

import argparse
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from mie_lsp.base.spelling import counted
from mie_lsp.base.terminal import cells, paint
from mie_lsp.cli.colour import configure_colour, wants_colour
from mie_lsp.cli.filters import read_analysed
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, Input, input_of
from mie_lsp.cli.output import complain, one_line, write_error, write_json, write_line, write_text
from mie_lsp.cli.progress import Progress
from mie_lsp.cli.run import configure_running, limits_of
from mie_lsp.cli.witness import RunInput, run_lines
from mie_lsp.diff.render import as_json, render
from mie_lsp.incremental.log.versions import SymbolPath
from mie_lsp.logs.history import History
from mie_lsp.logs.printing import program_text
from mie_lsp.logs.report import LogWitness, Report
from mie_lsp.logs.search import find_fault
from mie_lsp.logs.verdict import Blame, Verdict, blame_errors
from mie_lsp.logs.wording import describe_blame, describe_dump, describe_gaps, describe_no_change
from mie_lsp.semantics.arguments import BadCall
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "list the dumps of a pass log, with what each changed"

_NO_LOG = (
    "no line is a banner such as `// -----// IR Dump After X //----- //`; "
    "`banner` under `[log]` in `mie.toml` can name another"
)
_WIDEST_TITLE = 48
_RED = "1;31"


class Row(NamedTuple):
    """Of one dump."""

    entry: dict[str, Any]
    """For JSON."""
    description: str


def configure(parser: argparse.ArgumentParser) -> None:
    # In `passes --run LOG`, argparse gives it to `--run`.
    parser.add_argument("log", metavar="LOG", help="a file, or - for stdin").required = False
    parser.add_argument("--format", choices=["full", "json"], default="full")
    configure_colour(parser)
    parser.add_argument(
        "--hide-unchanged", action="store_true", help="leave out the dumps that change nothing"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--diff", metavar="N", type=int, help="show the changes that dump N made")
    mode.add_argument("--dump", metavar="N", type=int, help="print the program after dump N")
    mode.add_argument(
        "--run",
        dest="call",
        metavar=("@NAME", "ARG"),
        nargs="*",
        help="find the first pass that changes what a function does: any function, "
        "or one, or one on these arguments",
    )
    configure_running(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.log is None and arguments.call and not arguments.call[0].startswith("@"):
        arguments.log = arguments.call.pop(0)
    if arguments.log is None:
        complain("passes", "name the log first, as in `mie-lsp passes LOG --run`")
        return CANNOT_RUN
    file = input_of(arguments.log)
    try:
        with Progress("reading", 1):
            document = read_analysed(file, Projects()).document
    except UnreadableFile as error:
        complain(file.name, error)
        return CANNOT_RUN
    if document.analysis.log is None:
        complain(file.name, _NO_LOG)
        return CANNOT_RUN
    history = History(document)
    if arguments.call is not None:
        try:
            return _run_dumps(file, history, arguments)
        except BadCall as error:
            complain(file.name, error)
            return CANNOT_RUN
    number = arguments.diff if arguments.dump is None else arguments.dump
    if number is None:
        return _list_dumps(history, arguments)
    if not 1 <= number <= len(history.steps):
        dumps = counted(len(history.steps), "dump")
        complain(file.name, f"there is no dump {number}: the log has {dumps}, from 1")
        return CANNOT_RUN
    if arguments.dump is None:
        show_changes(history, number - 1, arguments)
    else:
        _print_program(history, number - 1)
    return OK


def _print_program(history: History, dump: int) -> None:
    model = history.model
    write_text(program_text(model, dump))
    doubts = {doubt for each in model.versions(dump) for doubt in model.doubts(each, dump)}
    for index in sorted(doubts | {dump} if model.steps[dump].skipped else doubts):
        reasons = "; ".join(model.steps[index].skipped) or "it has no IR"
        write_error(one_line(f"this may lack the changes of dump {index + 1}: {reasons}"))


def _list_dumps(history: History, arguments: argparse.Namespace) -> int:
    verdict = Verdict.of(blame_errors(history.model, history.located_errors))
    if arguments.format == "json":
        _write_rows(history, rows_of(history), verdict.as_json())
    else:
        _show_rows(history, rows_of(history), verdict, arguments)
        _show_suspects(history, verdict.suspects)
        if verdict.culprit:
            _show_first_errors(history, verdict.culprit)
    return FOUND_ERRORS if any(history.errors) else OK


def _run_dumps(file: Input, history: History, arguments: argparse.Namespace) -> int:
    rows, limits = rows_of(history), limits_of(arguments)
    with Progress("running", len(history.steps), "dumps") as progress:
        report = find_fault(history, arguments.call, limits, progress.update)
    if report.outcomes:
        rows = [
            Row({**row.entry, "result": outcome.as_json()}, str(outcome))
            for row, outcome in zip(rows, report.outcomes, strict=True)
        ]
    if arguments.format == "json":
        _write_rows(history, rows, report.as_json())
    else:
        _show_rows(
            history, rows, report.verdict, arguments, "result" if report.outcomes else "changes"
        )
        _show_report(history, report, RunInput(file, limits), arguments)
    return FOUND_ERRORS if report.has_failed else OK


def _show_report(
    history: History, report: Report, log: RunInput, arguments: argparse.Namespace
) -> None:
    (culprit, suspects), change, witness = report.verdict, report.change, report.witness
    for line in describe_gaps(history, report):
        write_error(one_line(line))
    _show_suspects(history, [*suspects, *(x for x in change if x.doubt and x not in suspects)])
    if culprit and culprit not in change:
        _show_first_errors(history, culprit)
    if witness is None:
        if (guess := report.suspect_witness) and not (culprit or arguments.call[1:]):
            _show_witness(f"{guess.name}: an input on which it may differ", guess, log)
        write_error(describe_no_change(report))
        return
    if change[0].doubt is None:
        write_line(one_line(f"the result changes in {describe_blame(history, change[0])}"))
        show_changes(history, change[0].dump, arguments, witness.paths)
    if not (arguments.call[1:] and list(witness.before.arguments) == arguments.call[1:]):
        _show_witness(f"{witness.name}: {witness.what}", witness, log)


def _show_witness(heading: str, witness: LogWitness, log: RunInput) -> None:
    lines = [heading]
    for _, row, symbol, texts, outcome, has_effects in (witness.before, witness.after):
        lines += run_lines(log, symbol, texts, row, outcome, has_effects)
    write_line("\n".join(map(one_line, lines)))


def _show_first_errors(history: History, culprit: Blame) -> None:
    errors = "new errors" if any(history.errors[: culprit.dump]) else "errors"
    advice = f"`--diff {culprit.dump + 1}` shows what it changed"
    write_error(one_line(f"{errors} start in {describe_blame(history, culprit)}; {advice}"))


def _show_suspects(history: History, suspects: Sequence[Blame]) -> None:
    for each in suspects:
        doubt = f"`{each.function}` {each.doubt}" if each.function else each.doubt
        write_error(one_line(f"suspect: {describe_blame(history, each)}; {doubt}"))


def rows_of(history: History) -> list[Row]:
    rows = []
    with Progress("comparing", len(history.steps), "dumps") as progress:
        for index, dump in enumerate(history.log.dumps):
            changed, errors = history.changed(index), history.errors[index]
            entry = {
                "title": dump.title,
                "line": dump.row + 1,
                "changed": changed,
                "errors": errors,
            }
            rows.append(Row(entry, describe_dump(history, index)))
            history.document.analysis.release_memory()
            progress.done += 1
    return rows


def _write_rows(history: History, rows: list[Row], conclusion: dict[str, Any]) -> None:
    steps = enumerate(history.steps, 1)
    skipped = [{"dump": n, "reason": reason} for n, step in steps for reason in step.skipped]
    write_json({"dumps": [row.entry for row in rows], **conclusion, "skipped": skipped})


def _show_rows(
    history: History,
    rows: list[Row],
    verdict: Verdict,
    arguments: argparse.Namespace,
    heading: str = "changes",
) -> None:
    culprit = verdict.culprit.dump if verdict.culprit else None
    shown: Sequence[int] = range(len(rows))
    if arguments.hide_unchanged:
        blamed = {culprit, *(each.dump for each in verdict.suspects)}
        shown = [index for index in shown if index in blamed or not history.is_unchanged(index)]
    titles = {index: one_line(rows[index].entry["title"]) for index in shown}
    width = min(_WIDEST_TITLE, max(map(cells, ["title", *titles.values()])))
    digits = max(len("line"), len(str(rows[-1].entry["line"])))
    lines = [f"dump  {'line':>{digits}}  errors  {'title':{width}}  {heading}"]
    for index, title in titles.items():
        entry, description = rows[index]
        numbers = f"{index + 1:4}  {entry['line']:{digits}}  {entry['errors']:6}"
        line = f"{numbers}  {title}{' ' * (width - cells(title))}  {one_line(description)}"
        lines.append(paint(line, _RED, index == culprit and wants_colour(arguments)))
    write_line("\n".join(lines))
    if hidden := len(rows) - len(shown):
        write_error(f"not shown: {counted(hidden, 'dump')} with no change")


def show_changes(
    history: History, dump: int, arguments: argparse.Namespace, paths: Collection[SymbolPath] = ()
) -> None:
    """With `paths`, only those of these symbols, if they have any."""
    comparisons = list(history.comparisons(dump))
    comparisons = [each for each in comparisons if each[0].latest.path in paths] or comparisons
    if arguments.format == "json":
        write_json({"changes": [as_json(c) for _, each in comparisons for c in each.changes]})
        return
    shown = None
    for pair, comparison in comparisons:
        lines = [""] if shown is not None else []
        earlier = pair.before.dump if pair.before else dump - 1
        if shown != (shown := earlier):
            lines += [f"--- {one_line(history.title(earlier))}"]
            lines += [f"+++ {one_line(history.title(dump))}"]
        write_line("\n".join([*lines, *render(comparison, wants_colour(arguments))]))
    write_error(one_line(describe_dump(history, dump)))
