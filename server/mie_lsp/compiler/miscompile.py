"""The reducer's test for a miscompile: what the compiler prints must behave differently."""

from __future__ import annotations

from dataclasses import dataclass, field

from mie_lsp.base.processes import CommandResult
from mie_lsp.compiler.running import CompilerFailure, output_of
from mie_lsp.incremental.analysis import Analysis, analyse
from mie_lsp.logs.printing import program_text
from mie_lsp.reduce.command import Command
from mie_lsp.validation.programs import RunComparison, compare_runs


@dataclass(kw_only=True)
class Miscompile(Command):
    """Only a certain difference counts, or the search would drift to a guess or to a crash."""

    _differences: dict[int, str] = field(default_factory=dict)
    """By the hash of each candidate that has one."""

    @property
    def reads_output(self) -> bool:
        return True

    def difference(self, text: str) -> str:
        """Of a candidate that was interesting, in words for the user."""
        return self._differences[hash(text)]

    def failure(self, text: str, result: CommandResult) -> str | None:
        if result.cutoff == "time":
            return super().failure(text, result)
        try:
            output = output_of(self.words, result, self.project).text
        except CompilerFailure as error:
            return str(error)
        after = self._program(output)
        if after.refusal:
            return f"the output is too big: {after.refusal}"
        runs = compare_runs(self._program(text), after)
        if not (runs.difference and (witness := runs.difference.witness)):
            return _no_difference(runs, after)
        call = f"{runs.difference.name}({', '.join(witness.arguments)})"
        self._differences[hash(text)] = f"{call} before: {witness.before}; after: {witness.after}"
        return None

    def _program(self, text: str) -> Analysis:
        """Of a log, the one after its last dump."""
        project = self.project
        analysis = analyse(text, project.registry, project.context, project.banners)
        if analysis.log:
            model = analysis.log.model()
            return self._program(program_text(model, len(model.steps) - 1))
        return analysis


def _no_difference(runs: RunComparison, output: Analysis) -> str:
    if error := next(output.findings("syntax"), None):
        return f"the output is not Mie, at its line {error.statement.row + 1}"
    lines = [f"  {each.name}: {each.summary()}" for each in runs.searches]
    if not lines:
        return "the output changes no function of the input"
    return "\n".join(["the output is not shown to behave differently", *lines])
