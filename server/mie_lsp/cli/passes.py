"""`mie-lsp passes`"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from mie_lsp.base.spelling import counted
from mie_lsp.cli.colour import configure_colour, wants_colour
from mie_lsp.cli.filters import read_analysed
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, input_of
from mie_lsp.cli.output import complain, one_line, write_error, write_json, write_line, write_text
from mie_lsp.cli.progress import Progress
from mie_lsp.cli.run import configure_running, limits_of
from mie_lsp.diff.render import as_json, render
from mie_lsp.logs.history import History
from mie_lsp.logs.printing import program_text
from mie_lsp.logs.runs import runs_by_dump
from mie_lsp.logs.verdict import Blame, Verdict, blame_errors, blame_results
from mie_lsp.logs.wording import describe_blame, describe_dump
from mie_lsp.semantics.arguments import BadCall
from mie_lsp.views.markup import cells, paint
from mie_lsp.workspace.document import Document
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
    parser.add_argument("log", metavar="LOG", help="a file, or - for stdin")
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
        nargs="+",
        help="run the function after each dump, and find the first that changes its result",
    )
    configure_running(parser)


def run(arguments: argparse.Namespace) -> int:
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
    if arguments.call:
        try:
            return _run_dumps(document, history, arguments)
        except BadCall as error:
            complain(file.name, error)
            return CANNOT_RUN
    number = arguments.diff if arguments.dump is None else arguments.dump
    if number is None:
        return _list_dumps(document, history, arguments)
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


def _list_dumps(document: Document, history: History, arguments: argparse.Namespace) -> int:
    verdict = Verdict.of(blame_errors(history.model, history.located_errors))
    show_rows(history, rows_of(document, history), verdict, arguments)
    if arguments.format == "full":
        _show_suspects(history, verdict.suspects)
        if verdict.culprit:
            _show_first_errors(history, verdict.culprit)
    return FOUND_ERRORS if any(history.errors) else OK


def _run_dumps(document: Document, history: History, arguments: argparse.Namespace) -> int:
    (name, *texts), runs = arguments.call, []
    with Progress("running", len(history.steps), "dumps") as progress:
        for each in runs_by_dump(document.analysis, name, texts, limits_of(arguments)):
            runs.append(each)
            progress.done += 1
    change = blame_results(history.model, runs)
    verdict = Verdict.of([*change, *blame_errors(history.model, history.located_errors)])
    rows = [
        Row({**row.entry, "result": each.outcome.as_json()}, str(each.outcome))
        for row, each in zip(rows_of(document, history), runs, strict=True)
    ]
    show_rows(history, rows, verdict, arguments, "result")
    if arguments.format == "full":
        doubtful = [each for each in change if each.doubt and each not in verdict.suspects]
        _show_suspects(history, [*verdict.suspects, *doubtful])
        if verdict.culprit and verdict.culprit not in change:
            _show_first_errors(history, verdict.culprit)
        if not change:
            conclusive = counted(sum(each.outcome.is_conclusive for each in runs), "conclusive run")
            write_error(f"no change of the result found in {conclusive}")
            if history.steps[-1].title.moment == "before":
                write_error("the last dump is a `Before` dump, so the last pass is not judged")
        elif change[0].doubt is None:
            write_line(one_line(f"the result changes in {describe_blame(history, change[0])}"))
            show_changes(history, change[0].dump, arguments)
    return FOUND_ERRORS if change or verdict.culprit else OK


def _show_first_errors(history: History, culprit: Blame) -> None:
    errors = "new errors" if any(history.errors[: culprit.dump]) else "errors"
    advice = f"`--diff {culprit.dump + 1}` shows what it changed"
    write_error(one_line(f"{errors} start in {describe_blame(history, culprit)}; {advice}"))


def _show_suspects(history: History, suspects: Sequence[Blame]) -> None:
    for each in suspects:
        write_error(one_line(f"suspect: {describe_blame(history, each)}; {each.doubt}"))


def rows_of(document: Document, history: History) -> list[Row]:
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
            document.analysis.release_memory()
            progress.done += 1
    return rows


def show_rows(
    history: History,
    rows: list[Row],
    verdict: Verdict,
    arguments: argparse.Namespace,
    heading: str = "changes",
) -> None:
    if arguments.format == "json":
        steps = enumerate(history.steps, 1)
        skipped = [{"dump": n, "reason": reason} for n, step in steps for reason in step.skipped]
        write_json({"dumps": [row.entry for row in rows], **verdict.as_json(), "skipped": skipped})
        return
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


def show_changes(history: History, dump: int, arguments: argparse.Namespace) -> None:
    comparisons = history.comparisons(dump)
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
