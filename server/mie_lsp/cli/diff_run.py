"""`mie-lsp diff --run`"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mie_lsp.base.spelling import counted
from mie_lsp.cli.filters import Source
from mie_lsp.cli.output import one_line, write_line
from mie_lsp.cli.progress import Progress
from mie_lsp.cli.witness import RunInput, run_lines
from mie_lsp.diff.compare import Comparison
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.programs import RunComparison, compare_runs
from mie_lsp.validation.search import Search


def search_all(comparison: Comparison, sources: Sequence[Source], limits: Limits) -> RunComparison:
    before, after = (each.analysis for each in sources)
    with Progress("running", unit="functions") as progress:
        return compare_runs(before, after, limits, progress.update, comparison.changes)


def show_searches(found: RunComparison, files: Sequence[RunInput]) -> None:
    lines = [line for each in found.searches for line in _lines(each, files)]
    lines += [f"{name}: could not be run: {reason}" for name, reason in found.others.items()]
    nothing = "no difference found in 0 runs: no function that both files define has changed"
    write_line("\n".join(map(one_line, lines or [nothing])))


def _lines(found: Search, files: Sequence[RunInput]) -> Iterator[str]:
    yield f"{found.name}: {found.summary()}"
    if witness := found.witness:
        sides = (witness.arguments, witness.before), (witness.later_arguments, witness.after)
        for file, version, (arguments, outcome) in zip(files, found.pair, sides, strict=True):
            symbol = version.function.symbol or "@"
            is_alone = len(version.program.functions_named(symbol)) == 1 and not version.body
            row = None if is_alone else version.row
            yield from run_lines(file, symbol, arguments, row, outcome, witness.needs_effects)
    elif found.runs and found.inconclusive:
        others = counted(found.inconclusive, "more input")
        yield f"  {others} proved nothing, such as: {found.hindrance}"
