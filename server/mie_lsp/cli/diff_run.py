"""`mie-lsp diff --run`"""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.spelling import counted
from mie_lsp.cli.filters import Source
from mie_lsp.cli.inputs import Input
from mie_lsp.cli.output import one_line, write_line
from mie_lsp.cli.progress import Progress
from mie_lsp.diff.compare import Comparison
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.versions import ProgramVersion, Search, Trial, changed_functions, search

LIMITS = Limits(steps=20_000_000)


class RunInput(NamedTuple):
    file: Input
    is_redirected: bool
    """Only as standard input does `run` read it with the dialects that `diff` lent it."""


def search_all(comparison: Comparison, sources: Sequence[Source], limits: Limits) -> list[Search]:
    changed = changed_functions(comparison.changes, *(Program(each.analysis) for each in sources))
    searches = []
    with Progress("running", len(changed), "functions") as progress:
        for versions in changed:
            searches.append(search(versions, limits))
            progress.done += 1
    return searches


def show_searches(searches: Sequence[Search], files: Sequence[RunInput]) -> None:
    lines = [line for each in searches for line in _lines(each, files)]
    nothing = "no difference found in 0 runs: no function that both files define has changed"
    write_line("\n".join(map(one_line, lines or [nothing])))


def _lines(found: Search, files: Sequence[RunInput]) -> Iterator[str]:
    symbol = found.versions[0].function.symbol
    if found.difference:
        yield f"{symbol}: the results differ"
        yield from _commands(found, found.difference, files)
        return
    yield f"{symbol}: no difference found in {counted(found.runs, 'run')}"
    if found.doubts:
        doubt, lead = found.doubts[0], f"  {counted(len(found.doubts), 'inconclusive run')}"
        if doubt.outcomes[0].is_conclusive:
            yield f"{lead}, such as this one, which the first version finishes:"
            yield from _commands(found, doubt, files)
        else:
            yield f"{lead}, such as: {doubt.outcomes[0].message}"


def _commands(found: Search, trial: Trial, files: Sequence[RunInput]) -> Iterator[str]:
    for file, version, outcome in zip(files, found.versions, trial.outcomes, strict=True):
        yield f"  {_command(file, version, trial.arguments)}"
        yield f"    {outcome}"


def _command(input_: RunInput, version: ProgramVersion, arguments: Sequence[str]) -> str:
    file, redirection = input_.file, ""
    name = "-" if file.path is None else f"./{file.name}" if file.name[0] == "-" else file.name
    if input_.is_redirected:
        name, redirection = "-", f" < {shlex.quote(name)}"
    line = ["--line", str(version.function.row + 1)] if version.has_namesakes else []
    words = ["mie-lsp", "run", name, version.function.symbol or "", *arguments, *line]
    return shlex.join(words) + redirection
