"""What running the functions of a log has shown. It holds nothing of the IR."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from mie_lsp.incremental.log.versions import SymbolPath
from mie_lsp.logs.verdict import Blame, Verdict
from mie_lsp.validation.outcome import Outcome


class RunSite(NamedTuple):
    """All that `run` takes to show one side of a witness."""

    dump: int
    row: int
    selector: str
    """The function's symbol, or `@` for the one on the row."""
    arguments: Sequence[str]
    outcome: Outcome
    needs_effects: bool

    def as_json(self) -> dict[str, Any]:
        return {
            "dump": self.dump + 1,
            "line": self.row + 1,
            "function": self.selector,
            "arguments": self.arguments,
            "effects": self.needs_effects,
        }


class LogWitness(NamedTuple):
    name: str
    what: str
    before: RunSite
    after: RunSite
    paths: Collection[SymbolPath]
    """Of the symbols that either run may enter."""

    def as_json(self) -> dict[str, Any]:
        return {
            "symbol": self.name,
            "arguments": self.before.arguments,
            "before": self.before.outcome.as_json(),
            "after": self.after.outcome.as_json(),
            "runs": {"before": self.before.as_json(), "after": self.after.as_json()},
        }


class NotRun(NamedTuple):
    name: str
    dumps: Sequence[int]
    reason: str

    def as_json(self) -> dict[str, Any]:
        dumps = [each + 1 for each in self.dumps]
        return {"symbol": self.name, "dumps": dumps, "reason": self.reason}


class Report(NamedTuple):
    verdict: Verdict
    change: Sequence[Blame]
    """Where behaviour certainly changes: one culprit, or the suspects of a stretch. Or nothing."""
    witness: LogWitness | None
    """Of that change."""
    suspect_witness: LogWitness | None
    """Of the first suspect that has one."""
    not_run: Sequence[NotRun]
    compared: int
    """How many changes of a function were run."""
    runs: int
    outcomes: Sequence[Outcome]
    """For each dump, if one function was asked for, and there is an input to show."""

    @property
    def has_failed(self) -> bool:
        return bool(self.change or self.verdict.culprit)

    def as_json(self) -> dict[str, Any]:
        culprit = self.verdict.culprit
        is_of_culprit = culprit is None or any(each.dump == culprit.dump for each in self.change)
        return {
            **self.verdict.as_json(),
            "witness": self.witness.as_json() if self.witness and is_of_culprit else None,
            "not_run": [each.as_json() for each in self.not_run],
        }
