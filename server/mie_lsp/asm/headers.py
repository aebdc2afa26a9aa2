"""Finds the parameters in the header of a known op whose region is not typed yet."""

from __future__ import annotations

from contextlib import suppress

from mie_lsp.asm.cursor import Cursor, Mismatch
from mie_lsp.asm.format.directive import Format
from mie_lsp.asm.format.op_matcher import OpMatcher
from mie_lsp.asm.parsed_op import ParsedOp
from mie_lsp.ir.definitions import OpDefinition
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.syntax.tokens import Token


def mark_parameters(
    parsed_op: ParsedOp, definition: OpDefinition, format_: Format, cursor: Cursor
) -> None:
    """Any register may be a parameter, unless it stands where the form has an operand."""
    if parsed_op.regions or not definition.with_role("parameter"):
        return
    matcher = _OperandFinder(cursor, definition)
    with suppress(Mismatch):
        matcher.match(format_)
    parsed_op.operands = [
        each if each.token in matcher.operands else each._replace(as_parameter=UNKNOWN)
        for each in parsed_op.operands
    ]


class _OperandFinder(OpMatcher):
    """The cursor forgets what an optional group matched if the group is left half typed."""

    def __init__(self, cursor: Cursor, definition: OpDefinition) -> None:
        super().__init__(cursor, definition)
        self.operands: set[Token] = set()

    def item(self, name: str) -> None:
        token = self.cursor.token
        super().item(name)
        if self.parts[name].role == "operand":
            self.operands.add(token)
