"""Fills a shape's holes: gives the template that parsing the whole skeleton would give."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any, Final

from mie_lsp.asm.cache.holes import INDENTATION, Piece
from mie_lsp.asm.cache.shapes import ParsedShape
from mie_lsp.asm.cache.spelled_types import TypeTokens
from mie_lsp.asm.cursor import UnknownDialect
from mie_lsp.asm.op_names import unknown_dialect
from mie_lsp.asm.statement_parser import StatementParser
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.template import StatementTemplate, TemplateInstance, TemplateTypes
from mie_lsp.ir.types import Type
from mie_lsp.syntax.parser import parse
from mie_lsp.syntax.tokens import Token, new_token

_HOLDING_TOKENS_OR_TYPES: Final = (
    *("label", "name", "errors", "results", "stated_results", "result_mentions", "uses"),
    *("successors", "regions", "attributes", "loose_attributes", "numbers", "symbol"),
    *("references", "nested_symbols", "callee"),
)
_new_tuple: Final = tuple.__new__


class FilledShape(TemplateInstance):
    def __init__(self, shape: ParsedShape, holes: list[Piece], types: TemplateTypes) -> None:
        super().__init__(shape.template, types)
        self._source, self._holes = shape, holes

    def text_of(self, token: Token) -> str:
        """What a token of the shape stands for, if it is no lexeme."""
        starts = self._source.starts
        index = bisect_right(starts, token.order) - 1
        is_hole = index >= 0 and starts[index] == token.order
        hole = self._holes[index] if is_hole else None
        return hole.text if hole and hole.kind != INDENTATION else token.text

    def token_in(self, slot: int) -> Token:
        """One with only the indentation before it, such as a result, is placed on its own."""
        source, token = self._source, self.shape.tokens_by_slot().get(slot)
        if token is None or bisect_right(source.starts, token.order) > 1:
            return super().token_in(slot)
        added = len(self._holes[0].text) - (source.ends[0] - source.starts[0])
        return _moved(token, token.text, added, added)

    def _write_out(self) -> StatementTemplate:
        shape, types = self.shape, self.types
        filler = _Filler(self._source, self._holes, types)
        written = shape.copy()
        for field in _HOLDING_TOKENS_OR_TYPES:
            if value := getattr(shape, field):
                setattr(written, field, filler.fill(value, False))
        mentions: list[Any] = []
        dialects = [
            UnknownDialect(name, filler.fill(error.first, False))
            for name, error in shape.unknown_dialects
        ]
        for mention in shape.mentions:
            inside = filler.inside.get(mention.first.order)
            if inside and isinstance(mention, TypeSyntax) and mention.type in types.placeholders:
                mentions += inside.mentions
                dialects += inside.dialects
            else:
                mentions.append(filler.fill(mention, False))
        vocabulary = self._source.vocabulary
        written.tokens, written.mentions = tuple(filler.tokens), tuple(mentions)
        written.unknown_dialects = tuple(
            [(d.name, unknown_dialect(d, vocabulary)) for d in dialects]
        )
        written.result_types, written.signature = types.results, types.signature
        written.is_plain = types.is_plain
        written.as_unknown = self._as_unknown if shape.as_unknown else None
        return written

    def _as_unknown(self) -> StatementTemplate:
        """An unknown op's holes are read in other ways, so the skeleton is parsed as it is."""
        source = self._source
        pieces, end = [self._holes[0].text[1:]], source.ends[0]
        for index in range(1, len(self._holes)):
            pieces += [source.text[end : source.starts[index]], self._holes[index].text]
            end = source.ends[index]
        parsed = parse("".join(pieces) + source.text[end:])
        as_unknown = StatementParser(parsed, source.vocabulary, True, None).read().as_unknown
        assert as_unknown
        return as_unknown()


