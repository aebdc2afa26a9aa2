"""`mie-lsp passes`"""

from __future__ import annotations

import argparse
from typing import Any, NamedTuple

from mie_lsp.base.spelling import counted
from mie_lsp.cli.colour import configure_colour, wants_colour
from mie_lsp.cli.filters import read_analysed
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, input_of
from mie_lsp.cli.output import (
    complain,
    one_line,
    write_error,
    write_json,
    write_line,
)
from mie_lsp.cli.progress import Progress
from mie_lsp.cli.run import configure_running, limits_of
from mie_lsp.diff.render import as_json, render
from mie_lsp.logs.history import History
from mie_lsp.logs.runs import first_change, outcomes_by_dump
from mie_lsp.logs.wording import describe_dump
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
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--diff", metavar="N", type=int, help="show the changes that dump N made")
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
    if arguments.diff is None:
        return _list_dumps(document, history, arguments)
    if not 1 <= arguments.diff <= len(history.steps):
        dumps = counted(len(history.steps), "dump")
        complain(file.name, f"there is no dump {arguments.diff}: the log has {dumps}, from 1")
        return CANNOT_RUN
    show_changes(history, arguments.diff - 1, arguments)
    return OK


def _list_dumps(document: Document, history: History, arguments: argparse.Namespace) -> int:
    culprit = history.first_broken()
    show_rows(rows_of(document, history), culprit, arguments)
    if arguments.format == "full" and culprit is not None:
        advice = f"`--diff {culprit + 1}` shows what it changed"
        write_error(one_line(f"errors start in {history.title(culprit)}; {advice}"))
    return FOUND_ERRORS if any(history.errors) else OK


def _run_dumps(document: Document, history: History, arguments: argparse.Namespace) -> int:
    (name, *texts), outcomes = arguments.call, []
    with Progress("running", len(history.steps), "dumps") as progress:
        for outcome in outcomes_by_dump(document.analysis, name, texts, limits_of(arguments)):
            outcomes.append(outcome)
            progress.done += 1
    change = first_change(outcomes)
    rows = [
        Row({**row.entry, "result": outcome.as_json()}, str(outcome))
        for row, outcome in zip(rows_of(document, history), outcomes, strict=True)
    ]
    show_rows(rows, change.dump if change else history.first_broken(), arguments, "result")
    if arguments.format == "full" and change:
        doubt = ", or in an inconclusive one before it" if change.witness < change.dump - 1 else ""
        write_line(one_line(f"the result changes in {history.title(change.dump)}{doubt}"))
        show_changes(history, change.dump, arguments)
    elif arguments.format == "full":
        conclusive = counted(sum(each.is_conclusive for each in outcomes), "conclusive run")
        write_error(f"no change of the result found in {conclusive}")
    return FOUND_ERRORS if change else OK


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
    rows: list[Row], culprit: int | None, arguments: argparse.Namespace, heading: str = "changes"
) -> None:
    if arguments.format == "json":
        number = None if culprit is None else culprit + 1
        write_json({"dumps": [row.entry for row in rows], "culprit": number})
        return
    titles = [one_line(row.entry["title"]) for row in rows]
    width = min(_WIDEST_TITLE, max(len("title"), *map(cells, titles)))
    digits = max(len("line"), len(str(rows[-1].entry["line"])))
    lines = [f"dump  {'line':>{digits}}  errors  {'title':{width}}  {heading}"]
    for index, ((entry, description), title) in enumerate(zip(rows, titles, strict=True)):
        numbers = f"{index + 1:4}  {entry['line']:{digits}}  {entry['errors']:6}"
        line = f"{numbers}  {title}{' ' * (width - cells(title))}  {one_line(description)}"
        lines.append(paint(line, _RED, index == culprit and wants_colour(arguments)))
    write_line("\n".join(lines))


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
