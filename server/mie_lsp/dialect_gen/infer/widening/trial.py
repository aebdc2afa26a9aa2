"""Reads one op again under a changed entry, without the text around it."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from mie_lsp.asm.context import Context
from mie_lsp.asm.printer.op_text import REGION
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.diagnostics import LEGACY
from mie_lsp.dialect_gen.dialect_file import Data, EntryKey
from mie_lsp.dialect_gen.infer.uses import is_stray_word
from mie_lsp.dialects.registry import DialectFile, Registry
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Op
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token


class Stage(IntEnum):
    """How far an op gets before its first error."""

    FORM = 0
    COUNTS = 1
    ATTRIBUTES = 2
    TYPES = 3
    VALID = 4


class TrialOutcome(NamedTuple):
    stage: Stage
    progress: int = 0
    """It grows as an op gets on within a stage."""
    error: ParseError | None = None

    def is_better_than(self, other: TrialOutcome) -> bool:
        if self[:2] != other[:2]:
            return self[:2] > other[:2]
        # Type rules report only the first part that breaks them.
        return self.stage is Stage.TYPES and _what(self.error) != _what(other.error)


class EntryTrial:
    def __init__(self, key: EntryKey, entry: Data, base: Registry) -> None:
        self.entry, self._key, self._base = entry, key, base
        data = {"name": key.dialect, key.section: {key.key: entry}}
        self.registry = Registry([DialectFile(Path(), data)], base)
        self._context = Context(self.registry)

    def of(self, entry: Data) -> EntryTrial:
        return EntryTrial(self._key, entry, self._base)

    def read(self, op: Op) -> Op:
        syntax = op.syntax
        text = "".join(
            (" " if token.is_spaced else "")
            + (REGION if token.kind == kinds.REGION else syntax.text_of(token))
            for token in syntax.op_tokens
        )
        new = self._context.parse_op(text.lstrip())
        bound = dict(zip(op.use_names, op.uses, strict=True))
        new.uses = tuple(map(bound.get, new.use_names))
        return new

    def outcome(self, op: Op) -> TrialOutcome:
        new = self.read(op)
        if token := next(_misread(new), None):
            return TrialOutcome(Stage.FORM, token.order, ParseError("bad-form", token, token, ""))
        if (error := new.syntax.fatal_error) and error.code == "arity":
            return TrialOutcome(Stage.COUNTS, 0, error)
        if error:
            # An op that ends too early is blamed at its name, but has got further than any other.
            is_cut_short = error.first is new.syntax.name and "format" in self.entry
            end = new.syntax.tokens[-1].order + 1
            return TrialOutcome(Stage.FORM, end if is_cut_short else error.first.order, error)
        if errors := [each for each in new.syntax.errors if each.code != LEGACY]:
            return TrialOutcome(Stage.ATTRIBUTES, -len(errors), errors[0])
        typing = typing_of(new)
        if typing.error or typing.misstated:
            return TrialOutcome(Stage.TYPES, -len(typing.misstated), typing.error)
        return TrialOutcome(Stage.VALID)


def _misread(op: Op) -> Iterator[Token]:
    """Where the format has matched only because it took other text for a type."""
    yield from (each.first for each in op.syntax.errors if is_stray_word(each))
    for use, register in zip(op.syntax.uses, op.uses, strict=True):
        stated, own = use.stated, register.type if register else types.UNKNOWN
        if stated and stated.type.name == types.FUNCTION and not types.matches(stated.type, own):
            yield stated.first


def _what(error: ParseError | None) -> object:
    return error and (error.first.order, error.message)
