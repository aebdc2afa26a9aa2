"""Merges the findings of neighbouring bodies, so that a report need not visit each body."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mie_lsp.base.pausing import pause
from mie_lsp.checks.finding import Finding
from mie_lsp.incremental.body_analysis import BodyAnalysis, FindingsByCode

BODIES_IN_A_BATCH = 16


class Batch(NamedTuple):
    findings: FindingsByCode
    symbol_findings: FindingsByCode
    unknown_dialects: dict[str, Finding]


class MergedFindings:
    def __init__(self, bodies: Iterable[BodyAnalysis]) -> None:
        """The bodies are in the order of the text."""
        self._bodies = list(bodies)
        self._places = {body: place for place, body in enumerate(self._bodies)}
        self._batches: dict[int, Batch] = {}
        """By the place of the first body."""

    def forget(self, body: BodyAnalysis) -> None:
        """Its findings have changed."""
        place = self._places[body]
        self._batches.pop(place - place % BODIES_IN_A_BATCH, None)

    def batches(self) -> list[Batch]:
        starts = range(0, len(self._bodies), BODIES_IN_A_BATCH)
        for start in starts:
            if start not in self._batches:
                self._batches[start] = _merge(self._bodies[start : start + BODIES_IN_A_BATCH])
                pause()
        return [self._batches[start] for start in starts]


def _merge(bodies: list[BodyAnalysis]) -> Batch:
    batch = Batch({}, {}, {})
    for body in bodies:
        _extend(batch.findings, body.by_code)
        _extend(batch.findings, body.unused)
        _extend(batch.symbol_findings, body.symbol_findings)
        for name, mention in body.unknown_dialects.items():
            batch.unknown_dialects.setdefault(name, mention)
    return batch


def _extend(merged: FindingsByCode, more: FindingsByCode) -> None:
    for code, findings in more.items():
        merged.setdefault(code, []).extend(findings)
