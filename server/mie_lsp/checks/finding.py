"""What a check reports. It points into the IR, so it stays true while lines move."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Protocol

from mie_lsp.base.diagnostics import Diagnostic, Related, Severity
from mie_lsp.base.spelling import did_you_mean, shortened
from mie_lsp.base.text import Text
from mie_lsp.ir.nodes import Block, Op, Register, Statement
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token


class Reportable(Protocol):
    def order(self) -> tuple[int, int, str, str]:
        """Sorts as the text does. It starts with the row."""

    def to_diagnostic(self, severity: Severity, text: Text) -> Diagnostic: ...


class Run(Protocol):
    """Those of one code, in the order of the text. Counting them may cost less than listing."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Reportable]: ...


Reportables = Mapping[str, Run]
"""By code."""


class Elsewhere(NamedTuple):
    statement: Statement
    token: Token
    message: str


class Finding:
    __slots__ = (
        "_shown",
        "_token",
        "code",
        "is_suggested",
        "last",
        "message",
        "related",
        "replacement",
        "statement",
        "suggest",
    )

    def __init__(
        self,
        code: str,
        statement: Statement,
        token: Token | int,
        message: str,
        related: Elsewhere | None = None,
        last: Token | None = None,
        replacement: str | None = None,
        suggest: Callable[[], str | None] | None = None,
    ) -> None:
        """A lexeme's slot for `token` saves making tokens for a finding that is not shown."""
        self.code, self.statement, self._token = code, statement, token
        self.message = message
        """`{found}` stands for the text that is at fault."""
        self.related, self.last, self.replacement = related, last, replacement
        self.suggest = suggest
        """Searches for the name that was meant. Only a finding that is shown pays for that."""
        self.is_suggested = False
        self._shown: Diagnostic | None = None

    @property
    def token(self) -> Token:
        if isinstance(self._token, int):
            self._token = self.statement.syntax.token_in(self._token)
        return self._token

    @staticmethod
    def of(error: ParseError, statement: Statement) -> Finding:
        code, first, last, message, replacement, related = error
        elsewhere = Elsewhere(statement, *related) if related else None
        return Finding(code, statement, first, message, elsewhere, last, replacement)

    @staticmethod
    def at_name(code: str, op: Op, message: str, related: Elsewhere | None = None) -> Finding:
        assert op.syntax.name
        return Finding(code, op, op.syntax.name, message, related)

    def order(self) -> tuple[int, int, str, str]:
        return self.statement.row_of(self.token), self.token.order, self.code, self.message

    def to_diagnostic(self, severity: Severity, text: Text) -> Diagnostic:
        """It is the same object as before, if nothing has moved."""
        if self.suggest and not self.is_suggested:
            self.replacement, self.is_suggested = self.suggest(), True
        shown = self._shown
        if shown and shown.severity is severity and shown.replacement == self.replacement:
            shown = self._moved(shown)
        else:
            shown = None
        shown = self._shown = shown or self._diagnostic(severity, text)
        return shown

    def _moved(self, shown: Diagnostic) -> Diagnostic | None:
        """None if more than its row may have changed."""
        span, other = shown.span, self.related
        if span.start.row != span.end.row:
            return None
        if other and shown.related[0].span.start.row != other.statement.row_of(other.token):
            return None
        rows = self.statement.row_of(self.token) - span.start.row
        return shown._replace(span=span.moved(rows)) if rows else shown

    def _diagnostic(self, severity: Severity, text: Text) -> Diagnostic:
        span = self.statement.syntax.span_of(self.token, self.last)
        message = self.message
        if "{found}" in message:
            message = message.replace("{found}", shortened(" ".join(text.slice(span).split())))
        if self.suggest:
            message += did_you_mean(self.replacement)
        related: tuple[Related, ...] = ()
        if other := self.related:
            related = (Related(other.statement.syntax.span_of(other.token), other.message),)
        return Diagnostic(self.code, severity, span, message, related, self.replacement)


def name_of(op: Op, message: str) -> Elsewhere:
    assert op.syntax.name
    return Elsewhere(op, op.syntax.name, message)


def label_of(block: Block, message: str) -> Elsewhere:
    assert block.syntax.label
    return Elsewhere(block, block.syntax.label.name, message)


def definition_of(register: Register, message: str = "defined here") -> Elsewhere:
    return Elsewhere(register.owner, register.token, message)
