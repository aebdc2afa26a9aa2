"""Places the earlier side's comments and blank lines in the lined-up text of the later side.

They are no change, so they stay where they were, even if the op below them is removed or moved.
"""

from __future__ import annotations

from functools import cached_property

from mie_lsp.base.pausing import paced
from mie_lsp.diff.compare import Comparison
from mie_lsp.diff.tree import Kind, Node, as_written
from mie_lsp.ir.nodes import Block, Op


class Comments:
    """Its methods take nodes of the later side, and give whole lines."""

    def __init__(self, comparison: Comparison) -> None:
        *lines, last = comparison.old.text.lines
        self._lines = [*lines, f"{last}\n" if last else ""]
        self._later_text = comparison.new.text
        self._moved = {n for each in comparison.changes if each.kind == "moved" for n in each.old}
        self._above: dict[Node | None, list[str]] = {}
        self._at_end: dict[Node | None, list[str]] = {}
        for outermost in comparison.old.outermost:
            for blocks in outermost.regions:
                self._collect(blocks)

    def above(self, node: Node) -> list[str]:
        return self._above.get(node.partner, [])

    def at_end_of_region(self, entry: Node) -> list[str]:
        return self._at_end.get(entry.partner, [])

    def _collect(self, blocks: list[Node]) -> list[str]:
        """It gives the lines that have no place in this region, because the region is gone."""
        entry, region = blocks[0], blocks[0].region
        assert region
        waiting: list[str] = []
        start = row = region.row
        for node in paced(_statements(blocks)):
            statement = node.source
            assert isinstance(statement, Op | Block)
            lines = self._lines[row : start + statement.offset]
            row = max(row, start + statement.offset + statement.height)
            if node.partner and node not in self._moved:
                self._above[node], waiting = waiting + lines, []
            elif self._is_still_there(lines, node):
                waiting += lines
            for inner in node.regions if node.kind is Kind.OP else ():
                waiting += self._collect(inner)
        lines = self._lines[row : start + region.height]
        if entry.partner:
            self._at_end[entry] = waiting + lines
            return []
        return waiting + lines if self._is_still_there(lines, entry) else waiting

    def _is_still_there(self, lines: list[str], owner: Node) -> bool:
        """A comment that was deleted along with its op shows as deleted too."""
        comments = {line.strip() for line in lines} - {""}
        if comments:
            return comments <= self._later_lines
        return bool(owner.parent and owner.parent.partner)

    @cached_property
    def _later_lines(self) -> set[str]:
        return {line.strip() for line in paced(self._later_text.lines)}


def _statements(blocks: list[Node]) -> list[Node]:
    """The labels and ops of a region, in the order of the text."""
    labelled = [each for each in blocks if isinstance(each.source, Block) and each.source.name]
    return as_written([*labelled, *(op for block in blocks for op in block.children)])
