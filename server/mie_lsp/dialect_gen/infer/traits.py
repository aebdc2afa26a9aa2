"""Guesses the traits of unknown ops from where they stand and what they hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from mie_lsp.analysis.placement import is_graph
from mie_lsp.ir.definitions import RETURN, SYMBOL_NAME, SYMBOL_TABLE
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.walk import ancestors
from mie_lsp.syntax import tokens as kinds


class Traits:
    """The guesses for each op name, with `symbol` among them."""

    def __init__(self, unknown: Mapping[str, list[Op]], everything: list[Op]) -> None:
        self._names = {op: name for name, ops in unknown.items() for op in ops}
        self._found: dict[str, set[str]] = defaultdict(set)
        called = {op.syntax.symbol_name(op.syntax.callee) for op in everything if op.syntax.callee}
        called -= {_header_symbol(op) for op in everything if op.regions}
        for name, ops in unknown.items():
            if all(map(_header_symbol, ops)) and any(_defines(op, called) for op in ops):
                self._found[name].add("symbol")
                if any(map(_has_signature, ops)):
                    self._found[name].add("function")
        for op in everything:
            self._learn_from_child(op)
        for name, ops in unknown.items():
            if name[0] not in "+*" and any(self._is_in_graph(op) for op in ops):
                self._found[name].add("graph-op")
            if any(_is_last(op) and self._must_end_block(op) for op in ops):
                self._found[name].add("terminator" if all(map(_is_last, ops)) else "may-terminate")

    def of(self, name: str) -> set[str]:
        return self._found[name]

    def _has(self, op: Op | None, trait: str) -> bool:
        return op in self._names and trait in self._found[self._names[op]]

    def _is_function(self, op: Op | None) -> bool:
        return op is not None and (op.is_function or self._has(op, "function"))

    def _is_in_graph(self, op: Op) -> bool:
        return is_graph(op.region) or self._has(op.parent, "graph-scope")

    def _learn_from_child(self, op: Op) -> None:
        if RETURN in op.traits and not any(map(self._is_function, ancestors(op))):
            holder = next((each for each in ancestors(op) if each in self._names), None)
            if holder:
                self._found[self._names[holder]].add("function")
        if op.parent in self._names:
            found = self._found[self._names[op.parent]]
            if op.syntax.spelling.startswith("+"):
                found.add("graph-scope")
            if op.syntax.symbol or self._has(op, "symbol"):
                found.add("symbol-table")

    def _must_end_block(self, op: Op) -> bool:
        if self._is_in_graph(op):
            return False
        if op.syntax.successors or op.block is not op.region.blocks[-1]:
            return True
        if (parent := op.parent) is None:
            return False
        part = parent.syntax.regions[parent.regions.index(op.region)].part
        rule = part.terminator if part else "never"
        if rule == "always" or (rule == "with-results" and parent.result_types):
            return True
        return self._has(parent, "function") and not op.results and not op.regions


def _symbols(op: Op) -> Iterator[str]:
    if op.syntax.style != "generic":
        yield from (
            op.syntax.text_of(token) for token in op.syntax.tokens if token.kind == kinds.SYMBOL
        )
    if (own := op.syntax.attributes.get(SYMBOL_NAME)) and own.kind == "string":
        yield op.syntax.symbol_name(own.token)


def _header_symbol(op: Op) -> str | None:
    return next(_symbols(op), None)


def _defines(op: Op, called: set[str]) -> bool:
    if op.regions or SYMBOL_NAME in op.syntax.attributes or _header_symbol(op) in called:
        return True
    is_declared_here = op.parent is None or SYMBOL_TABLE in op.parent.traits
    return is_declared_here and not op.results and not op.uses


def _has_signature(op: Op) -> bool:
    tokens = op.syntax.tokens
    follows = (b for a, b in pairwise(tokens) if a.kind == kinds.SYMBOL)
    return bool(op.regions) and op.syntax.style != "generic" and any(t.text == "(" for t in follows)


def _is_last(op: Op) -> bool:
    return op is op.block.ops[-1]
