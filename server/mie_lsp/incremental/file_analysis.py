"""The resolved IR and the findings of plain Mie: a file that is no log, or one dump of a log."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from mie_lsp.asm.context import Context
from mie_lsp.base.text import Text, Unchanged
from mie_lsp.checks.finding import Finding
from mie_lsp.incremental.bodies import ChunkAnalysis
from mie_lsp.incremental.body_analysis import BodyAnalysis, FindingsByCode
from mie_lsp.incremental.recheck import recheck
from mie_lsp.incremental.reparse import Reparser, Replacement
from mie_lsp.ir.dismantle import dismantle
from mie_lsp.ir.nodes import Module, Region
from mie_lsp.ir.walk import regions_around


class FileAnalysis:
    def __init__(self, context: Context, chunk: Region | None = None) -> None:
        """`chunk` is an empty one to fill, for a text that `; -----` never splits."""
        self.module = Module(context)
        if chunk:
            self.module.chunks = [chunk]
        self._reparser = Reparser(self.module, context)
        self._chunks = {region: ChunkAnalysis(region) for region in self.module.chunks}
        self._stale_chunks = dict(self._chunks)

    def update(self, text: Text, unchanged: Unchanged) -> None:
        if change := self._reparser.update(text, unchanged):
            if change.region:
                self._take(change.region, change)
            else:
                self._take_new_chunks()
        for chunk in self._stale_chunks.values():
            if chunk.is_item_tree_stale:
                chunk.analyse_item_tree()

    def analyse_stale(self, is_overtaken: Callable[[], bool] | None = None) -> bool:
        for chunk in list(self._stale_chunks.values()):
            if not chunk.analyse_stale(is_overtaken):
                return False
            del self._stale_chunks[chunk.region]
        return True

    def discard(self) -> None:
        dismantle(self.module.chunks)
        self.module.chunks, self._chunks, self._stale_chunks = [], {}, {}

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

    def parts(self, chunk: Region) -> list[BodyAnalysis]:
        analysis = self._chunks[chunk]
        return [analysis.item_tree, *analysis.bodies.values()]

    def _take(self, region: Region, change: Replacement) -> None:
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
