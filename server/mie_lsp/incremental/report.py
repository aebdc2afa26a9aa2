"""Turns an analysis's findings into the diagnostics that a user sees."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from mie_lsp.base import limits
from mie_lsp.base.diagnostics import CODES, COMPILER, UNREGISTERED, Diagnostic, Severity
from mie_lsp.base.pausing import paced
from mie_lsp.base.spelling import counted
from mie_lsp.base.text import Span, Text
from mie_lsp.checks.finding import Reportable, Run
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.incremental.compiler_diagnostics import CompilerDiagnostics, CompilerMessage
from mie_lsp.incremental.expectations import NEAR_MISS, UNMET, Audit, Expectations

Severities = Mapping[str, Severity | None]
"""For each code; None turns it off."""

DEFAULT_SEVERITIES: Severities = {name: code.severity for name, code in CODES.items()}


def diagnose(
    analysis: Analysis,
    severities: Severities = DEFAULT_SEVERITIES,
    at_most: int | None = limits.DIAGNOSTICS,
    expectations: Expectations | None = None,
    compiler: CompilerDiagnostics | None = None,
) -> list[Diagnostic]:
    """In the order of the text. Past `at_most` the gravest stay, and one more counts the rest.

    What a `; expect:` comment marks is left out. Giving the `expectations` saves a search for them.
    A mark for the `compiler` is unmet only if that has run.
    """
    if analysis.refusal:
        message = f"{analysis.refusal}, so this one is not analysed"
        severity = severities["limit"]
        return [Diagnostic("limit", severity, Span.on_row(0, 0, 0), message)] if severity else []

    expectations = expectations or Expectations(analysis.module.text)
    audit = expectations.audit()
    candidates: dict[Severity, list[Reportable]] = {severity: [] for severity in Severity}
    totals: Counter[Severity] = Counter()
    groups = chain(analysis.finding_groups(), [[{NEAR_MISS: expectations.near_misses}]])
    if severities[UNREGISTERED] or audit.expects(UNREGISTERED):
        groups = chain(groups, analysis.unregistered_groups())
    for group in groups:
        runs: dict[str, list[Run]] = {}
        for by_code in group:
            for code, findings in by_code.items():
                runs.setdefault(code, []).append(findings)
        for code, run in runs.items():
            if audit.expects(code):
                run = [audit.unexpected(code, list(chain.from_iterable(run)))]
            if severity := severities[code]:
                totals[severity] += sum(map(len, run))
                candidates[severity] += islice(chain.from_iterable(run), at_most)
    text = analysis.module.text
    if compiler:
        for severity, said in _of_the_compiler(compiler, audit, severities[COMPILER], text):
            totals[severity] += 1
            candidates[severity].append(said)
    if severity := severities[UNMET]:
        unmet = [
            mark
            for mark in audit.unmet()
            if mark.code != COMPILER or (compiler and compiler.has_judged(mark, text))
        ]
        totals[severity] += len(unmet)
        candidates[severity] += unmet[:at_most]

    shown: list[Diagnostic] = []
    for severity, chosen in candidates.items():
        room = len(chosen) if at_most is None else at_most - len(shown)
        if room < len(chosen):
            chosen = sorted(chosen, key=lambda each: each.order())[:room] if room else []
        shown += [each.to_diagnostic(severity, text) for each in paced(chosen)]
        totals[severity] -= len(chosen)
    shown.sort(key=lambda diagnostic: (diagnostic.span, diagnostic.code, diagnostic.message))
    if rest := +totals:
        counts = ", ".join(counted(rest[each], str(each)) for each in sorted(rest))
        message = f"{rest.total()} more diagnostics are not shown ({counts})"
        shown.append(Diagnostic("limit", min(rest), shown[-1].span, message))
    return shown


def _of_the_compiler(
    compiler: CompilerDiagnostics, audit: Audit, gravest: Severity | None, text: Text
) -> Iterator[tuple[Severity, CompilerMessage]]:
    messages = compiler.messages
    if audit.expects(COMPILER):
        messages = audit.unexpected(COMPILER, messages)
    if compiler.failure:
        failure = CompilerMessage(0, 0, len(text.line(0)), Severity.ERROR, compiler.failure)
        messages = [failure, *messages]
    if gravest:
        yield from ((max(each.severity, gravest), each) for each in messages)
