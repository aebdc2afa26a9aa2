"""Puts an op's new text round the bodies of its regions, and keeps every comment."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.asm.printer.op_text import REGION, label_text
from mie_lsp.base.text import BLANKS, Edit, Position, Span, Text
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Block, Module, Op, Region
from mie_lsp.rewrite.names import entry_label
from mie_lsp.rewrite.rewriter import Rewriter
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.lines import has_comment


def edits_for(
    module: Module, op: Op, printed: str, labels: Sequence[Sequence[PartItem] | None]
) -> list[Edit] | None:
    """`printed` starts at the op's name. `labels` has each entry's new parameters, if they change.

    None if a comment or a brace stands where it cannot be kept.
    """
    rewriter, text, syntax = Rewriter(module), module.text, op.syntax
    assert syntax.name
    indent, newline = text.indent(op.row), text.line_ending(op.row)
    pieces = (piece.replace("\n", newline + indent) for piece in printed.split(REGION))
    start, pending, top = syntax.span_of(syntax.name).start, next(pieces), op.row
    for region, (token, _, _), parameters in zip(op.regions, syntax.regions, labels, strict=True):
        if token.kind == kinds.EMPTY_REGION:
            if not token.text.endswith("}"):
                return None
            if parameters:
                label = indent + label_text(entry_label(region), parameters)
                pending += newline.join(["{", label, f"{indent}}}{next(pieces)}"])
            continue
        opener = syntax.span_of(token)
        rows = range(start.row, opener.start.row)
        is_bare = not any(has_comment(text.line(row)) for row in rows)
        if parameters == () and is_bare and _holds_only_its_label(text, region, opener):
            pending += f"{{}}{next(pieces)}"
            continue
        if not rewriter.lift_comments(rows, above=top):
            return None
        rewriter.replace(Span(start, opener.start), pending)
        if parameters is not None:
            _set_parameters(rewriter, region, parameters)
        top = region.row + region.height
        start, pending = Position(top, text.lines[top].index("}") + 1), next(pieces)
    rewriter.replace(Span(start, op.span.end), pending)
    return rewriter.edits()


def _set_parameters(rewriter: Rewriter, region: Region, parameters: Sequence[PartItem]) -> None:
    """An entry block gets a label to hold them, and loses it again with them."""
    entry = region.blocks[0] if region.blocks else None
    if entry is None or (label := entry.syntax.label) is None:
        rewriter.add_entry_label(region, parameters)
    elif parameters or not _is_ours(rewriter.text, entry):
        span = entry.syntax.span_of(label.name, label.last)
        rewriter.replace(span, label_text(entry.syntax.text_of(label.name), parameters))
    else:
        rewriter.erase_rows([entry.row])


def _holds_only_its_label(text: Text, region: Region, opener: Span) -> bool:
    after_brace = text.line(opener.end.row)[opener.end.column :].strip(BLANKS)
    return region.height == 1 and not after_brace and _is_ours(text, region.blocks[0])


def _is_ours(text: Text, entry: Block) -> bool:
    """Whether the label is just as it would be added, so that nothing is lost with its line."""
    line = text.line(entry.row).rstrip(BLANKS)
    is_alone = entry.offset == 0 and line.endswith("):") and ";" not in line
    # Without its label, an empty block would be no block.
    is_needed = not entry.ops and len(entry.region.blocks) > 1
    return is_alone and not is_needed and entry.name == entry_label(entry.region, but=entry)
