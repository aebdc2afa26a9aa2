"""Reads a successor, and the typed registers that it shares with a label."""

from __future__ import annotations

from mie_lsp.asm.cursor import A_BLOCK, A_REGISTER, Cursor
from mie_lsp.asm.format.matched import MatchedSuccessor
from mie_lsp.asm.type_parser import read_type
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token


def read_successor(cursor: Cursor, part: PartDefinition | None = None) -> MatchedSuccessor:
    token = cursor.take([kinds.BLOCK], A_BLOCK)
    if cursor.sees(":") and cursor.peek().text == "(":
        # In `^next : (i32) -> ()` and `^next : () -> ()`, the colon starts the op's type.
        is_empty = cursor.peek(2).text == ")" and cursor.peek(3).text != "->"
        if is_empty or cursor.peek(2).kind in kinds.REGISTERS:
            cursor.advance()
    arguments = read_typed_registers(cursor) if cursor.sees("(") else []
    return MatchedSuccessor(part, token, arguments, cursor.previous)


def read_typed_registers(cursor: Cursor) -> list[tuple[Token, TypeSyntax]]:
    """`(%a: T, ...)`"""
    cursor.expect("(")
    registers: list[tuple[Token, TypeSyntax]] = []
    while not cursor.accept(")"):
        if registers:
            cursor.expect(",")
        register = cursor.take(kinds.REGISTERS, A_REGISTER)
        cursor.expect(":")
        registers.append((register, read_type(cursor)))
    return registers
