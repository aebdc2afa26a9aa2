"""The analysis of one chunk, cut into parts that are cached on their own.

A *body* is the inside of an outermost function-like op; the *item tree* is all the rest. An edit
inside a body analyses that body again. An edit of the item tree analyses that again, and only the
bodies that it means something new to. Where the bodies are cut never changes an answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from mie_lsp.analysis.resolver import Resolution, resolve_chunk, resolve_regions
from mie_lsp.analysis.scopes import look_up
from mie_lsp.analysis.symbols import build_tables, may_define_symbol
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.pausing import paced, paced_sorted, pause
from mie_lsp.checks import dialects, registers, symbols
from mie_lsp.checks.finding import Finding
from mie_lsp.checks.run import check_resolution, guarded
from mie_lsp.checks.symbol_suggestions import SymbolSuggestions
from mie_lsp.ir.definitions import GRAPH_SCOPE, SYMBOL_TABLE
from mie_lsp.ir.nodes import Op, Region, Register, Statement
from mie_lsp.ir.walk import ancestors

TALLEST_UNKNOWN_BODY = 2000
"""An unknown op of more rows than this is more likely a module than a function."""

FindingsByCode = dict[str, list[Finding]]
"""By code, each list in the order of the text."""


def has_own_body_analysis(op: Op) -> bool:
    definition = op.intended
    if definition is None:
        return op.height <= TALLEST_UNKNOWN_BODY
    # A cycle in a graph may lead through the regions of its ops, so a graph is never cut.
    return SYMBOL_TABLE not in definition.traits or GRAPH_SCOPE in definition.traits


class BodyAnalysis:
    """What is kept of the analysis of a body or an item tree."""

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
        found = guarded(symbols.check, self.symbol_ops, earlier, suggestions)
        self.symbol_findings = group_by_code(found)

    def note_imports(self, op: Op, names: Iterable[str]) -> None:
        self.imports.update((name, _meaning(op, name)) for name in names)


@dataclass
class ChunkAnalysis:
    """Of a document, or of one part of it between `; -----` lines."""

    region: Region
    bodies: dict[Op, BodyAnalysis] = field(default_factory=dict)
    """In the order of the text."""
    stale_bodies: dict[Op, None] = field(default_factory=dict)
    item_tree: BodyAnalysis = field(default_factory=BodyAnalysis)
    is_item_tree_stale: bool = True
    are_symbols_stale: bool = True
    suggestions: SymbolSuggestions = field(default_factory=SymbolSuggestions)

    def analyse_item_tree(self) -> None:
        resolution = resolve_chunk(self.region, skips=has_own_body_analysis)
        self.item_tree.take(resolution)
        old_bodies, old_stale = self.bodies, self.stale_bodies
        self.bodies, self.stale_bodies = {}, {}
        for op, context in paced(contexts_of(resolution.skipped)):
            body = old_bodies.get(op)
            if body and op not in old_stale and _still_holds(body, op, context):
                for register, user in body.outer_uses:
                    register.add_user(user)
            else:
                body = BodyAnalysis(context=context)
                self.stale_bodies[op] = None
            self.bodies[op] = body
        self.is_item_tree_stale, self.are_symbols_stale = False, True

    def analyse_stale(self, is_overtaken: Callable[[], bool] | None) -> bool:
        for op in list(self.stale_bodies):
            self._analyse_body(op)
            del self.stale_bodies[op]
            pause()
            if is_overtaken and is_overtaken():
                return False
        if self.are_symbols_stale:
            every = [self.item_tree, *self.bodies.values()]
            parts = [part for part in every if part.symbol_ops or part.symbol_findings]
            ops = (op for part in parts for op in part.symbol_ops)
            build_tables(self.region, filter(may_define_symbol, ops))
            self.suggestions.age()
            for part in paced(parts):
                part.check_symbols(self.suggestions)
            self.are_symbols_stale = False
        self.item_tree.check_unused()
        return True

    def recheck_symbols(self, part: BodyAnalysis) -> None:
        """After the part's `symbol_ops` have changed."""
        ops = filter(may_define_symbol, part.symbol_ops)
        exports: list[object] = [(op, op.syntax.key, list(ancestors(op))) for op in ops]
        self.are_symbols_stale |= exports != part.exports
        part.exports = exports
        if not self.are_symbols_stale:
            part.check_symbols(self.suggestions)

    def finding_groups(self) -> Iterator[list[FindingsByCode]]:
        """Groups of findings. Within a group, one's findings all come before the next one's."""
        item_tree = self.item_tree
        yield from ([item_tree.by_code], [item_tree.unused], [item_tree.symbol_findings])
        bodies = [
            body
            for body in self.bodies.values()
            if body.by_code or body.unused or body.symbol_findings or body.unknown_dialects
        ]
        yield [each for body in bodies for each in (body.by_code, body.unused) if each]
        yield [body.symbol_findings for body in bodies if body.symbol_findings]
        mentions: dict[str, Finding] = {}
        for body in reversed(bodies):
            mentions.update(body.unknown_dialects)
        first = dialects.earliest([*item_tree.unknown_dialects.items(), *mentions.items()])
        yield [group_by_code(first.values())]

    def _analyse_body(self, op: Op) -> None:
        body = self.bodies[op]
        forget_uses(body.outer_uses)
        resolution = resolve_regions(op)
        body.take(resolution)
        body.check_unused()
        body.imports, body.outer_uses = {}, resolution.outer_uses
        if resolution.outer_names:
            body.note_imports(op, resolution.outer_names)
        if body.symbol_ops or body.exports or body.symbol_findings:
            self.recheck_symbols(body)


def contexts_of(ops: Iterable[Op]) -> Iterator[tuple[Op, object]]:
    """For each op, all that its own header and the ops around it tell its inside."""
    surroundings: dict[Region, object] = {}
    for op in ops:
        if (around := surroundings.get(op.region)) is None:
            around = surroundings[op.region] = [
                (each.definition, each.signature) for each in ancestors(op)
            ]
        guessed_parameters = None if op.definition else op.regions[0].header_parameters
        yield (
            op,
            (around, op.syntax.key, typing_of(op).key if op.uses else None, guessed_parameters),
        )


def forget_uses(uses: list[tuple[Register, Op]]) -> None:
    if uses:
        users = {user for _, user in uses}
        for register in {register for register, _ in uses}:
            register.users = [user for user in register.users if user not in users]


def symbol_ops_in(resolution: Resolution) -> list[Op]:
    return [op for op in resolution.nontrivial_ops if op.names_symbol]


def may_look_outside(finding: Finding) -> bool:
    return finding.related is not None or finding.suggest is not None


def group_by_code(findings: Iterable[Finding]) -> FindingsByCode:
    by_code: FindingsByCode = {}
    for finding in paced_sorted(list(findings), Finding.order):
        by_code.setdefault(finding.code, []).append(finding)
    return by_code


def _still_holds(body: BodyAnalysis, op: Op, context: object) -> bool:
    if body.looks_outside or body.context != context:
        return False
    return all(_meaning(op, name) == meaning for name, meaning in body.imports.items())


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
