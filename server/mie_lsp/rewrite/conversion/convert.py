"""Converts the ops of a text between custom and generic form."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

from mie_lsp.asm.printer.print_op import print_op
from mie_lsp.base.diagnostics import LEGACY
from mie_lsp.base.pausing import paced
from mie_lsp.base.text import Edit, apply_edits
from mie_lsp.dialects.registry import Registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.ir.log import banners_of
from mie_lsp.ir.nodes import Module, Op
from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.conversion.edits import edits_for
from mie_lsp.rewrite.conversion.memo import Remembering
from mie_lsp.syntax.expect_comments import expected_of

Converted = dict[Op, list[Edit]]


def convert(module: Module, registry: Registry, to_generic: bool) -> str:
    """The text with every op converted that can be.

    A generic op gets to generic form by way of its custom form, so that it has one spelling.
    """
    source = _convert_all(module, registry, to_generic=False)
    if not to_generic:
        return source
    if source != str(module.text):
        module = analyse(source, registry, banners=banners_of(module)).module
    return _convert_all(module, registry, to_generic=True)


def _convert_all(module: Module, registry: Registry, to_generic: bool) -> str:
    converted = convert_ops(module, registry, ops_in(module.chunks), to_generic)
    if any(op.syntax.has_syntax_error for op in ops_in(module.chunks)):
        converted = keeping_nesting(module, registry, converted)
    return apply_edits(str(module.text), chain.from_iterable(converted.values()))


def convert_ops(
    module: Module, registry: Registry, ops: Iterable[Op], to_generic: bool
) -> Converted:
    """The edits for each op that can be put in that form, and is not in it. Inner ops are left.

    In a text with a syntax error, the result must go through `keeping_nesting`.
    """
    remembered = Remembering(lambda op: print_op(op, "generic" if to_generic else "custom"))
    style = "custom" if to_generic else "generic"
    return {
        op: edits
        for op in paced(ops)
        if op.syntax.style == style
        and (printed := remembered(op))
        and not _would_lose_a_mark(module.text.lines, op)
        and (edits := edits_for(module, op, printed.text, printed.labels))
    }


def keeping_nesting(module: Module, registry: Registry, converted: Converted) -> Converted:
    """Where braces do not balance, a line more or fewer may pair them otherwise.

    If so, the ops with regions are left out. It takes an analysis of the whole text to tell.
    """
    flat = {op: edits for op, edits in converted.items() if not op.regions}
    if len(flat) == len(converted):
        return flat
    source = apply_edits(str(module.text), chain.from_iterable(converted.values()))
    changed = analyse(source, registry, banners=banners_of(module)).module
    return converted if _nesting(changed) == _nesting(module) else flat


def _nesting(module: Module) -> list[list[tuple[bool, int]]]:
    return [
        [
            (region.is_closed, sum(len(block.ops) for block in region.blocks))
            for region in op.regions
        ]
        for op in ops_in(module.chunks)
    ]


def _would_lose_a_mark(lines: list[str], op: Op) -> bool:
    """A legacy spelling goes; and round a region, what a mark is about may move to another line."""
    if not op.regions:
        return LEGACY in expected_of(lines, op.row)
    entries = (region.blocks[0] for region in op.regions if region.blocks)
    rows = {
        op.row,
        op.row + op.height - 1,
        *(entry.row for entry in entries if entry.label_parameters),
    }
    rows.update(op.syntax.row_of(token) for token, _, _ in op.syntax.regions)
    return any(expected_of(lines, row) for row in rows)
