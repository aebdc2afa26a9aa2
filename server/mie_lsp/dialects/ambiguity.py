"""Finds text that a format allows, but that the matcher would give to the wrong element.

The matcher takes the first option that fits and as many items as it can, and never goes back on
either. So a format is ambiguous if what it tries first also fits the start of what comes instead.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from mie_lsp.dialects.format_graph import ANY_WORD, Decision, Edge, FormatGraph, reached_freely
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.formats import Choice, Element, Keyword, Message, Repeat, Returns, Types, Variable
from mie_lsp.syntax.tokens import is_word


def ambiguity(
    graph: FormatGraph, is_final: Callable[[Element], bool] = lambda _: False
) -> str | None:
    """What is wrong and what to write. There is no way back past an element that `is_final`."""
    if message := next(filter(None, map(_empty_path, graph.decisions)), None):
        return message
    for decision in graph.decisions:
        if clash := _clash(decision, is_final):
            taker, owner = (spelled(edge.element) for edge in clash)
            return (
                f"the format is ambiguous: {taker} would take text that is meant for the "
                f"{owner} after it; {_advice(decision.element)}"
            )
    for element, after in graph.leaves:
        tokens, advice = _continuation(element, graph.parts)
        for edge in (edge for node in reached_freely(after) for edge in node.edges):
            if _takes(frozenset(tokens), edge.tokens):
                return (
                    f"the format is ambiguous: {spelled(element)} would take the "
                    f"{spelled(edge.element)} after it as its own; {advice}"
                )
    return None


def spelled(element: Element) -> str:
    match element:
        case Keyword(text):
            return f"`{text}`"
        case Variable(name):
            return f"`${name}`"
        case Types(names):
            return f"`type({', '.join(f'${name}' for name in names)})`"
        case Returns(name):
            return f"`returns(${name})`"
    return "`message(...)`"


def _empty_path(decision: Decision) -> str | None:
    start, end, other, element = decision
    if end not in reached_freely(start, stop=end):
        return None
    if isinstance(element, Repeat):
        return "a repeated group must not fit an empty text; make something in it required"
    if other is end.skips[0]:
        return None
    return (
        "the format is ambiguous: an option that fits an empty text hides those after it; "
        "put it last, or start it with a keyword"
    )


def _clash(decision: Decision, is_final: Callable[[Element], bool]) -> tuple[Edge, Edge] | None:
    """The last edges of a text that is all of the path tried first, and a start of the other."""
    start, end, other, _ = decision
    seen, pending = {(start, other)}, [(start, other)]
    while pending:
        tried, instead = pending.pop()
        theirs = [edge for node in reached_freely(instead) for edge in node.edges]
        for ours in (edge for node in reached_freely(tried, stop=end) for edge in node.edges):
            for edge in theirs:
                pair = (ours.target, edge.target)
                if pair not in seen and _takes(ours.tokens, edge.tokens):
                    if is_final(ours.element) or end in reached_freely(ours.target, stop=end):
                        return ours, edge
                    seen.add(pair)
                    pending.append(pair)
    return None


def _takes(tried: frozenset[str], intended: frozenset[str]) -> bool:
    """A keyword that is tried first only reserves its word, but any word hides a later keyword."""
    if "!type" in tried and any(token[0] == "#" and "." in token for token in intended):
        return True
    return not tried.isdisjoint(intended) or (ANY_WORD in tried and any(map(is_word, intended)))


def _advice(element: Element) -> str:
    if isinstance(element, Types):
        return "write `type-list(...)`, which is in parentheses"
    if isinstance(element, Choice) and len(element.options) > 1:
        return "put the longer option first, or start each with a keyword of its own"
    if isinstance(element, Choice):
        return "start the optional part with a keyword of its own"
    return "put the list in brackets, or a keyword after it"


def _continuation(
    element: Element, parts: Mapping[str, PartDefinition]
) -> tuple[tuple[str, ...], str]:
    """The tokens that an element's own text may go on with, and what to write instead of one."""
    part = parts[element.name] if isinstance(element, Variable) else None
    if part and part.role == "successor":
        return ("(",), "a successor already holds its arguments, as in `^next(%a: i32)`"
    if part and part.role == "attribute" and part.kind in ("number", "any"):
        return (":",), (
            f'a number states its own type: drop the `:` and tie the result to "type({part.name})",'
            ' or write `kind = "integer"` or `"float"`'
        )
    if isinstance(element, Message):
        return ("(", ":", ANY_WORD), "put `,` or `->` after a message"
    if isinstance(element, Types | Returns) or (part and part.kind in ("type", "dialect")):
        return ("<",), "put a keyword between them"
    return (), ""
