"""Owns the parser's cache, so that each shape is parsed and matched once."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from mie_lsp.asm.cache.filling import FilledShape
from mie_lsp.asm.cache.holes import Piece, Split, Splitter
from mie_lsp.asm.cache.shapes import ParsedShape, read_shape
from mie_lsp.asm.cursor import NeedsLiterals, Vocabulary
from mie_lsp.asm.statement_parser import StatementParser
from mie_lsp.asm.type_rules import solve_shape
from mie_lsp.base import limits
from mie_lsp.base.cache import remember
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.template import TemplateInstance, TemplateTypes
from mie_lsp.ir.types import Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.parser import Parsed, parse
from mie_lsp.syntax.skeleton import split_skeleton

_MOST_SHAPES: Final = 4096
"""Each takes a few kilobytes."""
_MOST_PARSED: Final = 2048
"""Of skeletons that were parsed as they are. They are as big, and typing makes one for each key."""
_MOST_FILLED: Final = 32_768
"""Of skeletons, and of lists of types for a shape. Each takes a few hundred bytes."""
_LONGEST_SKELETON: Final = 2000

_SCAN_ERRORS = {
    "unclosed": ("syntax", "expected a `}` to close this region"),
    "too-deep": ("limit", f"regions nest more than {limits.NESTING} deep"),
    "too-long": ("limit", f"a line holds at most {limits.LINE_CHARACTERS:,} characters"),
}


class ScanError(NamedTuple):
    """An error that the line scan found, and that the statement's own text does not show."""

    kind: Literal["unclosed", "too-deep", "too-long"]
    body: int = 0
    """Which of the op's regions with a body is at fault."""


class Context:
    def __init__(self, vocabulary: Vocabulary, uses_shapes: bool = True) -> None:
        """Without shapes each skeleton is parsed as it is, which tests hold the shapes to."""
        self.vocabulary, self.uses_shapes = vocabulary, uses_shapes
        self.by_skeleton: dict[str, TemplateInstance] = {}
        """The filled shapes that depend on nothing else, as most do."""
        self._by_holes: dict[tuple[object, ...], TemplateInstance] = {}
        """Those whose types hold numbers, by their shape and what fills it."""
        self._splitter = Splitter(vocabulary)
        self._shapes: dict[str, ParsedShape | None] = {}
        self._types: dict[tuple[ParsedShape, tuple[Type, ...]], TemplateTypes | None] = {}
        self._parsed: dict[tuple[str, bool, ScanError | None], TemplateInstance | None] = {}
        """By skeleton, whether that has its literals, and scan error. None if it needs them."""

    def read(
        self, text: str, scan_error: ScanError | None = None
    ) -> tuple[TemplateInstance, tuple[str, ...]]:
        skeleton, lexemes = split_skeleton(text)
        known = None if scan_error else self.by_skeleton.get(skeleton)
        return known or self.read_new(skeleton, text, scan_error), tuple(lexemes)

    def read_new(
        self, skeleton: str, text: str, scan_error: ScanError | None = None
    ) -> TemplateInstance:
        """For a skeleton that `by_skeleton` lacks."""
        if parsed := self._parsed.get((skeleton, False, scan_error)):
            return parsed
        if self.uses_shapes and not scan_error and len(skeleton) <= _LONGEST_SKELETON:
            split = self._splitter.split(skeleton, text)
            if split and (filled := self._fill(skeleton, split)):
                return filled
        instance = self._parse(skeleton, False, scan_error) or self._parse(text, True, scan_error)
        assert instance
        return instance

    def parse_op(self, text: str) -> Op:
        instance, lexemes = self.read(text)
        return Op(instance, lexemes, 0)

    def clear(self) -> None:
        self.by_skeleton.clear()
        self._by_holes.clear()
        self._splitter.pieces.clear()
        self._shapes.clear()
        self._types.clear()
        self._parsed.clear()

    def _fill(self, skeleton: str, split: Split) -> TemplateInstance | None:
        shape = self._shapes.get(split.shape)
        if shape is None and split.shape not in self._shapes:
            shape = read_shape(split, self.vocabulary)
            remember(self._shapes, split.shape, shape, _MOST_SHAPES)
        if shape is None or not shape.fits(split.holes):
            return None
        types = self._types_for(shape, split.holes)
        if types is None:
            return None
        filled: TemplateInstance = FilledShape(shape, split.holes, types)
        if not split.has_literals:
            return remember(self.by_skeleton, skeleton, filled, _MOST_FILLED)
        key = (shape, *split.holes)
        return self._by_holes.get(key) or remember(self._by_holes, key, filled, _MOST_FILLED)

    def _types_for(self, shape: ParsedShape, holes: list[Piece]) -> TemplateTypes | None:
        """None if they show a wrong count, which breaks the op."""
        listed: list[Type] = []
        dialects: list[str] = []
        for index in shape.type_holes:
            spelled = holes[index].spelled
            assert spelled
            listed.append(spelled.type)
            dialects += spelled.unknown_dialects
        key = (shape, tuple(listed))
        if key in self._types:
            return self._types[key]
        types = TemplateTypes(shape.template, shape.placeholders, key[1])
        if dialects:
            types.unknown_dialects += tuple(dialects)
            types.is_plain = False
        is_whole = solve_shape(shape.template, types)
        return remember(self._types, key, types if is_whole else None, _MOST_FILLED)

    def _parse(
        self, skeleton: str, has_literals: bool, scan_error: ScanError | None
    ) -> TemplateInstance | None:
        key = (skeleton, has_literals, scan_error)
        if key in self._parsed:
            return self._parsed[key]
        parsed = parse(skeleton)
        error = _error_of(scan_error, parsed) if scan_error else None
        instance: TemplateInstance | None
        try:
            template = StatementParser(parsed, self.vocabulary, has_literals, error).read()
            instance = TemplateInstance.of(template)
        except NeedsLiterals:
            instance = None
        if len(skeleton) <= _LONGEST_SKELETON:
            remember(self._parsed, key, instance, _MOST_PARSED)
        return instance


def _error_of(scan_error: ScanError, parsed: Parsed) -> ParseError | None:
    kind = kinds.STRAY if scan_error.kind == "too-long" else kinds.REGION
    tokens = [token for token in parsed.tokens if token.kind == kind]
    if scan_error.body >= len(tokens):
        return None
    code, message = _SCAN_ERRORS[scan_error.kind]
    return ParseError(code, tokens[scan_error.body], tokens[scan_error.body], message)
