"""Holds a format to the parameters of its type or attribute, and finds the shapes in it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

from mie_lsp.asm.format.ambiguity import ambiguity
from mie_lsp.asm.format.directive import Directive, Format, directives_in
from mie_lsp.asm.format.graph import FormatGraph, edges_from
from mie_lsp.asm.format.keyword import Keyword
from mie_lsp.asm.format.op_checks import occurrences, unbalanced
from mie_lsp.asm.format.spacing import GLUE
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.types import CROSS

_Parts = Mapping[str, PartDefinition]


def without_crosses(format_: Format, parts: _Parts) -> Format:
    """A shape brings the `x` before a type itself, since a shape with no sizes has none."""
    kept: list[Directive] = []
    for directive in format_:
        if _is_of_kind(directive, "type", parts):
            end = len(kept)
            while end and kept[end - 1] in (Keyword(GLUE), Keyword(CROSS)):
                end -= 1
            if end and _is_of_kind(kept[end - 1], "shape", parts):
                del kept[end:]
        kept.append(directive.with_nested(partial(without_crosses, parts=parts)))
    return tuple(kept)


def shapes_before_types(format_: Format, parts: _Parts) -> frozenset[str]:
    groups = [format_, *(nested for each in directives_in(format_) for nested in each.nested)]
    return frozenset(
        first.written[0]
        for group in groups
        for first, second in pairwise(group)
        if _is_of_kind(first, "shape", parts) and _is_of_kind(second, "type", parts)
    )


def parameter_format_errors(format_: Format, parts: _Parts) -> Iterator[str]:
    """Each says what to write. Only the first is sure to be a mistake of its own."""
    for directive in directives_in(format_):
        yield from directive.errors_in_parameters()
    least, most = occurrences(format_, lambda directive: directive.written)
    for name, part in parts.items():
        if not most[name]:
            yield f"the format leaves out the parameter `{name}`; add `${name}`"
        elif most[name] > 1:
            yield f"`${name}` is in the format twice; keep one"
        elif part.is_fixed and not least[name]:
            yield f"the format lets `${name}` be left out; give it `optional = true`"
    yield from unbalanced(format_, {"(": ")", "[": "]", "<": ">"})
    for first, second in pairwise(each for each in directives_in(format_) if not each.nested):
        is_shaped = _is_of_kind(first, "shape", parts) and _is_of_kind(second, "type", parts)
        if is_shaped and not all(parts[name].is_fixed for name in first.written + second.written):
            yield f"{first} and the type after it must each be one, and not optional"
    # The closing `>` is text too, which a directive must not take.
    graph = FormatGraph((*format_, Keyword(">")), parts)
    yield from _greedy_parameters(graph)
    final = {name for name, part in parts.items() if part.kind in ("type", "any")}
    if message := ambiguity(graph, final):
        yield message


def _greedy_parameters(graph: FormatGraph) -> Iterator[str]:
    for directive, after in graph.ends:
        kinds = {graph.parts[name].kind for name in directive.written}
        following = {token for edge in edges_from(after) for token in edge.tokens}
        if "any" in kinds and not following <= {",", ")", "]", ">"}:
            yield f"{directive} takes all up to a `,` or a bracket; put one after it"
        if "shape" in kinds and CROSS in following:
            yield f"{directive} would take the `x` after it; put a type after that"


def _is_of_kind(directive: Directive, kind: str, parts: _Parts) -> bool:
    return any(parts[name].kind == kind for name in directive.written)
