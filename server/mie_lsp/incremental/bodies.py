"""The analysis of one file, cut into parts that are cached on their own.

A *unit* is the inside of an outermost function-like op; the *outline* is all the rest. An edit
inside a unit analyses that unit again. An edit of the outline analyses the outline again, and only
those units that it means something new to. Where the units are cut never changes an answer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mie_lsp.analysis.resolver import Scope, resolve_file, resolve_regions
from mie_lsp.analysis.scopes import look_up
from mie_lsp.analysis.symbols import build_tables, may_define_symbol
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.checks import dialects, registers, symbols
from mie_lsp.checks.finding import Problem
from mie_lsp.checks.run import check_scope, guarded
from mie_lsp.ir.definitions import GRAPH_SCOPE, SYMBOL_TABLE
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.walk import ancestors

TALLEST_UNKNOWN_UNIT = 2000
"""An unknown op of more rows than this is more likely a module than a function."""

Findings = dict[str, list[Problem]]
"""By code, each list in the order of the text."""


def is_unit(op: Op) -> bool:
    definition = op.written.meant
    if definition is None:
        return op.height <= TALLEST_UNKNOWN_UNIT
    # A cycle in a graph may lead through the regions of its ops, so a graph is never cut.
    return SYMBOL_TABLE not in definition.traits or GRAPH_SCOPE in definition.traits


@dataclass(slots=True)
class Part:
    """What is kept of the analysis of a unit or an outline."""

    regions: list[Region] = field(default_factory=list)
    findings: Findings = field(default_factory=dict)
    unused: Findings = field(default_factory=dict)
    symbol_findings: Findings = field(default_factory=dict)
    unknown_dialects: dict[str, Problem] = field(default_factory=dict)
    symbol_ops: list[Op] = field(default_factory=list)
    """Those that define or name a symbol."""
    has_early_terminator: bool = False

    # Units only
    context: object = None
    exports: list[object] = field(default_factory=list)
    """All that the file's symbol tables were told of the unit."""
    imports: dict[str, object] = field(default_factory=dict)
    outer_uses: list[tuple[Register, Op]] = field(default_factory=list)
    looks_outside: bool = False
    """Whether a problem may link to, or suggest, something outside the unit."""

    def take(self, scope: Scope) -> None:
        problems = check_scope(scope)
        self.regions = scope.regions
        self.findings = by_code(problems)
        self.looks_outside = any(map(may_look_outside, problems))
        self.unknown_dialects = dialects.first_mentions(scope)
        self.symbol_ops, self.symbol_findings = symbol_ops_in(scope), {}
        self.has_early_terminator = any(fault.terminator for fault in scope.flow_faults)

    def check_unused(self) -> None:
        self.unused = by_code(guarded(registers.check_unused, Scope(self.regions)))

    def check_symbols(self) -> None:
        self.symbol_findings = by_code(guarded(symbols.check, self.symbol_ops))

    def note_imports(self, op: Op, names: Iterable[str]) -> None:
        self.imports.update((name, _meaning(op, name)) for name in names)


