"""What the steps need to know about the text that they start from."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cached_property

from mie_lsp.ir.definitions import ISOLATED
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.walk import ancestors, chunk_of, ops_in, regions_around
from mie_lsp.reduce.headers import FunctionHeader, header_of
from mie_lsp.rewrite.builder import OpBuilder
from mie_lsp.workspace.document import Document


class Survey:
    def __init__(self, document: Document) -> None:
        analysis = document.analyse()
        self.module, self.builder = analysis.module, OpBuilder(analysis.registry)
        self.source = str(document.text)
        self.ops = list(ops_in(self.module.chunks))
        self.regions = [*self.module.chunks, *(each for op in self.ops for each in op.regions)]
        self._names: dict[Region, Counter[str]] = {}

    @cached_property
    def headers(self) -> dict[Op, FunctionHeader]:
        """Of the functions whose parameters can be changed."""
        return {op: header for op in self.ops if op.regions and (header := header_of(op))}

    def callers(self, op: Op) -> list[Op]:
        """Those outside the op that name what it defines, or as an unknown op may define."""
        token = op.syntax.symbol or next(iter(op.syntax.references if op.regions else ()), None)
        name = op.syntax.symbol_name(token) if token else ""
        found = self._references.get((chunk_of(op.region), name), ())
        return [each for each in found if each is not op and op not in ancestors(each)]

    def header_around(self, op: Op) -> FunctionHeader | None:
        """Of the function that holds the op, if nothing stands in the way of a new parameter."""
        for each in ancestors(op):
            if each in self.headers or each.is_function or ISOLATED in each.traits:
                is_called = any(caller.callee for caller in self.callers(each))
                return None if is_called else self.headers.get(each)
        return None

    def definitions_of(self, name: str, near: Register) -> int:
        """How many there are in the outermost function around that register, or else the file."""
        *inner, home = regions_around(near.owner.region)
        home = next((each for each in reversed(inner) if each.op in self.headers), home)
        if home not in self._names:
            regions = [home, *(each for op in ops_in([home]) for each in op.regions)]
            self._names[home] = Counter(name for each in regions for name in each.registers)
        return self._names[home][name]

    @cached_property
    def _references(self) -> dict[tuple[Region, str], list[Op]]:
        found = defaultdict(list)
        for op in self.ops:
            for token in () if op.is_plain else op.syntax.references:
                found[chunk_of(op.region), op.syntax.symbol_name(token)].append(op)
        return found
