"""Every place in a document that names one register, block or symbol."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from mie_lsp.analysis.symbols import Symbol, find_symbol, tables_around
from mie_lsp.analysis.target import Target, own_tokens
from mie_lsp.base.pausing import paced, paced_sorted
from mie_lsp.base.text import Span
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir.definitions import SYMBOL_TABLE
from mie_lsp.ir.nodes import Block, Region, Register, Statement
from mie_lsp.ir.walk import chunk_of, ops_in, regions_around, statements_in
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token


class Occurrence(NamedTuple):
    statement: Statement
    token: Token
    is_definition: bool = False

    @property
    def span(self) -> Span:
        return self.statement.syntax.span_of(self.token)


class Mention(NamedTuple):
    """A token that names a symbol, and the definition that it means."""

    statement: Statement
    token: Token
    symbol: Symbol | None


class References:
    """Answers for one state of a document.

    The IR lists the uses of registers only. Those of other names are listed here when first asked
    for, so keep this object for as long as the text stays the same.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._branches: dict[Region, dict[str, list[Occurrence]]] = {}
        self._machine_registers: dict[Region, dict[str, list[Occurrence]]] = {}
        self._mentions: dict[tuple[Region, str], list[Mention]] = {}
        self._symbol_tokens: dict[Region, dict[str, list[tuple[Statement, Token]]]] = {}

    def of(self, target: Target) -> list[Occurrence]:
        """Definitions and uses, in the order of the text."""
        statement, token, meaning = target
        found: Sequence[Occurrence] = ()
        if token.kind == kinds.MACHINE_REGISTER:
            found = self._of_machine_register(statement.region, statement.syntax.text_of(token))
        elif isinstance(meaning, Register):
            found = of_register(meaning)
        elif isinstance(meaning, Block):
            found = self.of_block(meaning)
        elif isinstance(meaning, Symbol):
            found = self.of_symbol(meaning)
        elif token in statement.syntax.references:
            found = self._of_undefined_symbol(statement.region, statement.syntax.symbol_name(token))
        return paced_sorted(
            found, lambda each: (each.statement.syntax.row_of(each.token), each.token.order)
        )

    def of_block(self, block: Block) -> list[Occurrence]:
        assert block.syntax.label
        assert block.name
        is_first = block.region.labels[block.name] is block
        uses = self.branches_to(block.region, block.name) if is_first else []
        return [Occurrence(block, block.syntax.label.name, True), *uses]

    def branches_to(self, region: Region, name: str) -> list[Occurrence]:
        """The successors of that name in the region, whether or not there is such a block."""
        if (by_name := self._branches.get(region)) is None:
            by_name = defaultdict(list)
            for op in paced(op for block in region.blocks for op in block.ops):
                for successor in op.syntax.successors:
                    by_name[op.syntax.text_of(successor.token)].append(
                        Occurrence(op, successor.token)
                    )
            self._branches[region] = by_name
        return by_name.get(name, [])

    def of_symbol(self, symbol: Symbol) -> list[Occurrence]:
        name = symbol.op.syntax.symbol_name(symbol.token)
        uses = (
            Occurrence(op, token)
            for op, token, intended in self.mentions(symbol.op.region, name)
            if intended and intended[:2] == symbol[:2] != (op, token)
        )
        return [Occurrence(symbol.op, symbol.token, True), *uses]

    def mentions(self, region: Region, name: str) -> list[Mention]:
        """The references of that name that share their symbols with the region, in any order."""
        key = chunk_of(region), name
        if key not in self._mentions:
            chunks = self._analysis.chunks_sharing(*key)
            self._mentions[key] = [each for c in chunks for each in self._resolve(c, name)]
        return self._mentions[key]

    def _resolve(self, chunk: Region, name: str) -> Iterator[Mention]:
        # Choosing among the guesses of unknown ops takes a look at each, so do it once.
        by_tables: dict[object, Symbol | None] = {}
        for op, token in paced(self._symbol_tokens_of(chunk).get(name, ())):
            around = tables_around(op.region)
            tables = tuple(each for each in around if name in each.defined or name in each.possible)
            if tables not in by_tables:
                by_tables[tables] = find_symbol(op.region, name)
            yield Mention(op, token, by_tables[tables])

    def _symbol_tokens_of(self, chunk: Region) -> dict[str, list[tuple[Statement, Token]]]:
        if (by_name := self._symbol_tokens.get(chunk)) is None:
            by_name = defaultdict(list)
            # A label names symbols only inside its parameters' types.
            blocks = (block for region in self._analysis.regions(chunk) for block in region.blocks)
            labels = (b for b in blocks if b.label_parameters and b.syntax.style == "none")
            for statement in paced(chain(self._analysis.symbol_ops(chunk), labels)):
                syntax = statement.syntax
                for token in syntax.references:
                    by_name[syntax.symbol_name(token)].append((statement, token))
            self._symbol_tokens[chunk] = by_name
        return by_name

    def _of_undefined_symbol(self, region: Region, name: str) -> list[Occurrence]:
        mentions = self.mentions(region, name)
        return [Occurrence(op, token) for op, token, symbol in mentions if symbol is None]

    def _of_machine_register(self, region: Region, name: str) -> list[Occurrence]:
        """It is one place that is written many times, so all of a function's mentions belong."""
        body = _body_around(region)
        if (by_name := self._machine_registers.get(body)) is None:
            by_name = defaultdict(list)
            for each in _machine_registers_in(body):
                by_name[each.statement.syntax.text_of(each.token)].append(each)
            self._machine_registers[body] = by_name
        return by_name.get(name, [])


def of_register(register: Register) -> list[Occurrence]:
    """The definition of a virtual register, then its uses in no particular order."""
    found = [Occurrence(register.owner, register.token, True)]
    for op in paced(dict.fromkeys(register.users)):
        found += [
            Occurrence(op, operand.token)
            for operand, bound in zip(op.syntax.uses, op.uses, strict=True)
            # A parameter in an unknown op's header is one of its operands too.
            if bound is register and (op, operand.token) != (register.owner, register.token)
        ]
    return found


def users_of_name(regions: Sequence[Region], name: str) -> Iterator[Occurrence]:
    """The operands of that name at any depth, whatever they are bound to."""
    for op in ops_in(regions):
        if name in op.syntax.lexemes:
            tokens = (operand.token for operand in op.syntax.uses)
            yield from (
                Occurrence(op, token) for token in tokens if op.syntax.text_of(token) == name
            )


def _body_around(region: Region) -> Region:
    """That of the nearest function or symbol table, or else the file."""
    return next(
        each
        for each in regions_around(region)
        if each.op is None or each.op.is_function or SYMBOL_TABLE in each.op.traits
    )


def _machine_registers_in(body: Region) -> Iterator[Occurrence]:
    for statement in statements_in([body]):
        tokens = [token for token in own_tokens(statement) if token.kind == kinds.MACHINE_REGISTER]
        if tokens and _body_around(statement.region) is body:
            read = {operand.token for operand in statement.syntax.uses}
            yield from (Occurrence(statement, token, token not in read) for token in tokens)