@dataclass
class FileAnalysis:
    """Of a document, or of one part of it between `; -----` lines."""

    region: Region
    units: dict[Op, Part] = field(default_factory=dict)
    """In the order of the text."""
    stale_units: dict[Op, None] = field(default_factory=dict)
    outline: Part = field(default_factory=Part)
    is_outline_stale: bool = True
    are_symbols_stale: bool = True

    def analyse_outline(self) -> None:
        scope = resolve_file(self.region, skips=is_unit)
        self.outline.take(scope)
        old_units, old_stale = self.units, self.stale_units
        self.units, self.stale_units = {}, {}
        for op, context in contexts_of(scope.skipped):
            unit = old_units.get(op)
            if unit and op not in old_stale and _still_holds(unit, op, context):
                for register, user in unit.outer_uses:
                    register.users.append(user)
            else:
                unit = Part(context=context)
                self.stale_units[op] = None
            self.units[op] = unit
        self.is_outline_stale, self.are_symbols_stale = False, True

    def settle(self) -> Iterator[None]:
        """Analyse what is stale, pausing after each unit."""
        for op in list(self.stale_units):
            self._analyse_unit(op)
            del self.stale_units[op]
            yield
        if self.are_symbols_stale:
            parts = [part for part in (self.outline, *self.units.values()) if part.symbol_ops]
            ops = (op for part in parts for op in part.symbol_ops)
            build_tables(self.region, filter(may_define_symbol, ops))
            for part in parts:
                part.check_symbols()
            self.are_symbols_stale = False
        self.outline.check_unused()

    def recheck_symbols(self, part: Part) -> None:
        """After the part's `symbol_ops` have changed."""
        ops = filter(may_define_symbol, part.symbol_ops)
        exports: list[object] = [(op, op.form, list(ancestors(op))) for op in ops]
        self.are_symbols_stale |= exports != part.exports
        part.exports, part.symbol_findings = exports, {}
        if not self.are_symbols_stale:
            part.check_symbols()

    def findings(self) -> Iterator[list[Findings]]:
        """Groups of findings. Within a group, one's problems all come before the next one's."""
        outline = self.outline
        yield from ([outline.findings], [outline.unused], [outline.symbol_findings])
        units = [
            unit
            for unit in self.units.values()
            if unit.findings or unit.unused or unit.symbol_findings or unit.unknown_dialects
        ]
        yield [each for unit in units for each in (unit.findings, unit.unused) if each]
        yield [unit.symbol_findings for unit in units if unit.symbol_findings]
        mentions: dict[str, Problem] = {}
        for unit in reversed(units):
            mentions.update(unit.unknown_dialects)
        first = dialects.earliest([*outline.unknown_dialects.items(), *mentions.items()])
        yield [by_code(first.values())]

    def _analyse_unit(self, op: Op) -> None:
        unit = self.units[op]
        forget_uses(unit.outer_uses)
        scope = resolve_regions(op)
        unit.take(scope)
        unit.check_unused()
        unit.imports, unit.outer_uses = {}, scope.outer_uses
        if scope.outer_names:
            unit.note_imports(op, scope.outer_names)
        if unit.symbol_ops or unit.exports:
            self.recheck_symbols(unit)


def contexts_of(ops: Iterable[Op]) -> Iterator[tuple[Op, object]]:
    """For each op, all that its own header and the ops around it tell its inside."""
    surroundings: dict[Region, object] = {}
    for op in ops:
        if (around := surroundings.get(op.region)) is None:
            forms = (each.form for each in ancestors(op))
            around = surroundings[op.region] = [(form.definition, form.signature) for form in forms]
        guessed_parameters = None if op.form.definition else op.regions[0].parameters
        yield op, (around, op.form, typing_of(op) if op.operands else None, guessed_parameters)


def forget_uses(uses: list[tuple[Register, Op]]) -> None:
    if uses:
        users = {user for _, user in uses}
        for register in {register for register, _ in uses}:
            register.users = [user for user in register.users if user not in users]


def symbol_ops_in(scope: Scope) -> list[Op]:
    return [op for op in scope.notable_ops if op.form.symbol or op.form.references]


def may_look_outside(problem: Problem) -> bool:
    return problem.related is not None or problem.suggest is not None


def by_code(problems: Iterable[Problem]) -> Findings:
    findings: Findings = {}
    for problem in sorted(problems, key=Problem.order):
        findings.setdefault(problem.code, []).append(problem)
    return findings


def _still_holds(unit: Part, op: Op, context: object) -> bool:
    if unit.looks_outside or unit.context != context:
        return False
    return all(_meaning(op, name) == meaning for name, meaning in unit.imports.items())


def _meaning(op: Op, name: str) -> object:
    """All that a name from outside can tell the inside of an op."""
    register, fault, _, region = look_up(op, name, is_strict=True)
    return (register, fault, register and register.type, region and name in region.duplicates)
