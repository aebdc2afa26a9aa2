"""Owns the parser's cache, so that each skeleton is parsed and matched once."""

from __future__ import annotations

from typing import Literal, NamedTuple

from mie_lsp.asm.cursor import NeedsLiterals, Vocabulary
from mie_lsp.asm.statement_parser import StatementParser
from mie_lsp.base import limits
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.template import StatementTemplate
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.parser import Parsed, parse
from mie_lsp.syntax.skeleton import split_at_lexemes, split_skeleton

_MOST_TEMPLATES = 2048
_LONGEST_SKELETON = 2000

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
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.by_skeleton: dict[str, StatementTemplate] = {}
        """The templates that depend on nothing else, as most do."""
        self._others: dict[tuple[str, bool, ScanError | None], StatementTemplate | None] = {}
        """By skeleton, whether that has its literals, and scan error. None if it needs them."""

    def read(
        self, text: str, scan_error: ScanError | None = None
    ) -> tuple[StatementTemplate, list[str]]:
        skeleton, lexemes = split_skeleton(text)
        template = None if scan_error else self.by_skeleton.get(skeleton)
        template = template or self._template(skeleton, False, scan_error)
        template = template or self._template(text, True, scan_error)
        assert template
        return template, lexemes

    def parse_op(self, text: str) -> Op:
        return Op(*self.read(text), 0)

    def clear(self) -> None:
        self.by_skeleton.clear()
        self._others.clear()

    def _template(
        self, skeleton: str, has_literals: bool, scan_error: ScanError | None
    ) -> StatementTemplate | None:
        key = (skeleton, has_literals, scan_error)
        if key in self._others:
            return self._others[key]
        try:
            template = self._build(skeleton, has_literals, scan_error)
        except NeedsLiterals:
            template = None
        if len(self.by_skeleton) + len(self._others) >= _MOST_TEMPLATES:
            self.clear()
        if len(skeleton) <= _LONGEST_SKELETON:
            if template and not has_literals and not scan_error:
                self.by_skeleton[skeleton] = template
            else:
                self._others[key] = template
        return template

    def _build(
        self, skeleton: str, has_literals: bool, scan_error: ScanError | None
    ) -> StatementTemplate:
        parsed = parse(skeleton)
        error = _error_of(scan_error, parsed) if scan_error else None
        template = StatementParser(parsed, self.vocabulary, has_literals, error).read()
        template.lexeme_count = len(split_at_lexemes(skeleton)) // 2
        return template


def _error_of(scan_error: ScanError, parsed: Parsed) -> ParseError | None:
    kind = kinds.STRAY if scan_error.kind == "too-long" else kinds.REGION
    tokens = [token for token in parsed.tokens if token.kind == kind]
    if scan_error.body >= len(tokens):
        return None
    code, message = _SCAN_ERRORS[scan_error.kind]
    return ParseError(code, tokens[scan_error.body], tokens[scan_error.body], message)
