"""Semantic tokens, in the protocol's standard types and modifiers."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from heapq import heappop, heappush, merge
from itertools import accumulate
from typing import NamedTuple

from mie_lsp.analysis.symbols import find_certain
from mie_lsp.features.navigation.outline import kind_of, symbol_token
from mie_lsp.ir.definitions import FUNCTION, OpDefinition
from mie_lsp.ir.log import foreign_rows
from mie_lsp.ir.nodes import Block, Module, Op
from mie_lsp.ir.syntax import Syntax
from mie_lsp.ir.syntax_nodes import AttributeSyntax, TypeSyntax
from mie_lsp.ir.types import CROSS
from mie_lsp.ir.walk import statements_between
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.skeleton import split_at_lexemes
from mie_lsp.syntax.tokens import Token

TYPES = (
    "variable",
    "parameter",
    "namespace",
    "function",
    "class",
    "property",
    "method",
    "keyword",
    "macro",
    "type",
    "decorator",
    "enumMember",
    "number",
    "string",
    "comment",
)
MODIFIERS = ("declaration", "modification", "static", "defaultLibrary")
DECLARATION, MODIFICATION, STATIC, DEFAULT_LIBRARY = (1 << bit for bit in range(len(MODIFIERS)))

_Class = tuple[str, int]
"""A type and the bits of its modifiers."""

_BY_KIND: dict[str, _Class] = {
    kinds.REGISTER: ("variable", 0),
    kinds.MACHINE_REGISTER: ("variable", DEFAULT_LIBRARY),
    kinds.BLOCK: ("namespace", 0),
    kinds.SYMBOL: ("variable", STATIC),
    kinds.DIALECT_TYPE: ("type", 0),
    kinds.DIALECT_ATTRIBUTE: ("decorator", 0),
    kinds.INTEGER: ("number", 0),
    kinds.FLOAT: ("number", 0),
    kinds.STRING: ("string", 0),
    kinds.UNCLOSED_STRING: ("string", 0),
    kinds.WORD: ("keyword", 0),
    kinds.NAME: ("keyword", 0),
}
_BY_PREFIX = {"~": ("macro", 0), "+": ("method", 0), "*": ("keyword", DEFAULT_LIBRARY)}
_SYMBOL_TYPES = {"function": "function", "class": "class", "field": "property"}
_WORD_TYPES = {"message": "method", "word": "property", "enum": "enumMember"}


class SemanticToken(NamedTuple):
    row: int
    start: int
    end: int
    type: str
    modifiers: int


class _Planned(NamedTuple):
    """A token's class, as far as the skeleton tells."""

    token: Token
    type: str
    modifiers: int
    operand: int | None
    is_symbol: bool


def semantic_tokens(module: Module, first_row: int, last_row: int) -> Iterator[SemanticToken]:
    """Those on the rows, in the order of the text."""
    return merge(_comments(module, first_row, last_row), _code(module, first_row, last_row))


def _code(module: Module, first_row: int, last_row: int) -> Iterator[SemanticToken]:
    waiting: list[SemanticToken] = []
    """A heap. What an op has after its regions waits for the statements inside them."""
    plans: dict[Hashable, list[_Planned]] = {}
    for statement in statements_between(module, first_row, last_row):
        syntax, lexemes, top = statement.syntax, statement.syntax.lexemes, statement.row
        while waiting and waiting[0].row < top:
            yield heappop(waiting)
        if isinstance(statement, Block) and syntax.style != "none":
            continue  # The op on the label's line has all of the line's tokens.
        if (plan := plans.get(syntax.key)) is None:
            plan = plans[syntax.key] = _plan(statement)
        lengths = [0, *accumulate(map(len, lexemes))]
        for token, type_, modifiers, operand, is_symbol in plan:
            row = top + token.line if token.region < 0 else statement.syntax.row_of(token)
            if not first_row <= row <= last_row:
                continue
            if isinstance(statement, Op):
                if operand is not None:
                    type_, modifiers = _operand_class(statement, operand)
                elif is_symbol:
                    type_, modifiers = _symbol_class(statement, token)
            start = token.column + lengths[token.end_slot] - lengths[token.first_slot]
            end = start + len(lexemes[token.slot] if token.slot >= 0 else token.text)
            heappush(waiting, SemanticToken(row, start, end, type_, modifiers))
    yield from sorted(waiting)


