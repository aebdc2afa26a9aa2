"""The statement that is being typed, read up to the word under the cursor."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from mie_lsp.analysis.surroundings import as_intended
from mie_lsp.asm.cursor import PastLimit
from mie_lsp.asm.op_names import PREFIXES, Named, look_up
from mie_lsp.base import limits
from mie_lsp.base.text import BLANKS, Position, Span
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.nodes import Module, Op, Region
from mie_lsp.ir.walk import locate, statements_at
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.lines import COMMENT_STARTS, code_of, end_of_code, is_continued
from mie_lsp.syntax.parser import parse
from mie_lsp.syntax.tokens import Token

SIGILS = "%$^@!#" + PREFIXES
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_MOST_FOREIGN_LINES = 20

_rest_of_word = re.compile(r"(?:[A-Za-z0-9_.]|-(?!>))*").match
_leading_sizes = re.compile(r"(?<=<)(?:\*x|(?:(?:[0-9]+|\?)x)+)").match
_is_times = re.compile(r"[\w?]\*").fullmatch

Stage = Literal["start", "name", "label", "body", "other"]
"""`start`: first on its line, where an op or a clause may begin. `name`: where only an op name
may. `label`: inside a label. `body`: after an op name. `other`: on any other line."""


class Word(NamedTuple):
    span: Span
    text: str
    typed: str
    """The part before the cursor."""

    @property
    def sigil(self) -> str:
        return sigil_of(self.typed)


class OpStart(NamedTuple):
    """The start of an op."""

    op: Op
    name: Token
    named: Named
    tokens: list[Token]
    """From after the name, with their real text."""


@dataclass
class Typed:
    module: Module
    registry: Registry
    region: Region
    word: Word
    following: str
    """The code after the word on its line."""
    in_string: bool
    stage: Stage = "other"
    op: Op | None = None
    tokens: Sequence[Token] = ()
    """Those before the word; of an op, from after its name."""
    results: int = 0
    """How many the line names."""
    header: OpStart | None = None
    """In the `body` the op itself; at the `start`, the op that a clause would continue."""

    @cached_property
    def intended_region(self) -> Region:
        return as_intended(self.region)


def typed_at(module: Module, registry: Registry, position: Position) -> Typed | None:
    """None in a comment, and in a text that is past a limit."""
    text, row = module.text, position.row
    if row >= len(text.lines):
        return None
    line = text.line(row)
    word = _word_at(line, position)
    if word is None:
        return None
    region, _, op = locate(module, row)
    first = row
    while op and first > op.row and is_continued(text.lines[first - 1]):
        first -= 1
    before = text.slice(Span(Position(first, 0), word.span.start))
    if max(len(before), len(line)) > limits.LINE_CHARACTERS:
        return None
    following = code_of(line[word.span.end.column :])
    typed = Typed(module, registry, region, word, following, word.typed[:1] == '"', op=op)
    try:
        _read(typed, before.lstrip(BLANKS), first)
    except PastLimit:
        return None
    return typed


def sigil_of(text: str) -> str:
    return text[0] if text and text[0] in SIGILS else ""


def open_bracket(tokens: Sequence[Token], openers: str = "([{<") -> tuple[int, int] | None:
    """The index of the innermost such bracket that is still open, and the commas directly in it."""
    stack: list[list[int]] = []
    for index, token in enumerate(tokens):
        if token.kind != kinds.PUNCTUATION:
            continue
        if token.text in ("(", "[", "{", "<"):
            stack.append([index, 0])
        elif stack and token.text in (")", "]", "}", ">"):
            stack.pop()
        elif stack and token.text == ",":
            stack[-1][1] += 1
    return next(((i, commas) for i, commas in reversed(stack) if tokens[i].text in openers), None)


def _word_at(line: str, position: Position) -> Word | None:
    row, column = position
    start = end_of_code(line[:column])
    if start < column:
        if line.startswith(COMMENT_STARTS, start):
            return None
        end = column
    else:
        start = len(line[:column].rstrip(_NAME_CHARACTERS))
        if start and line[start - 1] in SIGILS and not _is_times(line[max(0, start - 2) : start]):
            start -= 1
        # In `<2x3xf32>` the element's type is a word of its own.
        if sizes := _leading_sizes(line, line.rfind("<", 0, column) + 1, column):
            start = max(start, sizes.end())
        is_before_sigil = start == column and sigil_of(line[column:])
        rest = _rest_of_word(line, column + 1 if is_before_sigil else column)
        assert rest
        end = rest.end()
    return Word(Span.on_row(row, start, end), line[start:end], line[start:column])


def _read(typed: Typed, before: str, row: int) -> None:
    """`before` is the line that starts on `row`, up to the word."""
    # With a word after it, a last `{` opens a dictionary and a last name is whole.
    parsed = parse(f"{before} _")
    tokens = parsed.tokens[:-1]
    if not tokens or before[0] == "}" or tokens[0].kind == kinds.WORD:
        _continue_earlier_op(typed, before, row)
    elif parsed.name and typed.op:
        body = tokens[parsed.body_start :]
        typed.stage, typed.tokens, typed.results = "body", body, len(parsed.results)
        typed.header = _header(typed, typed.op, parsed.name, body)
    elif len(tokens) == parsed.body_start and tokens[-1].text in ("=", ":"):
        typed.stage, typed.results = "name", len(parsed.results)
    else:
        typed.stage = "label" if len(tokens) <= parsed.label_end else "other"
        typed.tokens = tokens


def _continue_earlier_op(typed: Typed, before: str, row: int) -> None:
    op = _op_before(typed, row)
    if not before:
        typed.stage = "start"
    if op is None or op.syntax.name is None:
        return
    name = op.syntax.name
    parsed = parse(f"{name.text} {before.removeprefix('}')} _")
    tokens = [
        token._replace(text=op.syntax.text_of(token), slot=-1)
        for token in op.syntax.tokens
        if token.order > name.order and op.syntax.row_of(token) < row
    ]
    tokens += parsed.tokens[1:-1]
    typed.header = _header(typed, op, name, tokens)
    if before:
        typed.stage, typed.op, typed.tokens = "body", op, tokens


def _op_before(typed: Typed, row: int) -> Op | None:
    """The op that the row is a later line of, or else the last one above it in its block."""
    region, offset = typed.region, row - typed.region.row
    for _ in range(_MOST_FOREIGN_LINES):
        _, op = statements_at(region, offset - 1)
        if op is None or op.syntax.style != "invalid":
            return op
        offset = op.offset
    return None


def _header(typed: Typed, op: Op, name: Token, tokens: list[Token]) -> OpStart:
    named = look_up(name, tokens[0] if tokens else None, typed.registry)
    return OpStart(op, name, named, tokens)
