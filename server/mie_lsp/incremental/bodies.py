"""The analysis of one chunk, cut into parts that are cached on their own.

A *body* is the inside of an outermost function-like op; the *item tree* is all the rest. An edit
inside a body analyses that body again. An edit of the item tree analyses that again, and only the
bodies that it means something new to. Where the bodies are cut never changes an answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from mie_lsp.analysis.resolver import resolve_chunk, resolve_regions
from mie_lsp.analysis.symbols import build_tables, may_define_symbol
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.pausing import paced, pause
from mie_lsp.checks import dialects
from mie_lsp.checks.finding import Finding
from mie_lsp.checks.symbol_suggestions import SymbolSuggestions
from mie_lsp.incremental.body_analysis import BodyAnalysis, FindingsByCode, group_by_code
from mie_lsp.incremental.merged_findings import MergedFindings
from mie_lsp.ir.definitions import GRAPH_SCOPE, SYMBOL_TABLE
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.walk import ancestors

TALLEST_UNKNOWN_BODY = 2000
"""An unknown op of more rows than this is more likely a module than a function."""


def has_own_body_analysis(op: Op) -> bool:
    definition = op.intended
    if definition is None:
        return op.height <= TALLEST_UNKNOWN_BODY
    # A cycle in a graph may lead through the regions of its ops, so a graph is never cut.
    return SYMBOL_TABLE not in definition.traits or GRAPH_SCOPE in definition.traits


class ChunkAnalysis:
    """Of a document, or of one part of it between `; -----` lines."""

    def __init__(
        self,
        region: Region,
        bodies: dict[Op, BodyAnalysis] | None = None,
        stale_bodies: dict[Op, None] | None = None,
    ) -> None:
        self.region = region
        self.bodies = bodies or {}
        """In the order of the text."""
        self.stale_bodies = stale_bodies or {}
        self.item_tree = BodyAnalysis()
        self.is_item_tree_stale = True
        self.are_symbols_stale = True
        self.suggestions = SymbolSuggestions()
        self.merged: MergedFindings | None = None
        """None once bodies have come or gone, or the findings of many have changed."""

    def analyse_item_tree(self) -> None:
        resolution = resolve_chunk(self.region, skips=has_own_body_analysis)
        self.item_tree.take(resolution)
        old_bodies, old_stale = self.bodies, self.stale_bodies
        self.bodies, self.stale_bodies, self.merged = {}, {}, None
        for op, context in paced(contexts_of(resolution.skipped)):
            body = old_bodies.get(op)
            if body and op not in old_stale and body.still_holds(op, context):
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
            self.merged = None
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

    def note_new_findings(self, body: BodyAnalysis) -> None:
        if self.merged:
            self.merged.forget(body)

    def finding_groups(self) -> Iterator[list[FindingsByCode]]:
        """Groups of findings. Within a group, one's findings all come before the next one's."""
        item_tree = self.item_tree
        yield from ([item_tree.by_code], [item_tree.unused], [item_tree.symbol_findings])
        self.merged = self.merged or MergedFindings(self.bodies.values())
        batches = self.merged.batches()
        yield [batch.findings for batch in batches]
        yield [batch.symbol_findings for batch in batches]
        mentions: dict[str, Finding] = {}
        for batch in reversed(batches):
            mentions.update(batch.unknown_dialects)
        first = dialects.earliest([*item_tree.unknown_dialects.items(), *mentions.items()])
        yield [group_by_code(first.values())]

    def _analyse_body(self, op: Op) -> None:
        body = self.bodies[op]
        self.note_new_findings(body)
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
