"""Names that stand in the text, but that the parser took for neither a definition nor a use."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.diagnostics import CODES, Severity
from mie_lsp.base.text import Position
from mie_lsp.ir.nodes import Block, Op
from mie_lsp.ir.syntax import Syntax
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.lines import end_of_code
from mie_lsp.syntax.skeleton import split_at_lexemes
from mie_lsp.syntax.tokens import Token


class UnreadName(NamedTuple):
    name: str
    """With its sigil. A string has `@`."""
    row: int
    cause: str
    """Why its line was not understood, as a clause."""


def unread_names(statement: Block | Op, lines: Sequence[str]) -> Iterator[UnreadName]:
    syntax = statement.syntax
    if not isinstance(statement, Op) and syntax.style != "none":
        return  # The op on the label's line stands for both.
    read = {statement.syntax.span_of(token).start for token in _read_tokens(statement)}
    may_quote = _limit_of(syntax) is not None or _may_hide_symbol(statement)
    cause = cause_of(syntax)
    for row in _own_rows(statement):
        column, line = 0, lines[row]
        if line.startswith("//", end := end_of_code(line)):
            line = line[:end]
        for index, text in enumerate(split_at_lexemes(line)):
            if index % 2 and Position(row, column) not in read:
                if text[0] in "%^@":
                    yield UnreadName(text, row, cause)
                elif text[0] == '"' and may_quote:
                    yield UnreadName("@" + text.strip('"'), row, cause)
            column += len(text)


def find_unread(
    statements: Iterable[Block | Op], lines: Sequence[str], names: Collection[str]
) -> UnreadName | None:
    """The first of these names that is unread. Most statements cost one look at their lexemes."""
    spellings = {*names, *(f'"{name[1:]}"' for name in names if name[0] == "@")}
    for statement in statements:
        if not spellings.isdisjoint(statement.syntax.lexemes) or _limit_of(statement.syntax):
            for each in unread_names(statement, lines):
                if each.name in names:
                    return each
    return None


def has_error(syntax: Syntax) -> bool:
    """A warning or a hint, as on a legacy spelling, leaves no doubt about what the text means."""
    found = (*syntax.errors, *(syntax.label.errors if syntax.label else ()))
    is_error = (CODES[each.code].severity == Severity.ERROR for each in found)
    return syntax.fatal_error is not None or any(is_error)


def cause_of(syntax: Syntax) -> str:
    if limit := _limit_of(syntax):
        return f"it is past a limit: {limit.message}"
    return "it has an error" if has_error(syntax) else "no dialect says what the name means there"


def _limit_of(syntax: Syntax) -> ParseError | None:
    if syntax.fatal_error and syntax.fatal_error.code == "limit":
        return syntax.fatal_error
    return (
        next((f for f in syntax.label.errors if f.code == "limit"), None) if syntax.label else None
    )


def _may_hide_symbol(statement: Block | Op) -> bool:
    is_broken = isinstance(statement, Op) and statement.is_broken
    intended = statement.intended if is_broken else None
    parts = intended.with_role("attribute") if intended else ()
    return any(part.kind == "symbol" for part in parts)


def _read_tokens(statement: Block | Op) -> Iterator[Token]:
    syntax = statement.syntax
    yield from (*syntax.results, *syntax.references)
    yield from (each.token for each in syntax.uses)
    yield from (each.token for each in syntax.successors)
    yield from (each.token for region in syntax.regions for each in region.parameters)
    if syntax.symbol:
        yield syntax.symbol
    if syntax.label:
        yield from (syntax.label.name, *(each.token for each in syntax.label.parameters))
    for key, attribute in syntax.attributes.items():
        part = statement.intended.parts.get(key) if statement.intended else None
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
