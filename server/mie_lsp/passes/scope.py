"""The part of a document that a pass works on."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from mie_lsp.analysis.placement import is_one_of
from mie_lsp.analysis.scopes import outer_namesakes
from mie_lsp.analysis.unread import unread_names
from mie_lsp.base.diagnostics import CODES, Severity
from mie_lsp.base.text import Text
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.walk import chunk_of, locate, ops_in, regions_around
from mie_lsp.syntax.expect_comments import marked_codes, passage
from mie_lsp.workspace.document import Document

_HARMLESS_ERRORS = ("duplicate-symbol", "undefined-symbol", "undefined-register")
"""What is missing counts as unknown, and all else in the IR is still true."""
_may_have_name_in_angles = re.compile(r"<.*[%^]|\\").search


class Scope:
    """Some ops with all that they hold, or with no `roots`, the whole document."""

    def __init__(self, document: Document, roots: Sequence[Op] | None = None) -> None:
        analysis = document.analyse()
        self.document, self.module, self.registry = document, analysis.module, analysis.registry
        self.is_whole = roots is None
        chunks = self.module.chunks if self.is_whole else []
        self.roots = list(_own_ops(chunks)) if roots is None else roots
        self.all_ops = [op for root in self.roots for op in (root, *ops_in(root.regions))]
        """In the order of the text."""

        unsound, home = _unsound_homes(analysis, self.roots), cache(_home)
        neighbourhood = self._neighbourhood()
        unsound |= {home(op.region) for op in neighbourhood if _hides_a_name(self.module.text, op)}
        marked = [row for root in self.roots for row in _marked_rows(self.module.text, root)]
        unmarked = [op for op in self.all_ops if not _holds_any(op, marked)]
        pinned = pinned_registers(neighbourhood)
        sound = (op for op in unmarked if home(op.region) not in unsound)
        self.ops = [op for op in sound if pinned.isdisjoint(op.results)]
        """Those that may change: an error makes the IR untrue, and a mark is there on purpose."""
        regions = [*([] if marked else chunks), *(each for op in unmarked for each in op.regions)]
        fixed = {register.owner.region for register in pinned}
        self.regions = [
            region
            for region in regions
            if region.is_ordered and home(region) not in unsound and region not in fixed
        ]
        """Those whose blocks may change, outer ones first."""

    def _neighbourhood(self) -> Sequence[Op]:
        """The ops that can see a register which is defined in the scope."""
        if self.is_whole:
            return self.all_ops
        around = {root.region for root in self.roots if root.results}
        return [*self.all_ops, *ops_in(around)]


def pinned_registers(ops: Iterable[Op]) -> set[Register]:
    """Those that must stay as they are, with the blocks around them.

    A register in an unknown op's header is a parameter only because its namesake does not dominate
    the op. If that one came to dominate it, or no longer hid another, it would turn into a use.
    """
    return {register for op in ops if op.regions for register in outer_namesakes(op)}


def select(document: Document, filters: Sequence[str]) -> Scope:
    """The outermost ops that have the first name or trait; in those, the next; and so on."""
    if not filters:
        return Scope(document)
    roots = list(_own_ops(document.analyse().module.chunks))
    for name in filters:
        roots = [found for root in roots for found in _outermost(root, name)]
    return Scope(document, roots)


def is_marked(text: Text, op: Op) -> bool:
    """Whether an `; expect:` comment is about the op, or about anything in it."""
    return any(True for _ in _marked_rows(text, op))


def _outermost(op: Op, name: str) -> Iterator[Op]:
    if name == op.name or name in op.traits or is_one_of(op, (name,)):
        yield op
    else:
        for inner in _own_ops(op.regions):
            yield from _outermost(inner, name)


def _own_ops(regions: Sequence[Region]) -> Iterator[Op]:
    return (op for region in regions for block in region.blocks for op in block.ops)


def _home(region: Region) -> Op | Region:
    """The nearest function around the region, or else its chunk."""
    *inner, chunk = regions_around(region)
    return next((each.op for each in inner if each.op and each.op.is_function), chunk)


def _unsound_homes(analysis: Analysis, roots: Sequence[Op]) -> set[Op | Region]:
    """Those with an error, even one that the settings or a mark hide."""
    rows = (
        finding.order()[0]
        for group in analysis.finding_groups()
        for by_code in group
        for code, findings in by_code.items()
        if CODES[code].severity == Severity.ERROR and code not in _HARMLESS_ERRORS
        for finding in findings
    )
    # Looking at another dump of a log would load it.
    chunks = [chunk_of(op.region) for op in (*roots[:1], *roots[-1:])]
    extent = range(chunks[0].offset, chunks[1].offset + chunks[1].height) if chunks else ()
    return {_home(locate(analysis.module, row)[0]) for row in rows if row in extent}


def _hides_a_name(text: Text, op: Op) -> bool:
    """Whether it has a register or a block that the IR does not show, as in `#toy.at<^exit>`."""
    if not (op.regions or _may_have_name_in_angles(text.lines[op.row])):
        return False
    return any(each.name[0] != "@" for each in unread_names(op, text.lines))


def _marked_rows(text: Text, op: Op) -> Iterator[int]:
    """For each mark, the last row of the line that it is about."""
    lines = text.lines
    for row in range(passage(lines, op.row)[0], op.row + op.height):
        if marked_codes(lines[row]):
            yield passage(lines, row)[1]


def _holds_any(op: Op, rows: Sequence[int]) -> bool:
    return bool(rows) and bisect_left(rows, op.row) < bisect_left(rows, op.row + op.height)
