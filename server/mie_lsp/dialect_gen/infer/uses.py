"""Reads the text of an unknown op into pieces, as evidence for a draft of its definition."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mie_lsp.asm.attribute_parser import read_attribute, sees_number
from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit
from mie_lsp.asm.custom_form import take_dictionary
from mie_lsp.asm.successor_parser import read_successor
from mie_lsp.asm.type_parser import read_type_before_arrow, read_type_list
from mie_lsp.dialect_gen.infer.evidence import types_from_uses
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.nodes import Op, Register, Statement
from mie_lsp.ir.syntax_nodes import AttributeSyntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError

BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}
_KINDS = {kinds.NAME: kinds.WORD, kinds.REGION: "region", kinds.EMPTY_REGION: "region"}


class UsePiece(NamedTuple):
    kind: str
    """Its own text if it is punctuation. Else `operand`, `parameter`, `successor`, `region`,
    `word`, `symbol`, `string`, `number`, `numbers`, `attribute`, `types`, `results`, or
    `own-type` for the type of the register just before it."""
    text: str = ""
    types: tuple[Type, ...] = ()
    """A register's type, or the types that are written."""
    start: int = 0
    """The index of its first token, in `body_cursor`."""


@dataclass(eq=False)
class Use:
    op: Op
    pieces: list[UsePiece]
    """Empty in generic form."""
    entries: dict[str, AttributeSyntax]
    """Of its dictionary."""
    results: tuple[Type, ...] | None
    """None if the text neither names nor lists them."""

    @property
    def is_generic(self) -> bool:
        return self.op.syntax.style == "generic"


class UseReader:
    def __init__(self, registry: Registry, new_types: Collection[str] = ()) -> None:
        self.registry = registry
        self.type_names = {*registry.types, *new_types}
        self._learnt: dict[Register, Type] = {}

    def learn_types(self, ops: list[Op]) -> None:
        """From the ops that use registers of unknown type. Call it before the others."""
        unknown = []
        for op in ops:
            if op.intended is None and op.syntax.style == "custom" and op.syntax.name:
                unknown.append(op)
            self._learn(types_from_uses(op))
        written: dict[object, Use] = {}
        for op in unknown:
            if any(each and self.type_of(each) is UNKNOWN for each in (*op.uses, *op.results)):
                if (use := written.get(op.syntax.key)) is None:
                    use = written[op.syntax.key] = self.use(op)
                self._learn(types_from_uses(op, _operand_types(use)))
                self._learn(zip(op.results, _result_types(use), strict=False))

    def _learn(self, found: Iterable[tuple[Register, Type]]) -> None:
        for register, type_ in found:
            if register.type is UNKNOWN and type_ is not UNKNOWN:
                self._learnt.setdefault(register, type_)

    def distinct(self, ops: list[Op]) -> list[Use]:
        """One use for all the ops that differ only in their names and literals."""
        firsts: dict[object, Op] = {}
        for op in ops:
            registers = (*op.uses, *op.results)
            facts = tuple((self.type_of(each), _is_parameter(each, op)) for each in registers)
            firsts.setdefault((op.syntax.key, facts), op)
        uses = [self.use(op) for op in firsts.values()]
        mark_results(uses)
        return uses

    def type_of(self, register: Register | None) -> Type:
        """Its own type, or else one that a use shows."""
        return self._learnt.get(register, register.type) if register else UNKNOWN

    def use(self, op: Op) -> Use:
        syntax = op.syntax
        if syntax.style == "generic":
            return Use(
                op, [], dict(syntax.attributes), tuple(m.type for m in syntax.result_mentions)
            )
        cursor, entries = body_cursor(op, self.registry)
        pieces = list(self._pieces(op, cursor))
        return Use(op, pieces, entries, tuple(map(self.type_of, op.results)) or None)

    def _pieces(self, op: Op, cursor: Cursor) -> Iterator[UsePiece]:
        operands = zip(op.syntax.uses, op.uses, strict=True)
        registers = {operand.token.order: register for operand, register in operands}
        depth, last_two = 0, ("", "")
        while (token := cursor.token).kind != kinds.END:
            start = cursor.index
            if token.kind in kinds.REGISTERS:
                register = registers.get(cursor.advance().order)
                kind = "parameter" if _is_parameter(register, op) else "operand"
                piece = UsePiece(kind, token.text, (self.type_of(register),))
            else:
                is_own = last_two in (("parameter", ":"), ("operand", ":")) and depth > 0
                is_legacy_type = (
                    token.kind == kinds.DIALECT_ATTRIBUTE and token.text[1:] in self.type_names
                )
                piece = _composite(
                    cursor, ":" if is_legacy_type else last_two[1], is_own
                ) or _simple(cursor)
            depth += BRACKETS.get(piece.kind, 0)
            last_two = (last_two[1], piece.kind)
            yield piece._replace(start=start)


def cursor_over(statement: Statement, registry: Registry) -> Cursor:
    """Over the statement's own text, with no placeholders."""
    tokens = [
        token._replace(text=statement.syntax.text_of(token)) for token in statement.syntax.tokens
    ]
    return Cursor(tokens, registry)


