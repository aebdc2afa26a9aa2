"""The named passes, and running a pipeline of them on a document."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.text import Edit, apply_edits
from mie_lsp.passes import analyses, cse, dce, fold, simplify_cfg
from mie_lsp.passes.scope import Scope, select
from mie_lsp.workspace.document import Document


class Transform(NamedTuple):
    name: str
    summary: str
    run: Callable[[Scope], list[Edit]]


class AnalysisPass(NamedTuple):
    name: str
    summary: str
    run: Callable[[Scope], list[str]]
    """Gives the lines of its report, or raises `Interrupted`."""


Pass = Transform | AnalysisPass

TRANSFORMS = (
    Transform("fold", "replace an op whose value is known by a constant", fold.run),
    Transform(
        "simplify-cfg",
        "fold branches on constants, drop unreachable blocks, and join straight-line blocks",
        simplify_cfg.run,
    ),
    Transform("cse", "replace a pure op by an equal one that dominates it", cse.run),
    Transform("dce", "remove pure ops, and block parameters, that nothing needs", dce.run),
)
"""In the order in which each makes work for the next."""
ANALYSES = (
    AnalysisPass("verify", "interrupt the run if there is an error", analyses.verify),
    AnalysisPass("op-stats", "count the ops by name", analyses.op_stats),
)
PASSES: dict[str, Pass] = {each.name: each for each in (*TRANSFORMS, *ANALYSES)}


class PipelineStep(NamedTuple):
    """A pass in a pipeline."""

    pass_: Pass
    filters: tuple[str, ...] = ()
    """The full names of the ops, traits or interfaces that it is nested on, from the outside in."""


class PassOutcome(NamedTuple):
    step: PipelineStep
    has_changed: bool = False
    report: Sequence[str] = ()


def run_pipeline(
    document: Document, steps: Sequence[PipelineStep], to_fixed_point: bool = False
) -> Iterator[PassOutcome]:
    """Changes the document, and pauses after each pass. Raises `Interrupted`.

    Every transform leaves less to do, so a fixed point is reached.
    """
    unchanged_for = 0
    while True:
        for step in steps:
            outcome = _run(document, step)
            yield outcome
            unchanged_for = 0 if outcome.has_changed else unchanged_for + 1
        if not to_fixed_point or unchanged_for >= len(steps):
            return


def _run(document: Document, step: PipelineStep) -> PassOutcome:
    scope = select(document, step.filters)
    if isinstance(step.pass_, AnalysisPass):
        return PassOutcome(step, report=step.pass_.run(scope))
    if edits := step.pass_.run(scope):
        document.replace(apply_edits(str(document.text), edits))
    return PassOutcome(step, has_changed=bool(edits))
