"""A document's resolved IR and problems, kept up to date at the cost of what changed.

A *unit* is the inside of an outermost function-like op; a file's *outline* is all the rest. An edit
inside a unit analyses that unit again. An edit of the outline analyses the outline again, and only
those units that it means something new to. Where the units are cut never changes an answer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mie_lsp import limits
from mie_lsp.analysis.form_cache import forms_of
from mie_lsp.analysis.resolver import Scope, resolve_file, resolve_regions
from mie_lsp.analysis.scopes import look_up
from mie_lsp.analysis.symbols import build_tables, may_define_symbol
from mie_lsp.analysis.type_rules import typing_of
from mie_lsp.checks import dialects, registers, symbols
from mie_lsp.checks.problem import Problem
from mie_lsp.checks.run import check_scope, guarded
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.definitions import GRAPH_SCOPE, SYMBOL_TABLE
from mie_lsp.ir.forms import Form
from mie_lsp.ir.nodes import Module, Op, Region, Register
from mie_lsp.ir.walk import ancestors, regions_around
from mie_lsp.text import Text, Unchanged
from mie_lsp.workspace.splice import Change, Splicer

TALLEST_UNKNOWN_UNIT = 2000
"""An unknown op of more rows than this is more likely a module than a function."""

Findings = dict[str, list[Problem]]
"""By code, each list in the order of the text."""


@dataclass(slots=True)
class _Part:
    """What is kept of the analysis of a unit or an outline."""

    findings: Findings = field(default_factory=dict)
    symbol_findings: Findings = field(default_factory=dict)
    unknown_dialects: dict[str, Problem] = field(default_factory=dict)
    definers: list[tuple[Op, Form]] = field(default_factory=list)
    symbol_ops: list[Op] = field(default_factory=list)
    """Those that define or name a symbol."""

    # Units only
    context: object = None
    imports: dict[str, object] = field(default_factory=dict)
    outer_uses: list[tuple[Register, Op]] = field(default_factory=list)
    looks_outside: bool = False
    """Whether a problem may link to, or suggest, something outside the unit."""

    def take(self, scope: Scope, problems: list[Problem]) -> None:
        self.findings = _by_code(problems)
        self.unknown_dialects = dialects.first_mentions(scope)
        self.symbol_ops = [op for op in scope.notable_ops if op.form.symbol or op.form.references]
        self.definers = [(op, op.form) for op in self.symbol_ops if may_define_symbol(op)]

    def check_symbols(self) -> None:
        self.symbol_findings = _by_code(guarded(symbols.check, self.symbol_ops))


@dataclass
class _File:
    """One part of the document between `; -----` lines."""

    region: Region
    units: dict[Op, _Part]
    outline: _Part = field(default_factory=_Part)
    scope: Scope = field(default_factory=Scope)
    unused: Findings = field(default_factory=dict)
    stale_units: dict[Op, None] = field(default_factory=dict)
    is_outline_stale: bool = True
    are_symbols_stale: bool = True


class Analysis:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self._start_over()

    def _start_over(self) -> None:
        self.module = Module()
        self.refusal: str | None = None
        """Why the text is not analysed, if it is past a limit."""
        self._splicer = Splicer(self.module, forms_of(self.registry), _is_unit)
        self._files = {region: _File(region, {}) for region in self.module.files}
        self._stale_files = dict(self._files)

    def follow(self, text: Text, unchanged: Unchanged) -> Iterator[None]:
        """Bring the ops in step with the text. It pauses now and then, and must run to its end."""
        if self.refusal:
            unchanged = Unchanged(0, 0)
        self.refusal = None
        if refusal := _refusal(text):
            self._start_over()
            self.refusal = refusal
        elif change := (yield from self._splicer.update(text, unchanged)):
            self._mark_stale(change)
        for file in self._stale_files.values():
            if file.is_outline_stale:
                _analyse_outline(file)
                yield

    def settle(self) -> Iterator[None]:
        """Analyse what is stale. At any pause it may be dropped, to be called anew after edits."""
        for file in list(self._stale_files.values()):
            for op in list(file.stale_units):
                _analyse_unit(file, op)
                del file.stale_units[op]
                yield
            if file.are_symbols_stale:
                _link_symbols(file)
            file.unused = _by_code(guarded(registers.check_unused, file.scope))
            del self._stale_files[file.region]

    def findings(self) -> Iterator[list[Findings]]:
        """Groups of findings. Within a group, one's problems all come before the next one's."""
        for file in self._files.values():
            outline, units = file.outline, file.units.values()
            yield [outline.findings]
            yield [outline.symbol_findings]
            yield [file.unused]
            yield [unit.findings for unit in units if unit.findings]
            yield [unit.symbol_findings for unit in units if unit.symbol_findings]
            mentions = dict(outline.unknown_dialects)
            later: dict[str, Problem] = {}
            for unit in reversed(units):
                if unit.unknown_dialects:
                    later.update(unit.unknown_dialects)
            first = dialects.earliest([*mentions.items(), *later.items()])
            yield [_by_code(first.values())]

    def symbol_ops(self) -> Iterator[Op]:
        """Every op that defines or names a symbol, in no particular order."""
        for file in self._files.values():
            for part in (file.outline, *file.units.values()):
                yield from part.symbol_ops

    def _mark_stale(self, change: Change) -> None:
        if change.region is None:
            units = {op: unit for file in self._files.values() for op, unit in file.units.items()}
            stale = {op: None for file in self._files.values() for op in file.stale_units}
            self._files = {r: _File(r, units, stale_units=stale) for r in self.module.files}
            self._stale_files = dict(self._files)
        elif change.removed or change.added:
            *inner, outermost = regions_around(change.region)
            file = self._stale_files[outermost] = self._files[outermost]
            unit = next((r.op for r in inner if r.op in file.units), None)
            if unit:
                file.stale_units[unit] = None
            else:
                file.is_outline_stale = True


def analyse(source: str, registry: Registry) -> Analysis:
    """Analyse a text in one go."""
    analysis = Analysis(registry)
    for _ in analysis.follow(Text(source), Unchanged(0, 0)):
        pass
    for _ in analysis.settle():
        pass
    return analysis


def _refusal(text: Text) -> str | None:
    if text.length > limits.FILE_CHARACTERS:
        return f"a file holds at most {limits.FILE_CHARACTERS:,} characters"
    if len(text.lines) > limits.FILE_LINES:
        return f"a file holds at most {limits.FILE_LINES:,} lines"
    return None


def _is_unit(op: Op) -> bool:
    definition = op.written.meant
    if definition is None:
        return op.height <= TALLEST_UNKNOWN_UNIT
    # A cycle in a graph may lead through the regions of its ops, so a graph is never cut.
    return SYMBOL_TABLE not in definition.traits or GRAPH_SCOPE in definition.traits


def _analyse_outline(file: _File) -> None:
    scope = file.scope = resolve_file(file.region, skips=_is_unit)
    file.outline.take(scope, check_scope(scope))
    old_units, old_stale = file.units, file.stale_units
    file.units, file.stale_units = {}, {}
    surroundings: dict[Region, object] = {}
    for op in scope.skipped:
        if (around := surroundings.get(op.region)) is None:
            around = surroundings[op.region] = [each.form for each in ancestors(op)]
        context = (around, op.form, typing_of(op) if op.operands else None, _guessed_parameters(op))
        unit = old_units.get(op)
        if unit and op not in old_stale and _still_holds(unit, op, context):
            for register, user in unit.outer_uses:
                register.users.append(user)
        else:
            unit = _Part(context=context)
            file.stale_units[op] = None
        file.units[op] = unit
    file.is_outline_stale, file.are_symbols_stale = False, True


def _guessed_parameters(op: Op) -> object:
    return None if op.form.definition else op.regions[0].parameters


def _still_holds(unit: _Part, op: Op, context: object) -> bool:
    if unit.looks_outside or unit.context != context:
        return False
    return all(_meaning(op, name) == meaning for name, meaning in unit.imports.items())


def _meaning(op: Op, name: str) -> object:
    """All that a name from outside can tell the inside of an op."""
    register, fault, _, region = look_up(op, name, is_strict=True)
    return (register, fault, register and register.type, region and name in region.duplicates)


def _analyse_unit(file: _File, op: Op) -> None:
    unit = file.units[op]
    if unit.outer_uses:
        users = {user for _, user in unit.outer_uses}
        for register in {register for register, _ in unit.outer_uses}:
            register.users = [user for user in register.users if user not in users]
    scope = resolve_regions(op)
    problems = check_scope(scope) + guarded(registers.check_unused, scope)
    old_definers = unit.definers
    unit.take(scope, problems)
    unit.imports = {name: _meaning(op, name) for name in scope.outer_names}
    unit.outer_uses = scope.outer_uses
    unit.looks_outside = any(problem.related or problem.suggest for problem in problems)
    file.are_symbols_stale |= unit.definers != old_definers
    if not file.are_symbols_stale:
        unit.check_symbols()


def _link_symbols(file: _File) -> None:
    parts = [file.outline, *file.units.values()]
    build_tables(file.region, (op for part in parts for op, _ in part.definers))
    for part in parts:
        if part.symbol_ops or part.symbol_findings:
            part.check_symbols()
    file.are_symbols_stale = False


def _by_code(problems: Iterable[Problem]) -> Findings:
    findings: Findings = {}
    for problem in sorted(problems, key=Problem.order):
        findings.setdefault(problem.code, []).append(problem)
    return findings
