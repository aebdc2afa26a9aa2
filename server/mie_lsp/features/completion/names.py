"""Completes registers, blocks and symbols. A long list is cut to what the typed word starts."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from mie_lsp.analysis.symbols import Symbol, find_symbol, tables_around
from mie_lsp.analysis.visibility import Visible
from mie_lsp.base.spelling import shortened
from mie_lsp.features.completion.items import Candidate
from mie_lsp.features.completion.snippets import Blank, Template
from mie_lsp.features.completion.typed import Typed
from mie_lsp.ir.definitions import Constraint
from mie_lsp.ir.nodes import Block, Op, Register, Statement, SymbolTable
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.ir.walk import offset_of, statements_between
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.lines import code_of
from mie_lsp.syntax.tokens import Token
from mie_lsp.views.markup import CodeBlock

MOST_NAMES = 100
_MOST_CANDIDATES = 400
_ROWS_AROUND = 200
_LONGEST_LINE = 200


def registers(typed: Typed, wanted: Constraint) -> list[Candidate]:
    """Those of the wanted type come first, then those of no known type; the nearest first."""
    if typed.op is None:
        return []
    visible = Visible(typed.op)
    tables = visible.tables
    nearby = (register.name for register in visible.nearby())
    parameters = (register.name for register in visible.parameters())
    near = chain(islice(nearby, _MOST_CANDIDATES), islice(parameters, MOST_NAMES))
    names = _candidates(typed, "%", near, tables)
    found = [register for name in names if (register := visible.find(name))]
    if wanted.options:
        found.sort(key=lambda each: (not wanted.admits(each.type), each.type is UNKNOWN))
    # The cut must spare the name that is typed, or it would not count as finished.
    found.sort(key=lambda each: each.name != typed.word.typed)
    return [_register(typed, each) for each in found[:MOST_NAMES]]


def machine_registers(typed: Typed) -> list[Candidate]:
    """No table holds these, so they are the ones that the lines nearby name."""
    row = typed.word.span.start.row
    names = {
        statement.syntax.text_of(token)
        for statement in statements_between(typed.module, row - _ROWS_AROUND, row + _ROWS_AROUND)
        for token in statement.syntax.tokens
        if token.kind == kinds.MACHINE_REGISTER
        and statement.syntax.span_of(token) != typed.word.span
    }
    first = sorted(names, key=lambda name: (not name.startswith(typed.word.typed), name))
    return [Candidate(name, "register") for name in first[:MOST_NAMES]]


def blocks(typed: Typed, takes_arguments: bool) -> list[Candidate]:
    """The later blocks come first, then the earlier ones; the nearest first."""
    region = typed.region
    index = bisect_right(region.blocks, typed.word.span.start.row - region.row, key=offset_of)
    later = region.blocks[index : index + MOST_NAMES]
    earlier = region.blocks[max(0, index - MOST_NAMES) : index][::-1]
    near = (name for block in (*later, *earlier) if (name := block.name))
    names = _candidates(typed, "^", near, [region.labels])
    has_arguments = re.match(r"\(|:\s*\(\s*[%$]", typed.following) is not None
    adds_arguments = takes_arguments and not has_arguments
    return [_block(typed, name, region.labels[name], adds_arguments) for name in names[:MOST_NAMES]]


def symbols(typed: Typed, only_functions: bool) -> list[Candidate]:
    """The innermost table's come first, each table's in the order of the text."""
    tables = [names for table in tables_around(typed.region) for names in _in_text_order(table)]
    near = chain.from_iterable(islice(names, MOST_NAMES) for names in tables)
    names = _candidates(typed, "@", near, tables)
    found = ((name, find_symbol(typed.region, name)) for name in names if kinds.is_symbol(name))
    items = (
        _symbol(typed, name, symbol)
        for name, symbol in found
        if symbol and symbol.op.syntax.span_of(symbol.token) != typed.word.span
        if not only_functions or _may_be_function(symbol.op)
    )
    return list(islice(items, MOST_NAMES))


def _in_text_order(table: SymbolTable) -> tuple[list[str], list[str]]:
    """The defined names and the possible ones. A table's own order depends on earlier edits."""
    defined = {name: op.row for name, op in table.defined.items()}
    possible = {
        name: min((op.row, token.order) for op, token in mentions)
        for name, mentions in table.possible.items()
    }
    return sorted(defined, key=defined.__getitem__), sorted(possible, key=possible.__getitem__)


def _candidates(
    typed: Typed, sigil: str, near: Iterable[str], tables: Sequence[Collection[str]]
) -> list[str]:
    """All names; or if there are too many, those that start with what is typed."""
    if sum(map(len, tables)) <= MOST_NAMES:
        return list(dict.fromkeys(chain(near, *tables)))
    start = sigil + typed.word.typed.removeprefix(sigil)
    names = [start] if any(start in table for table in tables) else []
    names += [name for name in near if name.startswith(start)]
    if start != sigil and len(names) < MOST_NAMES:
        names += islice(_starting_with(start, tables), _MOST_CANDIDATES)
    return list(dict.fromkeys(names))


def _starting_with(start: str, tables: Sequence[Collection[str]]) -> Iterator[str]:
    # Searching one string is several times quicker than testing each name.
    pattern = re.compile(f"{re.escape(start)}.*")
    return (match[0] for table in tables for match in pattern.finditer("\n".join(table)))


def _register(typed: Typed, register: Register) -> Candidate:
    docs = [_line(typed, register.owner, register.token)]
    return Candidate(register.name, "register", shortened(register.type.text), docs)


def _block(typed: Typed, name: str, block: Block, adds_arguments: bool) -> Candidate:
    parameters = block.parameters
    if not parameters:
        return Candidate(name, "block")
    pieces: list[str | Blank] = []
    for register in parameters:
        pieces += [", ", Blank(register.name), f": {register.type}"]
    arguments = Template.of("(", *pieces[1:], ")").plain()
    if not adds_arguments:
        return Candidate(name, "block", arguments)
    is_generic = typed.header is not None and typed.header.named.is_generic
    template = Template.of(name, ":(" if is_generic else "(", *pieces[1:], ")")
    return Candidate(name, "block", arguments, text=template.plain(), template=template)


def _symbol(typed: Typed, name: str, symbol: Symbol) -> Candidate:
    op = symbol.op
    detail = shortened(op.signature.text) if op.signature else op.syntax.spelling
    return Candidate(name, "symbol", detail, [_line(typed, op, symbol.token)])


def _may_be_function(op: Op) -> bool:
    return op.is_function or op.definition is None


def _line(typed: Typed, statement: Statement, token: Token) -> CodeBlock:
    line = typed.module.text.lines[statement.syntax.row_of(token)]
    return CodeBlock(shortened(code_of(line).rstrip("{\\ \t"), _LONGEST_LINE))
