"""What is kept of the analysis of one body, or of an item tree."""

from __future__ import annotations

from collections.abc import Iterable

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.analysis.scopes import look_up
from mie_lsp.base.pausing import paced, paced_sorted
from mie_lsp.checks import dialects, registers, symbols
from mie_lsp.checks.finding import Finding
from mie_lsp.checks.run import check_resolution, guarded
from mie_lsp.checks.symbol_suggestions import SymbolSuggestions
from mie_lsp.ir.nodes import Op, Region, Register, Statement

FindingsByCode = dict[str, list[Finding]]
"""By code, each list in the order of the text."""


class BodyAnalysis:
    def __init__(self, context: object = None) -> None:
        self.regions: list[Region] = []
        self.by_code: FindingsByCode = {}
        self.unused: FindingsByCode = {}
        self.symbol_findings: FindingsByCode = {}
        self.unknown_dialects: dict[str, Finding] = {}
        self.symbol_ops: list[Op] = []
        """Those that define or name a symbol."""
        self.has_early_terminator = False
        self.has_guesses = False
        self.unregistered: FindingsByCode | None = None
        """None until they are asked for: most projects never do, and most ops would have one."""

        # Bodies only
        self.context = context
        self.exports: list[object] = []
        """All that the chunk's symbol tables were told of the body."""
        self.imports: dict[str, object] = {}
        self.outer_uses: list[tuple[Register, Op]] = []
        self.looks_outside = False
        """Whether a finding may link to, or suggest, something outside the body."""

    def take(self, resolution: Resolution) -> None:
        findings = check_resolution(resolution)
        self.regions, self.unregistered = resolution.regions, None
        self.by_code = group_by_code(findings)
        self.looks_outside = any(map(may_look_outside, findings))
        self.unknown_dialects = dialects.first_mentions(resolution)
        self.symbol_ops = symbol_ops_in(resolution)
        self.has_guesses = resolution.has_guesses
        self.has_early_terminator = any(error.terminator for error in resolution.terminator_errors)

    def check_unused(self) -> None:
        unused = guarded(registers.check_unused, self.regions)
        self.unused = {registers.UNUSED: unused} if unused else {}

    def unregistered_ops(self) -> FindingsByCode:
        if self.unregistered is None:
            self.unregistered = group_by_code(guarded(dialects.check_registered, self.regions))
        return self.unregistered

    def check_symbols(self, suggestions: SymbolSuggestions) -> None:
        earlier: dict[Statement, list[Finding]] = {}
        for findings in self.symbol_findings.values():
            for finding in findings:
                earlier.setdefault(finding.statement, []).append(finding)
        found = guarded(symbols.check, paced(self.symbol_ops), earlier, suggestions)
        self.symbol_findings = group_by_code(found)

    def note_imports(self, op: Op, names: Iterable[str]) -> None:
        self.imports.update((name, _meaning(op, name)) for name in names)

    def still_holds(self, op: Op, context: object) -> bool:
        if self.looks_outside or self.context != context:
            return False
        return all(_meaning(op, name) == meaning for name, meaning in self.imports.items())


def symbol_ops_in(resolution: Resolution) -> list[Op]:
    return [op for op in resolution.nontrivial_ops if op.names_symbol]


def may_look_outside(finding: Finding) -> bool:
    return finding.related is not None or finding.suggest is not None


def group_by_code(findings: Iterable[Finding]) -> FindingsByCode:
    by_code: FindingsByCode = {}
    for finding in paced_sorted(list(findings), Finding.order):
        by_code.setdefault(finding.code, []).append(finding)
    return by_code


def _meaning(op: Op, name: str) -> object:
    """All that a name from outside can tell the inside of an op."""
    binding = look_up(op, name, is_strict=True)
    register, region = binding.register, binding.region
    return (
        register,
        binding.error,
        register and register.type,
        region and name in region.duplicates,
    )