def _comments(module: Module, first_row: int, last_row: int) -> Iterator[SemanticToken]:
    foreign = foreign_rows(module, range(first_row, last_row + 1))
    for row, line in enumerate(module.text.lines[first_row : last_row + 1], first_row):
        if row in foreign:
            continue
        if ";" in line and len(parts := split_at_lexemes(line)) > 1 and parts[-2][0] == ";":
            end = len(line) - len(parts[-1])
            yield SemanticToken(row, end - len(parts[-2]), end, "comment", 0)


def _operand_class(op: Op, index: int) -> _Class:
    register = op.uses[index]
    if register is None or register.index >= 0:
        return "variable", 0
    is_own = register.owner is op and register.token is op.syntax.uses[index].token
    return "parameter", DECLARATION if is_own else 0


def _symbol_class(op: Op, token: Token) -> _Class:
    is_own = token is symbol_token(op)
    definer = op if is_own else find_certain(op.region, op.syntax.symbol_name(token))
    kind = kind_of(definer) if definer else "function" if token is op.syntax.callee else None
    type_ = _SYMBOL_TYPES.get(kind or "", "variable")
    modifiers = DECLARATION if is_own else 0
    return type_, (modifiers | STATIC) if type_ == "variable" else modifiers


def _plan(statement: Block | Op) -> list[_Planned]:
    syntax = statement.syntax
    classes = dict(_roles(syntax, statement.definition if isinstance(statement, Op) else None))
    operands = {
        operand.token: index
        for index, operand in enumerate(syntax.uses)
        if operand.token.kind == kinds.REGISTER
    }
    symbols = {syntax.symbol, *syntax.references}
    return [
        _Planned(token, *class_, operands.get(token), token in symbols)
        for token in syntax.tokens
        if (class_ := classes.get(token) or _lexical_class(token))
    ]


def _lexical_class(token: Token) -> _Class | None:
    if token.kind == kinds.OP_NAME:
        return _BY_PREFIX.get(token.text[0], ("keyword", 0))
    return ("type", DEFAULT_LIBRARY) if token.text == "void" else _BY_KIND.get(token.kind)


def _roles(syntax: Syntax, definition: OpDefinition | None) -> Iterator[tuple[Token, _Class]]:
    """The tokens whose kind alone does not tell their class."""
    parameters = [each for region in syntax.regions for each in region.parameters]
    if syntax.label:
        yield syntax.label.name, ("namespace", DECLARATION)
        parameters += syntax.label.parameters
    for type_, tokens in (
        ("variable", syntax.results),
        ("parameter", [p.token for p in parameters]),
    ):
        for token in tokens:
            is_machine = token.kind == kinds.MACHINE_REGISTER
            written = ("variable", DEFAULT_LIBRARY | MODIFICATION)
            yield token, written if is_machine else (type_, DECLARATION)
    for mention in syntax.mentions:
        if isinstance(mention, TypeSyntax) and mention.first.kind != kinds.PUNCTUATION:
            is_short = mention.first.kind == kinds.WORD
            yield mention.first, ("type", DEFAULT_LIBRARY if is_short else 0)
        if mention.first.kind == kinds.DIALECT_TYPE:
            # The lexer takes all but the first size of `2x3xf32` for one word.
            for token in syntax.tokens_between(mention.first, mention.last):
                if token.kind == kinds.WORD and token.text[0] == CROSS and not token.is_spaced:
                    yield token, ("type", 0)
    yield from ((number.token, ("number", 0)) for number in syntax.numbers)
    for name, attribute in syntax.attributes.items():
        part = definition.parts.get(name) if definition else None
        if attribute.key:
            yield attribute.key, ("property", 0)
        elif part and part.kind in _WORD_TYPES:
            is_declared = (
                definition is not None and FUNCTION in definition.traits and part.kind != "enum"
            )
            class_ = _WORD_TYPES[part.kind], DECLARATION if is_declared else 0
            yield from ((token, class_) for token in _words(syntax, attribute))


def _words(syntax: Syntax, attribute: AttributeSyntax) -> Iterator[Token]:
    for token in syntax.tokens:
        if (
            token.kind == kinds.WORD
            and attribute.first.order <= token.order <= attribute.last.order
        ):
            yield token
