"""Compiles the type constraints of a dialect file: `integer | ptr`, `f32`, `type(lhs)`."""

from __future__ import annotations

import re

from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit, Vocabulary
from mie_lsp.asm.type_parser import read_type
from mie_lsp.base.spelling import did_you_mean, nearest, shortened
from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.ir import types
from mie_lsp.ir.definitions import Constraint, TypeReference
from mie_lsp.ir.types import Type
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.parser import parse
from mie_lsp.syntax.tokens import WORD

_ADVICE = (
    "; write one such as `i32` or `!dialect.name`, or `integer`, `float`, `any` or `type(name)`"
)

_reference = re.compile(r"type\(\s*\$?([\w-]+)\s*\)(?:\.([\w-]+))?").fullmatch


def compile_constraint(text: str, vocabulary: Vocabulary, key: Key) -> Constraint:
    text = text.strip()
    if text == "any":
        return Constraint()
    if reference := compile_reference(text):
        return Constraint(text, reference=reference)
    return Constraint(text, tuple(_option(o.strip(), vocabulary, key) for o in text.split("|")))


def compile_reference(text: str) -> TypeReference | None:
    match = _reference(text)
    return TypeReference(match[1], match[2]) if match else None


def compile_type(text: str, vocabulary: Vocabulary, key: Key) -> Type:
    parsed = parse(f"some.op {text}")
    cursor = Cursor(parsed.tokens[parsed.body_start :], vocabulary)
    try:
        type_ = read_type(cursor).type
        cursor.expect_end()
    except (Mismatch, PastLimit):
        raise DefinitionError(key, f"`{shortened(text)}` is not a type{_ADVICE}") from None
    if parsed.errors or parsed.foreign_lines:
        raise DefinitionError(key, f"`{shortened(text)}` is not a type{_ADVICE}")
    for note in cursor.notes:
        if isinstance(note, ParseError) and note.code == "unknown-type":
            message = note.message.replace("{found}", shortened(text))
            if note.first.kind == WORD and (intended := _intended(text, vocabulary)):
                message = message.partition(";")[0] + did_you_mean(intended)
            raise DefinitionError(key, message if ";" in message else message + _ADVICE)
    return type_


def _intended(word: str, vocabulary: Vocabulary) -> str | None:
    """A dialect's type that was written without its dialect, or a constraint that was mistyped."""
    own = (f"!{name}" for name in vocabulary.types if name.partition(".")[2] == word)
    return nearest(word, ("integer", "float", "any")) or next(own, None)


def _option(text: str, vocabulary: Vocabulary, key: Key) -> Type | str:
    if text in ("integer", "float"):
        return text
    if text == "memref":
        return types.MEMREF
    family = vocabulary.types.get(text[1:]) if text.startswith("!") else None
    if family and family.parameters:
        return family.name
    return compile_type(text, vocabulary, key)
