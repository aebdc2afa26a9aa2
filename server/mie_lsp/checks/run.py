"""Runs checks so that an internal error in one does not stop the others.

It also pauses between checks and between findings, so that a check need not.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.base.pausing import pause
from mie_lsp.checks import (
    blocks,
    flows,
    graphs,
    literals,
    operand_types,
    registers,
    rules,
    signatures,
    statements,
    terminators,
)
from mie_lsp.checks.finding import Finding

_log = logging.getLogger(__name__)

LOCAL_CHECKS = (
    statements,
    registers,
    operand_types,
    literals,
    blocks,
    terminators,
    signatures,
    flows,
    rules,
    graphs,
)
"""Each has `check(resolution)`, and looks no further than its regions and what they name."""


def check_resolution(resolution: Resolution) -> list[Finding]:
    findings: list[Finding] = []
    for module in LOCAL_CHECKS:
        findings += guarded(module.check, resolution)
    return findings


def guarded(check: Callable[..., Iterable[Finding]], *arguments: object) -> list[Finding]:
    pause()
    findings = []
    try:
        for finding in check(*arguments):
            findings.append(finding)
            pause()
    except Exception:
        _log.exception("internal error in the check %s", check.__module__)
        return []
    return findings
