"""Symbol tables, and finding what a symbol names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from mie_lsp.ir.definitions import SYMBOL_TABLE
from mie_lsp.ir.log import LogChunk
from mie_lsp.ir.nodes import Op, Region, SymbolTable
from mie_lsp.ir.walk import chunk_of, regions_around
from mie_lsp.syntax.tokens import Token


class Symbol(NamedTuple):
    op: Op
    token: Token
    is_certain: bool
    """False if an unknown op leaves it open whether a reference means this one."""


def may_define_symbol(op: Op) -> bool:
    if op.symbol is not None:
        return True
    return _is_unknown(op) and len(op.syntax.references) > len(op.syntax.nested_symbols)


def build_tables(chunk: Region, definers: Iterable[Op]) -> None:
    tables: dict[Op | None, SymbolTable] = {}
    chunk.symbols = tables
    homes: dict[Region, list[SymbolTable]] = {}
    for op in definers:
        if (home := homes.get(op.region)) is None:
            home = homes[op.region] = _reach(op.region, tables)
        syntax = op.syntax
        if name := op.symbol:
            defined = cast(dict[str, Op], home[0].defined)
            first = defined.setdefault(name, op)
            if first is not op and op.row < first.row:
                defined[name] = op
            for table in home[1:]:
                assert syntax.symbol
                table.possible.setdefault(name, []).append((op, syntax.symbol))
        if _is_unknown(op):
            for token in syntax.references[: len(syntax.references) - len(syntax.nested_symbols)]:
                for table in home:
                    table.possible.setdefault(op.syntax.symbol_name(token), []).append((op, token))


def tables_around(region: Region) -> Iterator[SymbolTable]:
    """The tables that a reference in the region searches, from the inside out."""
    chunk = chunk_of(region)
    tables = chunk.symbols or {}
    for holder in _holders(region):
        if table := tables.get(holder):
            yield table
    if isinstance(chunk, LogChunk) and (table := chunk.other_dumps()):
        yield table


def table_naming(tables: Iterable[SymbolTable], name: str) -> SymbolTable | None:
    """The first that defines the name, or where an unknown op may."""
    for table in tables:
        if name in table.defined or name in table.possible:
            return table
    return None


def find_certain(region: Region, name: str) -> Op | None:
    """The definition that a reference means, unless an unknown op may hide it."""
    table = table_naming(tables_around(region), name)
    return table.defined.get(name) if table else None


def find_symbol(region: Region, name: str) -> Symbol | None:
    """The likeliest definition: that of a known op, else an unknown op's that looks like one."""
    candidates: list[Symbol] = []
    for table in tables_around(region):
        if op := table.defined.get(name):
            assert op.syntax.symbol
            candidates.append(Symbol(op, op.syntax.symbol, not candidates))
            break
        if possible := table.possible.get(name):
            if name not in table.likeliest:
                table.likeliest[name] = min(possible, key=lambda e: (_unlikelihood(*e), e[0].row))
            candidates.append(Symbol(*table.likeliest[name], is_certain=False))
            if _unlikelihood(*table.likeliest[name]) == 0:
                break
    return min(candidates, key=lambda each: _unlikelihood(each.op, each.token), default=None)


def _unlikelihood(op: Op, token: Token) -> int:
    if token is op.syntax.symbol:
        return 0
    if token is op.syntax.references[0]:
        return 0 if op.regions else 1 if not op.results else 2
    return 3


def _is_unknown(op: Op) -> bool:
    """Whether its header may define symbols. A broken call, say, plainly defines none."""
    return op.intended is None or (op.definition is None and bool(op.regions))


def _holders(region: Region) -> Iterator[Op | None]:
    for each in regions_around(region):
        op = each.op
        if op is None or op.definition is None or SYMBOL_TABLE in op.traits:
            yield op


def _reach(region: Region, tables: dict[Op | None, SymbolTable]) -> list[SymbolTable]:
    """The nearest table, and the next ones for as long as the nearer may be no tables at all."""
    reached = []
    for holder in _holders(region):
        reached.append(tables.setdefault(holder, SymbolTable()))
        if holder is None or holder.definition:
            break
    return reached