def body_cursor(op: Op, registry: Registry) -> tuple[Cursor, dict[str, AttributeSyntax]]:
    """Just past the name of an op in custom form, with its dictionary taken out; and that."""
    cursor = cursor_over(op, registry)
    cursor.index = [token.kind for token in cursor.tokens].index(kinds.OP_NAME) + 1
    return cursor, dict(take_dictionary(cursor))


def _operand_types(use: Use) -> tuple[Type, ...]:
    """The types after `:`, if there is one for each operand and they cannot be the results'."""
    lists = [(a, b) for a, b in pairwise(use.pieces) if b.kind == "types"]
    if not lists or lists[0][0].kind != ":" or (use.op.results and len(lists) == 1):
        return ()
    listed, operands = lists[0][1].types, sum(piece.kind == "operand" for piece in use.pieces)
    return listed if len(listed) == operands == len(use.op.uses) else ()


def _result_types(use: Use) -> tuple[Type, ...]:
    """The types that end the op, where no operand is left for them: `@g : T`, `%a : T to U`."""
    ending = [piece.kind for piece in use.pieces[-3:]]
    is_constant = not use.op.uses and ending[-2:] == [":", "types"]
    is_cast = ending == ["types", "word", "types"]
    listed = use.pieces[-1].types if is_constant or is_cast else ()
    return listed if len(listed) == len(use.op.results) else ()


def mark_results(uses: list[Use]) -> None:
    """The types after the last `->` are the results, unless a use names another number of them."""
    places: dict[Use, int] = {}
    for use in uses:
        shape = [piece.kind for piece in use.pieces]
        place = max((index + 1 for index, kind in enumerate(shape) if kind == "->"), default=0)
        if place and shape[place : place + 2] in (["types"], ["types", "region"]):
            if use.results and len(use.results) != len(use.pieces[place].types):
                return
            places[use] = place
    for use, place in places.items():
        use.pieces[place] = use.pieces[place]._replace(kind="results")
        use.results = use.pieces[place].types


def _is_parameter(register: Register | None, op: Op) -> bool:
    return register is not None and register.is_parameter_of(op)


def _composite(cursor: Cursor, before: str, is_own_type: bool) -> UsePiece | None:
    """A successor, an attribute or types, if the cursor is at one."""
    start, token = cursor.mark(), cursor.token
    is_expected = before in (":", "->")
    piece = None
    try:
        if token.kind == kinds.BLOCK:
            piece = UsePiece("successor", read_successor(cursor).token.text)
        elif token.kind == kinds.DIALECT_ATTRIBUTE and not is_expected:
            piece = UsePiece("attribute", read_attribute(cursor).first.text)
        elif _sees_numbers(cursor):
            _skip_brackets(cursor)
            piece = UsePiece("numbers", token.text)
        elif is_own_type:
            piece = UsePiece("own-type", types=(read_type_before_arrow(cursor).type,))
        elif is_expected or token.kind in (kinds.WORD, kinds.DIALECT_TYPE):
            piece = UsePiece(
                "types", token.text, _read_types(cursor, is_before_arrow=before != "->")
            )
    except (Mismatch, PastLimit):
        piece = None
    if piece is None or has_stray_word(cursor, start[1]):
        cursor.back_up(start)
        return None
    return piece


def _sees_numbers(cursor: Cursor) -> bool:
    """Whether the op starts with a constant such as `[[1, 2], [3, 4]]`."""
    if not (cursor.sees("[") and cursor.previous.kind == kinds.OP_NAME):
        return False
    start = cursor.mark()
    _skip_brackets(cursor)
    inside = cursor.tokens[start[0] : cursor.index]
    cursor.back_up(start)
    found = {token.text if token.kind == kinds.PUNCTUATION else token.kind for token in inside}
    return {"[", "]"} < found <= {"[", "]", ",", kinds.INTEGER, kinds.FLOAT}


def _skip_brackets(cursor: Cursor) -> None:
    depth = BRACKETS[cursor.advance().text]
    while depth and cursor.token.kind != kinds.END:
        depth += BRACKETS.get(cursor.advance().text, 0)


def _read_types(cursor: Cursor, is_before_arrow: bool) -> tuple[Type, ...]:
    """A list, unless what follows its first comma is a word that is no type."""
    start = cursor.mark()
    listed = read_type_list(cursor, True, is_before_arrow)
    if has_stray_word(cursor, start[1]):
        cursor.back_up(start)
        listed = read_type_list(cursor, False, is_before_arrow)
    return listed.types


def has_stray_word(cursor: Cursor, since: int) -> bool:
    return any(map(is_stray_word, cursor.notes[since:]))


def is_stray_word(note: object) -> bool:
    """Where a type may stand, any word is taken for one, and then found not to exist."""
    if not isinstance(note, ParseError):
        return False
    return note.code == "unknown-type" and note.first.kind == kinds.WORD


def _simple(cursor: Cursor) -> UsePiece:
    is_number = sees_number(cursor)
    token = cursor.advance()
    if is_number:
        return UsePiece("number", token.text)
    is_punctuation = token.kind == kinds.PUNCTUATION
    return UsePiece(
        token.text if is_punctuation else _KINDS.get(token.kind, token.kind), token.text
    )
