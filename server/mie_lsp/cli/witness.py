"""The `run` command that shows one side of a difference."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from mie_lsp.cli.inputs import Input
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.outcome import Outcome


class RunInput(NamedTuple):
    file: Input
    limits: Limits
    is_redirected: bool = False
    """Only as standard input does `run` read it with the dialects that `diff` lent it."""


def run_lines(
    input_: RunInput,
    symbol: str,
    arguments: Sequence[str],
    row: int | None,
    outcome: Outcome,
    has_effects: bool,
) -> list[str]:
    """The command, and what comes of it."""
    file, redirection = input_.file, ""
    name = "-" if file.path is None else f"./{file.name}" if file.name[0] == "-" else file.name
    if input_.is_redirected:
        name, redirection = "-", f" < {shlex.quote(name)}"
    words = ["mie-lsp", "run", name, symbol, *arguments]
    if row is not None:
        words += ["--line", str(row + 1)]
    if has_effects:
        words.append("--effects")
    limits = input_.limits._replace(steps=outcome.step_limit or input_.limits.steps)
    for limit, given, usual in zip(Limits._fields, limits, Limits(), strict=True):
        if given > usual or (limit == "steps" and outcome.step_limit):
            words += [f"--max-{limit}", str(given)]
    return [f"  {shlex.join(words)}{redirection}", f"    {outcome}"]
