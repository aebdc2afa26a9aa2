"""Looks for an input on which two versions of a function disagree."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from mie_lsp.diff.compare import Change
from mie_lsp.diff.tree import Node
from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.arguments import BadCall
from mie_lsp.semantics.functions import has_body
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.inputs import inputs_for
from mie_lsp.validation.outcome import Outcome, inconclusive, outcome_of


class ProgramVersion(NamedTuple):
    program: Program
    function: Op

    @property
    def has_namesakes(self) -> bool:
        return len(_defined(self.program, self.function.symbol)) > 1


class Trial(NamedTuple):
    arguments: tuple[str, ...]
    outcomes: list[Outcome]
    """Before and after."""


class Search(NamedTuple):
    versions: list[ProgramVersion]
    runs: int
    """Those that were conclusive in both versions."""
    doubts: list[Trial]
    """The others. Those come first in which the earlier version had a result."""
    difference: Trial | None

    def as_json(self) -> dict[str, Any]:
        difference = None
        if self.difference:
            arguments, (before, after) = self.difference
            difference = {
                "arguments": arguments,
                "before": before.as_json(),
                "after": after.as_json(),
            }
        return {
            "symbol": self.versions[0].function.symbol,
            "runs": self.runs,
            "inconclusive": len(self.doubts),
            "difference": difference,
        }


def changed_functions(
    changes: Iterable[Change], old: Program, new: Program
) -> list[list[ProgramVersion]]:
    """Both versions of each."""
    pairs = dict.fromkeys(filter(None, (_versions_around(each, old, new) for each in changes)))
    return [[ProgramVersion(old, before), ProgramVersion(new, after)] for before, after in pairs]


def _versions_around(change: Change, old: Program, new: Program) -> tuple[Op, Op] | None:
    """Of several functions of one name, as in two classes, those that the comparison matched."""
    befores, afters = _defined(old, change.symbol), _defined(new, change.symbol)
    if len(befores) == len(afters) == 1:
        return befores[0], afters[0]
    node: Node | None = (change.new or change.old)[0]
    while node and not node.symbol:
        node = node.parent
    if not (node and node.partner):
        return None
    before, after = (node.partner.op, node.op) if change.new else (node.op, node.partner.op)
    return (before, after) if before in befores and after in afters else None


def search(versions: list[ProgramVersion], limits: Limits) -> Search:
    """The runs share the limit on steps, so a function that seldom ends costs no more than that."""
    inputs = inputs_for([each.function for each in versions])
    limits = limits._replace(steps=max(1, limits.steps // len(inputs)))
    runs, doubts, difference = 0, [], None
    for arguments in inputs:
        before = _outcome(versions[0], arguments, limits)
        after = _outcome(versions[1], arguments, limits) if before.is_conclusive else before
        if not after.is_conclusive:
            doubts.append(Trial(arguments, [before, after]))
            continue
        runs += 1
        if before.differs_from(after):
            difference = Trial(arguments, [before, after])
            break
    doubts.sort(key=lambda each: not each.outcomes[0].is_conclusive)
    return Search(versions, runs, doubts, difference)


def _outcome(version: ProgramVersion, arguments: tuple[str, ...], limits: Limits) -> Outcome:
    try:
        return outcome_of(*version, arguments, limits)
    except BadCall as error:
        return inconclusive(error)


def _defined(program: Program, name: str | None) -> list[Op]:
    return [each for each in program.functions.get(name or "", ()) if has_body(each)]
