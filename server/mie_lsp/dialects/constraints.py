"""Compiles the type constraints of a dialect file: `integer | ptr`, `f32`, `type(lhs)`."""

from __future__ import annotations

import re

from mie_lsp.dialects.cursor import Cursor, Mismatch, PastLimit, Vocabulary
from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.dialects.type_reader import read_type
from mie_lsp.ir import types
from mie_lsp.ir.definitions import Constraint, Tie
from mie_lsp.ir.forms import Fault
from mie_lsp.ir.types import Type
from mie_lsp.syntax.parser import parse

_tie = re.compile(r"type\(\s*\$?([\w-]+)\s*\)(?:\.([\w-]+))?").fullmatch


def compile_constraint(text: str, vocabulary: Vocabulary, key: Key) -> Constraint:
    text = text.strip()
    if text == "any":
        return Constraint()
    if tie := compile_tie(text):
        return Constraint(text, tie=tie)
    return Constraint(text, tuple(_option(o.strip(), vocabulary, key) for o in text.split("|")))


def compile_tie(text: str) -> Tie | None:
    match = _tie(text)
    return Tie(match[1], match[2]) if match else None


def compile_type(text: str, vocabulary: Vocabulary, key: Key) -> Type:
    parsed = parse(f"some.op {text}")
    cursor = Cursor(parsed.tokens[parsed.body_start :], vocabulary)
    try:
        type_ = read_type(cursor).type
        cursor.expect_end()
    except (Mismatch, PastLimit):
        raise DefinitionError(
            key, f"`{text}` is not a type; write one such as `i32`, `ptr` or `!dialect.name`"
        ) from None
    for note in cursor.notes:
        if isinstance(note, Fault) and note.code == "unknown-type":
            raise DefinitionError(key, note.message.replace("{found}", text))
    return type_


def _option(text: str, vocabulary: Vocabulary, key: Key) -> Type | str:
    if text in ("integer", "float"):
        return text
    if text == "memref":
        return types.MEMREF
    family = vocabulary.types.get(text[1:]) if text.startswith("!") else None
    if family and family.parameters:
        return family.name
    return compile_type(text, vocabulary, key)
