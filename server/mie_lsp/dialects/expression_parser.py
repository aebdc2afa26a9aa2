"""Parses the expression language of rules. Its operators bind as Python's do.

It is not Python, since parts have names such as `if-true`, a value may be unknown, and each step
must be counted.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from mie_lsp.dialects.errors import DefinitionError, Key

MOST_TOKENS = 400
DEEPEST = 20
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")

_KEYWORDS = ("and", "or", "not", "if", "else", "for", "in", "is")
_WORD = r"[A-Za-z_](?:-*\w)*"
_ADVICE = {
    "=": "write `==`",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    "?": "write `a if condition else b`",
    '"': "a string is not closed",
    "'": "a string is not closed",
}

_tokens = re.compile(
    rf"""0x[0-9A-Fa-f]{{1,100}}|\d{{1,100}}(?:\.\d+)?|\$?{_WORD}|!{_WORD}(?:\.{_WORD})+"""
    r"""|"[^"]*"|'[^']*'|[=!<>]=|\S""",
    re.ASCII,
).finditer
_is_name = re.compile(rf"\$?{_WORD}", re.ASCII).fullmatch


class ExpressionNode(NamedTuple):
    kind: str
    """number, string, name, type, call, member, index, slice, list, is, if, operator, or `for`,
    which is a `generator` where it has no brackets of its own."""
    word: str
    """The literal, the name or the operator."""
    operands: tuple[ExpressionNode, ...]
    text: str


def parse_expression(text: str, key: Key) -> ExpressionNode:
    parser = _Parser(text, key)
    if len(parser.tokens) > MOST_TOKENS:
        raise DefinitionError(key, f"an expression has at most {MOST_TOKENS} tokens; split it")
    node = parser.expression()
    if parser.token:
        raise parser.unexpected("an operator or the end")
    return node


