"""Takes items out of the comma-separated lists in a statement's text."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mie_lsp.base.text import Span
from mie_lsp.ir.nodes import Block, Op
from mie_lsp.ir.syntax import Syntax
from mie_lsp.syntax.tokens import Token

_OPENERS, _CLOSERS = ("(", "[", "{", "<"), (")", "]", "}", ">")


class ListItem(NamedTuple):
    """The first and the last of its tokens, by their places in the statement."""

    first: int
    last: int


class Lists:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.texts = [*map(syntax.text_of, syntax.tokens), ""]
        """Of the tokens, and one more, which stands both before the first and after the last."""

    def place(self, token: Token) -> int:
        return bisect_left(self.syntax.tokens, token.order, key=lambda each: each.order)

    def item(self, first: Token, last: Token | None = None) -> ListItem:
        return ListItem(self.place(first), self.place(last or first))

    def bracketed(self, opener: int) -> list[ListItem]:
        """The items in the brackets that open at that place."""
        items, first, depth = [], opener + 1, 0
        for place in range(first, len(self.texts)):
            text = self.texts[place]
            if not depth and (text == "," or text in _CLOSERS):
                if first < place:
                    items.append(ListItem(first, place - 1))
                first = place + 1
                if text != ",":
                    break
            # The `>` of `>=` closes nothing.
            elif text in _CLOSERS and not (text == ">" and self._is_glued(place + 1, "=")):
                depth -= 1
            elif text in _OPENERS and not self._is_glued(place + 1, "="):
                depth += 1
        return items

    def removal(self, items: Iterable[ListItem], with_brackets: bool = False) -> Iterator[Span]:
        """What goes with the items: their commas, or if a list is left empty, what brings it in."""
        texts = self.texts
        for first, last in self._runs(items):
            if texts[first - 1] == ",":
                first -= 1
            elif texts[last + 1] == "," and texts[last + 2]:
                yield Span(self.span(first).start, self.span(last + 2).start)
                continue
            elif texts[first - 1] in _OPENERS and texts[last + 1] in _CLOSERS and with_brackets:
                first -= 2 if texts[first - 2] == ":" else 1
                last += 1
            elif texts[first - 1] == ":" and not texts[last + 1]:
                first -= 1
            yield Span(self.span(first - 1).end, self.span(last).end)

    def span(self, place: int) -> Span:
        return self.syntax.span_of(self.syntax.tokens[place])

    def _runs(self, items: Iterable[ListItem]) -> list[ListItem]:
        runs: list[ListItem] = []
        for item in sorted(set(items)):
            if runs and item.first == runs[-1].last + 2 and self.texts[item.first - 1] == ",":
                runs[-1] = ListItem(runs[-1].first, item.last)
            else:
                runs.append(item)
        return runs

    def _is_glued(self, place: int, text: str) -> bool:
        return self.texts[place] == text and not self.syntax.tokens[place].is_spaced


def parameter_removal(block: Block, indices: Iterable[int]) -> Iterator[Span]:
    """Of some of those in the block's label."""
    lists, label = Lists(block.syntax), block.syntax.label
    assert label
    items = lists.bracketed(lists.place(label.name) + 1)
    return lists.removal((items[index] for index in indices), with_brackets=True)


def argument_removal(op: Op, use_indices: Iterable[int]) -> Iterator[Span]:
    """Of some of the uses that the op passes to its successors."""
    lists, uses = Lists(op.syntax), map(op.syntax.uses.__getitem__, use_indices)
    items = (lists.item(use.token, use.stated and use.stated.last) for use in uses)
    return lists.removal(items, with_brackets=True)
