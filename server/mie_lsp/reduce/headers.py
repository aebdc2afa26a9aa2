"""Finds the parameters and results in the text of a function, known or not, in either form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.text import Edit, Span
from mie_lsp.ir import types
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Op, Register, Statement
from mie_lsp.rewrite.lists import ListItem, Lists
from mie_lsp.rewrite.rewriter import Rewriter


class FunctionHeader(NamedTuple):
    op: Op
    lists: Lists
    opener: int
    """The place of the `(` before the parameters, or in generic form before their types."""
    last: int
    """The place of the last token of the results, or else of the parameters' `)`."""

    @property
    def parameters(self) -> Sequence[Register]:
        return self.op.regions[0].parameters

    @property
    def is_generic(self) -> bool:
        return self.op.syntax.style == "generic"

    def add(self, rewriter: Rewriter, parameters: Sequence[PartItem]) -> None:
        typed = ", ".join(f"{each.name}: {each.type}" for each in parameters)
        if not self.is_generic:
            rewriter.replace(*_appending(self.lists, self.opener, typed))
            return
        listed = ", ".join(str(each.type) for each in parameters)
        rewriter.replace(*_appending(self.lists, self.opener, listed))
        entry = self.op.regions[0].blocks[0]
        lists, label = Lists(entry.syntax), entry.syntax.label
        if label is None:
            rewriter.add_entry_label(entry.region, parameters)
        elif lists.texts[after := lists.place(label.name) + 1] == "(":
            rewriter.replace(*_appending(lists, after, typed))
        else:
            rewriter.replace(lists.span(after), f"({typed}):")

    def items_of(self, index: int) -> Iterator[tuple[Statement, ListItem]]:
        """Where a parameter is written."""
        yield self.op, self.lists.bracketed(self.opener)[index]
        blocks = self.op.regions[0].blocks
        if self.is_generic and blocks and (label := blocks[0].syntax.label):
            lists = Lists(blocks[0].syntax)
            yield blocks[0], lists.bracketed(lists.place(label.name) + 1)[index]

    def without_results(self) -> Edit | None:
        closer = _closer(self.lists, self.opener)
        if self.lists.texts[closer + 1] != "->":
            return None
        span = Span(self.lists.span(closer).end, self.lists.span(self.last).end)
        return Edit(span, " -> ()" if self.is_generic else "")

    def with_result(self, type_: types.Type) -> Edit:
        """In place of all that it has."""
        end = self.lists.span(_closer(self.lists, self.opener)).end
        old = self.without_results()
        return Edit(old.span if old else Span(end, end), f" -> {type_}")


def header_of(op: Op) -> FunctionHeader | None:
    """For an op that is written as `@f(%a: T) -> T {`, or has a function type as an attribute."""
    syntax, lists = op.syntax, Lists(op.syntax)
    if op.definition and not op.is_function:
        return None
    if syntax.style == "generic":
        attributes = (each for each in syntax.attributes.values() if each.kind == "type")
        found = next((a for a in attributes if a.type and a.type.name == types.FUNCTION), None)
        opener, last = lists.item(found.first, found.last) if found else (-1, -1)
    else:
        name = syntax.symbol or next(iter(syntax.references), None)
        opener, last = (
            lists.place(name) + 1 if name else -1,
            lists.place(syntax.regions[0].token) - 1,
        )
    region = op.regions[0]
    if lists.texts[opener] != "(" or lists.texts[_closer(lists, opener)] != ")":
        return None
    is_bare = syntax.style == "generic" and not region.blocks
    fits = is_bare or len(lists.bracketed(opener)) == len(region.parameters)
    return FunctionHeader(op, lists, opener, last) if fits else None


def _closer(lists: Lists, opener: int) -> int:
    items = lists.bracketed(opener)
    return (items[-1].last if items else opener) + 1


def _appending(lists: Lists, opener: int, text: str) -> Edit:
    closer = _closer(lists, opener)
    is_empty = closer == opener + 1
    return Edit(lists.span(closer), f"{text})" if is_empty else f", {text})")
