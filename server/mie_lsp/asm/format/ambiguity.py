"""Finds text that a format allows, but that the matcher would give to the wrong directive.

The matcher takes the first option that fits and as many items as it can, and never goes back on
either. So a format is ambiguous if what it tries first also fits the start of what comes instead.
"""

from __future__ import annotations

from collections.abc import Set

from mie_lsp.asm.format.graph import (
    ANY_WORD,
    Decision,
    Edge,
    FormatGraph,
    edges_from,
    reached_freely,
)
from mie_lsp.syntax.tokens import is_word


def ambiguity(graph: FormatGraph, final: Set[str] = frozenset()) -> str | None:
    """What is wrong and what to write. There is no way back past an item of the `final` parts."""
    if message := next(filter(None, map(_empty_path, graph.decisions)), None):
        return message
    for decision in graph.decisions:
        if clash := _clash(decision, final):
            taker, owner = clash
            return (
                f"the format is ambiguous: {taker.directive} would take text that is meant for the "
                f"{owner.directive} after it; {decision.advice}"
            )
    for directive, after in graph.ends:
        if not (sequel := directive.sequel(graph.parts)):
            continue
        for edge in edges_from(after):
            if _takes(sequel.tokens, edge.tokens):
                return (
                    f"the format is ambiguous: {directive} would take the "
                    f"{edge.directive} after it as its own; {sequel.advice}"
                )
    return None


def _empty_path(decision: Decision) -> str | None:
    end = decision.end
    if end not in reached_freely(decision.start, stop=end):
        return None
    if decision.is_round:
        return "a repeated group must not fit an empty text; make something in it required"
    if decision.other is end.skips[0]:
        return None
    return (
        "the format is ambiguous: an option that fits an empty text hides those after it; "
        "put it last, or start it with a keyword"
    )


def _clash(decision: Decision, final: Set[str]) -> tuple[Edge, Edge] | None:
    """The last edges of a text that is all of the path tried first, and a start of the other."""
    first, end = (decision.start, decision.other), decision.end
    seen, pending = {first}, [first]
    while pending:
        tried, instead = pending.pop()
        theirs = edges_from(instead)
        for ours in edges_from(tried, stop=end):
            for edge in theirs:
                pair = (ours.target, edge.target)
                if pair not in seen and _takes(ours.tokens, edge.tokens):
                    is_final = not final.isdisjoint(ours.directive.written)
                    if is_final or end in reached_freely(ours.target, stop=end):
                        return ours, edge
                    seen.add(pair)
                    pending.append(pair)
    return None


def _takes(tried: Set[str], intended: Set[str]) -> bool:
    """A keyword that is tried first only reserves its word, but any word hides a later keyword."""
    if "!type" in tried and any(token[0] == "#" and "." in token for token in intended):
        return True
    return not tried.isdisjoint(intended) or (ANY_WORD in tried and any(map(is_word, intended)))
