"""Puts an op's new text round the bodies of its regions, and keeps every comment."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, count

from mie_lsp.asm.printer.op_text import REGION, label_text
from mie_lsp.base.text import BLANKS, BOM, Edit, Position, Span, Text
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Block, Module, Op, Region
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.lines import SEPARATOR, code_of, end_of_code

_ENTRY = "^args"
"""The label that an entry block gets to hold its parameters, and loses again with them."""


def edits_for(
    module: Module, op: Op, printed: str, labels: Sequence[Sequence[PartItem] | None]
) -> list[Edit] | None:
    """`printed` starts at the op's name. `labels` has each entry's new parameters, if they change.

    None if a comment or a brace stands where it cannot be kept.
    """
    text, syntax = module.text, op.syntax
    assert syntax.name
    indent, newline = text.indent(op.row), text.line_ending(op.row)
    pieces = (piece.replace("\n", newline + indent) for piece in printed.split(REGION))
    edits: list[Edit] = []
    start, pending = op.syntax.span_of(syntax.name).start, next(pieces)
    comments_go = Position(op.row, int(text.lines[op.row].startswith(BOM)))
    for region, (token, _, _), parameters in zip(op.regions, syntax.regions, labels, strict=True):
        if token.kind == kinds.EMPTY_REGION:
            if not token.text.endswith("}"):
                return None
            if parameters:
                label = indent + label_text(_ENTRY, parameters)
                pending += newline.join(["{", label, f"{indent}}}{next(pieces)}"])
            continue
        opener, closing_row = op.syntax.span_of(token), region.row + region.height
        header = Span(start, opener.start)
        if (comments := _comments(text, header, indent)) is None:
            return None
        if parameters == () and not comments and _holds_only_its_label(text, region, opener):
            pending += f"{{}}{next(pieces)}"
            continue
        if comments:
            moved = "".join(comment + newline for comment in comments)
            edits.append(Edit(Span(comments_go, comments_go), moved))
        edits.append(Edit(header, pending))
        if parameters is not None:
            edits.append(_entry_edit(text, region, parameters, indent))
        comments_go = Position(closing_row, 0)
        start, pending = Position(closing_row, text.lines[closing_row].index("}") + 1), next(pieces)
    return [*edits, Edit(Span(start, op.span.end), pending)]


def _comments(text: Text, span: Span, indent: str) -> list[str] | None:
    """As lines; one that is a line already stays as it is. None if one would split the file."""
    comments = []
    for row in range(span.start.row, span.end.row):
        line = text.line(row)
        if (comment := line[end_of_code(line) :]).rstrip(BLANKS) == SEPARATOR:
            return None
        if comment:
            comments.append(indent + comment if code_of(line) else line)
    return comments


def _entry_edit(text: Text, region: Region, parameters: Sequence[PartItem], indent: str) -> Edit:
    entry = region.blocks[0] if region.blocks else None
    if entry is None or (label := entry.syntax.label) is None:
        line = indent + label_text(_fresh_label(region), parameters)
        return Edit(Span.on_row(region.row, 0, 0), line + text.line_ending(region.row - 1))
    span = entry.syntax.span_of(label.name, label.last)
    if parameters or not _is_ours(text, entry):
        return Edit(span, label_text(entry.name or "", parameters))
    return Edit(Span(Position(entry.row, 0), Position(entry.row + 1, 0)), "")


def _holds_only_its_label(text: Text, region: Region, opener: Span) -> bool:
    has_comment = text.line(opener.end.row)[opener.end.column :].strip(BLANKS)
    return region.height == 1 and not has_comment and _is_ours(text, region.blocks[0])


def _is_ours(text: Text, entry: Block) -> bool:
    """Whether the label is just as it would be added, so that nothing is lost with its line."""
    line = text.line(entry.row).rstrip(BLANKS)
    is_alone = entry.offset == 0 and line.endswith("):") and ";" not in line
    # Without its label, an empty block would be no block.
    is_needed = not entry.ops and len(entry.region.blocks) > 1
    return is_alone and not is_needed and entry.name == _fresh_label(entry.region, but=entry)


def _fresh_label(region: Region, but: Block | None = None) -> str:
    """A name that no other block has and no op names, be it in error."""
    taken = {block.name for block in region.blocks if block is not but}
    for block in region.blocks:
        taken.update(
            op.syntax.text_of(each.token) for op in block.ops for each in op.syntax.successors
        )
    names = chain([_ENTRY], (f"{_ENTRY}.{number}" for number in count(1)))
    return next(name for name in names if name not in taken)