class _Filler:
    def __init__(self, shape: ParsedShape, holes: list[Piece], types: TemplateTypes) -> None:
        self.shape, self.types = shape, types
        self.tokens: list[Token] = []
        self.firsts: dict[Token, Token] = {}
        """For each token of the shape, the first of the tokens that it stands for."""
        self.lasts: dict[Token, Token] = {}
        self.words: dict[str, str] = {}
        self.inside: dict[int, TypeTokens] = {}
        """By the order of a placeholder's first token, its type in its place."""
        self._place_tokens(holes)

    def _place_tokens(self, holes: list[Piece]) -> None:
        shape = self.shape
        added = added_on_line = 0
        hole, skipped_to = 0, 0
        for token in shape.template.tokens:
            order = token.order
            if order < skipped_to:
                self.firsts[token] = self.lasts[token] = self.tokens[-1]
                continue
            # Each line starts with a hole, be its indentation ever so short.
            while hole < len(holes) and holes[hole].kind == INDENTATION:
                if shape.ends[hole] > order:
                    break
                added_on_line = len(holes[hole].text) - (shape.ends[hole] - shape.starts[hole])
                added += added_on_line
                hole += 1
            if hole == len(holes) or shape.starts[hole] != order:
                self._add(token, _moved(token, token.text, added, added_on_line))
                continue
            piece, skipped_to = holes[hole], shape.ends[hole]
            self.words[token.text] = piece.text
            first = _moved(token, piece.text, added, added_on_line)
            growth = len(piece.text) - (skipped_to - order)
            added += growth
            added_on_line += growth
            if piece.spelled:
                inside = _placed(piece.spelled.tokens(shape.vocabulary), first)
                self.inside[order] = inside
                self.firsts[token], self.lasts[token] = inside.tokens[0], inside.tokens[-1]
                self.tokens += inside.tokens
                # A column leaves out lexemes, of which the placeholder has one character each.
                added_on_line -= sum([len(t.text) - 1 for t in inside.tokens if t.slot >= 0])
            else:
                self._add(token, first)
            hole += 1

    def _add(self, old: Token, new: Token) -> None:
        self.firsts[old] = self.lasts[old] = new
        self.tokens.append(new)

    def _token(self, token: Token, is_last: bool) -> Token:
        if token in self.firsts:
            return self.lasts[token] if is_last else self.firsts[token]
        # It is a piece of a token, in a type that stayed in the shape.
        whole = [each for each in self.firsts if each.order <= token.order][-1]
        placed = self.firsts[whole]
        return _moved(token, token.text, placed.order - whole.order, placed.column - whole.column)

    def fill(self, value: object, is_last: bool) -> Any:
        """The value, with the real tokens and types at any depth."""
        if isinstance(value, tuple):
            kind = type(value)
            if isinstance(value, Token):
                return self._token(value, is_last)
            if kind is tuple:
                return tuple([self.fill(each, False) for each in value])
            names: tuple[str, ...] = getattr(kind, "_fields")  # noqa: B009
            items = [self.fill(value[index], name == "last") for index, name in enumerate(names)]
            return _new_tuple(kind, items)
        if isinstance(value, dict):
            return {self.words.get(key, key): self.fill(each, False) for key, each in value.items()}
        return self.types.actual(value) if isinstance(value, Type) else value


def _moved(token: Token, text: str, by: int, columns: int) -> Token:
    kind, _, slot, order, region, line, column, first, end, is_spaced = token
    order, column = order + by, column + columns
    return new_token((kind, text, slot, order, region, line, column, first, end, is_spaced))


def _placed(written: TypeTokens, at: Token) -> TypeTokens:
    """A type that was read on its own, moved to where a token is."""
    start = written.tokens[0]
    placed = {token: _beside(token, start, at) for token in written.tokens}

    def place(token: Token) -> Token:
        # A type's format may split a token, as in `2x3xf64`, and then mention one of the pieces.
        return placed.get(token) or _beside(token, start, at)

    notes: list[object] = [
        TypeSyntax(each.type, place(each.first), place(each.last)) for each in written.mentions
    ]
    notes += [UnknownDialect(each.name, place(each.token)) for each in written.dialects]
    return TypeTokens(list(placed.values()), notes)


def _beside(token: Token, start: Token, at: Token) -> Token:
    """The token, moved as far as from `start` to `at`."""
    kind, text, slot, order, _, _, column, _, end_slot, is_spaced = token
    return new_token(
        (
            kind,
            text,
            at.end_slot + slot if slot >= 0 else -1,
            at.order + order - start.order,
            at.region,
            at.line,
            at.column + column - start.column,
            at.first_slot,
            at.end_slot + end_slot,
            at.is_spaced if order == start.order else is_spaced,
        )
    )
