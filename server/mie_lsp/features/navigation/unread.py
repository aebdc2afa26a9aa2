"""Names that stand in the text, but that the parser took for neither a definition nor a use."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.text import Position
from mie_lsp.ir.nodes import Block, Op
from mie_lsp.ir.syntax_nodes import ParseError, StatementTemplate
from mie_lsp.syntax.skeleton import split_at_lexemes
from mie_lsp.syntax.tokens import Token


class UnreadName(NamedTuple):
    name: str
    """With its sigil. A string has `@`."""
    row: int
    cause: str
    """Why its line was not understood, as a clause."""


def unread_names(statement: Block | Op, lines: Sequence[str]) -> Iterator[UnreadName]:
    form = statement.form
    if not isinstance(statement, Op) and form.style != "none":
        return  # The op on the label's line stands for both.
    read = {statement.span_of(token).start for token in _read_tokens(statement)}
    may_quote = _limit_of(form) is not None or (form.is_broken and _takes_symbol(form))
    cause = cause_of(form)
    for row in _own_rows(statement):
        column = 0
        for index, text in enumerate(split_at_lexemes(lines[row])):
            if index % 2 and Position(row, column) not in read:
                if text[0] in "%^@":
                    yield UnreadName(text, row, cause)
                elif text[0] == '"' and may_quote:
                    yield UnreadName("@" + text.strip('"'), row, cause)
            column += len(text)


def find_unread(
    statements: Iterable[Block | Op], lines: Sequence[str], names: Collection[str]
) -> UnreadName | None:
    """The first of these names that is unread. Most statements cost one look at their values."""
    spellings = {*names, *(f'"{name[1:]}"' for name in names if name[0] == "@")}
    for statement in statements:
        if not spellings.isdisjoint(statement.values) or _limit_of(statement.form):
            for each in unread_names(statement, lines):
                if each.name in names:
                    return each
    return None


def has_error(form: StatementTemplate) -> bool:
    return bool(form.fatal_error or form.errors or (form.label and form.label.errors))


def cause_of(form: StatementTemplate) -> str:
    if limit := _limit_of(form):
        return f"it is past a limit: {limit.message}"
    return "it has an error" if has_error(form) else "no dialect says what the name means there"


def _limit_of(form: StatementTemplate) -> ParseError | None:
    if form.fatal_error and form.fatal_error.code == "limit":
        return form.fatal_error
    return next((f for f in form.label.errors if f.code == "limit"), None) if form.label else None


def _takes_symbol(form: StatementTemplate) -> bool:
    parts = form.intended.with_role("attribute") if form.intended else ()
    return any(part.kind == "symbol" for part in parts)


def _read_tokens(statement: Block | Op) -> Iterator[Token]:
    form = statement.form
    if isinstance(statement, Op):
        yield from (*form.results, *form.references)
    yield from (each.token for each in form.operands)
    yield from (each.token for each in form.successors)
    yield from (each.token for region in form.regions for each in region.parameters)
    if form.symbol:
        yield form.symbol
    if form.label:
        yield from (form.label.name, *(each.token for each in form.label.parameters))
    for key, attribute in form.attributes.items():
        part = form.intended.parts.get(key) if form.intended else None
        if part and part.kind == "name":
            yield from (each.token for each in attribute.items or (attribute,))


def _own_rows(statement: Block | Op) -> Iterator[int]:
    """Those of a region that is too deep to be analysed count too."""
    first = row = statement.row
    for region in statement.regions if isinstance(statement, Op) else ():
        if region.blocks:
            yield from range(row, first + region.offset)
            row = first + region.offset + region.height
    yield from range(row, first + statement.height)