class _Parser:
    def __init__(self, text: str, key: Key) -> None:
        self.text, self.key = text, key
        self.tokens = list(_tokens(text))
        self.index = self.depth = 0

    @property
    def token(self) -> str:
        return self.tokens[self.index][0] if self.index < len(self.tokens) else ""

    def unexpected(self, expected: str) -> DefinitionError:
        found = f"`{self.token}`" if self.token else "the end of the expression"
        advice = f"; {_ADVICE[self.token]}" if self.token in _ADVICE else ""
        return DefinitionError(self.key, f"expected {expected}, found {found}{advice}")

    def accept(self, *choices: str) -> str:
        token = self.token
        if token not in choices:
            return ""
        self.index += 1
        return token

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"`{text}`")

    def node(self, start: int, kind: str, word: str, *operands: ExpressionNode) -> ExpressionNode:
        text = self.text[self.tokens[start].start() : self.tokens[self.index - 1].end()]
        node = ExpressionNode(kind, word, operands, " ".join(text.split()))
        if _height(node) > 2 * DEEPEST:
            raise DefinitionError(self.key, "the expression is too long a chain; split it")
        return node

    def nested(self, read: Callable[[], ExpressionNode]) -> ExpressionNode:
        self.depth += 1
        if self.depth > DEEPEST:
            raise DefinitionError(self.key, f"an expression nests at most {DEEPEST} deep")
        node = read()
        self.depth -= 1
        return node

    def expression(self) -> ExpressionNode:
        start, node = self.index, self.nested(self.disjunction)
        if not self.accept("if"):
            return node
        condition = self.nested(self.disjunction)
        self.expect("else")
        return self.node(start, "if", "", condition, node, self.nested(self.expression))

    def chain(self, operand: Callable[[], ExpressionNode], *operators: str) -> ExpressionNode:
        start, node = self.index, operand()
        while operator := self.accept(*operators):
            node = self.node(start, "operator", operator, node, operand())
        return node

    def disjunction(self) -> ExpressionNode:
        return self.chain(lambda: self.chain(self.negation, "and"), "or")

    def negation(self) -> ExpressionNode:
        start = self.index
        if self.accept("not"):
            return self.node(start, "operator", "not", self.nested(self.negation))
        return self.comparison()

    def comparison(self) -> ExpressionNode:
        """`a < b < c` is `a < b and b < c`."""
        start, left = self.index, self.sum()
        if self.accept("is"):
            is_negated = self.accept("not")
            node = self.node(start, "is", self.family(), left)
            return self.node(start, "operator", "not", node) if is_negated else node
        whole = None
        while operator := self.accept(*COMPARISONS, "not"):
            if operator == "not":
                self.expect("in")
            right = self.sum()
            node = self.node(
                start, "operator", "in" if operator == "not" else operator, left, right
            )
            if operator == "not":
                node = self.node(start, "operator", "not", node)
            whole, left = self.node(start, "operator", "and", whole, node) if whole else node, right
        return whole or left

    def family(self) -> str:
        if not (_is_name(self.token) or self.token[:1] == "!"):
            raise self.unexpected("`integer`, `float` or the name of a type")
        return self.accept(self.token)

    def sum(self) -> ExpressionNode:
        return self.chain(lambda: self.chain(self.signed, "*", "/", "%"), "+", "-")

    def signed(self) -> ExpressionNode:
        start = self.index
        if self.accept("-"):
            operand = self.nested(self.signed)
            return self.node(
                start, "operator", "-", ExpressionNode("number", "0", (), "0"), operand
            )
        node = self.atom()
        while suffix := self.accept(".", "["):
            if suffix == ".":
                node = self.node(start, "member", self.name("a parameter's name", True), node)
            else:
                node = self.subscript(start, node)
        return node

    def subscript(self, start: int, node: ExpressionNode) -> ExpressionNode:
        first = ExpressionNode("number", "0", (), "0") if self.token == ":" else self.expression()
        is_slice = self.accept(":")
        last = [self.expression()] if is_slice and self.token != "]" else []
        self.expect("]")
        return self.node(start, "slice" if is_slice else "index", "", node, first, *last)

    def name(self, expected: str, may_be_keyword: bool = False) -> str:
        if not _is_name(self.token) or (self.token in _KEYWORDS and not may_be_keyword):
            raise self.unexpected(expected)
        return self.accept(self.token).removeprefix("$")

    def atom(self) -> ExpressionNode:
        start, token = self.index, self.token
        if self.accept("("):
            node = self.expression()
            self.expect(")")
            return node
        if self.accept("["):
            items = self.items("]")
            if items and items[0].kind == "generator":
                return self.node(start, "for", items[0].word, *items[0].operands)
            return self.node(start, "list", "", *items)
        if token[:1].isdigit() and token.isascii():
            return self.node(start, "number", self.accept(token))
        if len(token) > 1 and token[0] in "\"'":
            return self.node(start, "string", self.accept(token)[1:-1])
        if len(token) > 2 and token[0] == "!":
            self.accept(token)
            return self.node(start, "type", token, *(self.items(")") if self.accept("(") else ()))
        name = self.name("a value")
        if self.accept("("):
            return self.node(start, "call", name, *self.items(")"))
        return self.node(start, "name", name)

    def items(self, closer: str) -> list[ExpressionNode]:
        """With commas between them; or the one `item for name in list if condition`."""
        start, items, is_comprehension = self.index, list[ExpressionNode](), False
        while not self.accept(closer):
            if is_comprehension or (items and not self.accept(",")):
                raise self.unexpected(f"`{closer}`" if is_comprehension else f"`,` or `{closer}`")
            items.append(self.expression())
            if len(items) == 1 and self.accept("for"):
                name = self.name("a name for each item")
                self.expect("in")
                source = self.nested(self.disjunction)
                condition = [self.nested(self.disjunction)] if self.accept("if") else []
                items = [self.node(start, "generator", name, source, items[0], *condition)]
                is_comprehension = True
        return items


def _height(node: ExpressionNode) -> int:
    return 1 + max(map(_height, node.operands), default=0)
