"""Reads a label. A malformed one still names its block and defines its parameters."""

from __future__ import annotations

from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit
from mie_lsp.asm.successor_parser import read_typed_registers
from mie_lsp.ir.syntax_nodes import LabelSyntax, ParameterSyntax
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError


def read_label(cursor: Cursor, end: int, error: ParseError | None) -> LabelSyntax:
    """The label is the cursor's tokens before `end`. Only a sound one leaves notes there."""
    # A block can place only tokens that come before any region's body.
    tokens = [token for token in cursor.tokens[:end] if token.region < 0]
    name = cursor.advance()
    try:
        typed = read_typed_registers(cursor) if cursor.sees("(") else []
        cursor.expect(":")
    except Mismatch:
        error = error or cursor.mismatch("syntax", at_end=name)
    except PastLimit as past:
        error = past.error
    if error:
        cursor.notes.clear()
        if error.first.region >= 0:
            error = ParseError(
                error.code, name, name, "expected `:` after this label, found a region"
            )
        loose = tuple(
            ParameterSyntax(token, None) for token in tokens if token.kind == kinds.REGISTER
        )
        return LabelSyntax(name, loose, tokens[-1], True, (error,))
    parameters = tuple(ParameterSyntax(token, mention.type) for token, mention in typed)
    errors = tuple(note for note in cursor.notes if isinstance(note, ParseError))
    return LabelSyntax(name, parameters, tokens[-1], False, errors)
