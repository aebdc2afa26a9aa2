"""A document's resolved IR and findings, kept up to date at the cost of what changed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from mie_lsp.asm.context import Context
from mie_lsp.base import limits
from mie_lsp.base.stand_in import stand_in_for
from mie_lsp.base.text import Text, Unchanged
from mie_lsp.checks.finding import Finding
from mie_lsp.dialects.registry import Registry
from mie_lsp.incremental.bodies import ChunkAnalysis, FindingsByCode
from mie_lsp.incremental.recheck import recheck
from mie_lsp.incremental.reparse import Change, Reparser
from mie_lsp.ir.nodes import Module, Op, Region
from mie_lsp.ir.walk import regions_around

_revisions = count()


class Analysis:
    def __init__(self, registry: Registry, context: Context | None = None) -> None:
        """Texts that share a context, which must be of that registry, share what was parsed."""
        self.registry = registry
        self.context = context or Context(registry)
        self.revision = next(_revisions)
        """New after every change, and never that of another analysis."""
        self._start_over()

    def _start_over(self) -> None:
        self.module = Module(self.context)
        self.refusal: str | None = None
        """Why the text is not analysed, if it is past a limit."""
        self._reparser = Reparser(self.module, self.context)
        self._chunks = {region: ChunkAnalysis(region) for region in self.module.chunks}
        self._stale_chunks = dict(self._chunks)

    def update(self, text: Text, unchanged: Unchanged) -> Iterator[None]:
        """Bring the ops in step with the text. It pauses now and then, and must run to its end."""
        self.revision = next(_revisions)
        if self.refusal:
            unchanged = Unchanged(0, 0)
        self.refusal = None
        if refusal := _refusal(text):
            self._start_over()
            self.refusal = refusal
        elif change := (yield from self._reparser.update(text, unchanged)):
            if change.region:
                self._take(change.region, change)
            else:
                self._take_new_chunks()
        for chunk in self._stale_chunks.values():
            if chunk.is_item_tree_stale:
                chunk.analyse_item_tree()
                yield

    def analyse_stale(self) -> Iterator[None]:
        """Analyse what is stale. At any pause it may be dropped, to be called anew after edits."""
        for chunk in list(self._stale_chunks.values()):
            yield from chunk.analyse_stale()
            del self._stale_chunks[chunk.region]

    def finding_groups(self) -> Iterator[list[FindingsByCode]]:
        """Groups of findings. Within a group, one's findings all come before the next one's."""
        for chunk in self._chunks.values():
            yield from chunk.finding_groups()

    def unregistered_groups(self) -> Iterator[list[FindingsByCode]]:
        """Like `finding_groups`, for `unregistered-op`, which is checked only on demand."""
        for chunk in self._chunks.values():
            yield [chunk.item_tree.unregistered_ops()]
            yield [body.unregistered_ops() for body in chunk.bodies.values()]

    def findings(self, code: str) -> Iterator[Finding]:
        """Those of one code, in no particular order."""
        for group in self.finding_groups():
            for by_code in group:
                yield from by_code.get(code, ())

    def symbol_ops(self) -> Iterator[Op]:
        """Every op that defines or names a symbol, in no particular order."""
        for chunk in self._chunks.values():
            for part in (chunk.item_tree, *chunk.bodies.values()):
                yield from part.symbol_ops

    def regions(self) -> Iterator[Region]:
        """Every region, in no particular order."""
        for chunk in self._chunks.values():
            for part in (chunk.item_tree, *chunk.bodies.values()):
                yield from part.regions

    def _take(self, region: Region, change: Change) -> None:
        if not change.removed and not change.added:
            return
        *inner, outermost = regions_around(region)
        chunk = self._stale_chunks[outermost] = self._chunks[outermost]
        body = next((each.op for each in inner if each.op in chunk.bodies), None)
        if recheck(chunk, body, change):
            return
        if body:
            chunk.stale_bodies[body] = None
        else:
            chunk.is_item_tree_stale = True

    def _take_new_chunks(self) -> None:
        """Any of them may hold bodies of any of the old ones."""
        bodies = {op: body for chunk in self._chunks.values() for op, body in chunk.bodies.items()}
        stale = {op: None for chunk in self._chunks.values() for op in chunk.stale_bodies}
        self._chunks = {
            region: ChunkAnalysis(region, bodies, stale) for region in self.module.chunks
        }
        self._stale_chunks = dict(self._chunks)


def analyse(source: str, registry: Registry, context: Context | None = None) -> Analysis:
    """Analyse a text in one go."""
    analysis = Analysis(registry, context)
    for _ in analysis.update(Text(stand_in_for(source) or source), Unchanged(0, 0)):
        pass
    for _ in analysis.analyse_stale():
        pass
    return analysis


def _refusal(text: Text) -> str | None:
    if text.length > limits.FILE_CHARACTERS:
        return f"a file holds at most {limits.FILE_CHARACTERS:,} characters"
    if len(text.lines) > limits.FILE_LINES:
        return f"a file holds at most {limits.FILE_LINES:,} lines"
    return None
