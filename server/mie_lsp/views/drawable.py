"""Which ops have a graph, and what they and their regions are called in one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from mie_lsp.asm.format.directive import keywords_in
from mie_lsp.ir.definitions import FUNCTION, GRAPH_SCOPE
from mie_lsp.ir.nodes import Module, Op, Region
from mie_lsp.ir.walk import ancestors, locate, ops_in, regions_around
from mie_lsp.syntax.tokens import is_word

Flow = Literal["control", "data"]


def flow_of(op: Op) -> Flow | None:
    """What there is to draw of an op, if it is a function or a graph, or looks like one."""
    if not op.regions:
        return None
    if definition := op.intended:
        traits = definition.traits
        return "data" if GRAPH_SCOPE in traits else "control" if FUNCTION in traits else None
    blocks = [block for region in op.regions for block in region.blocks]
    inner = [each for block in blocks for each in block.ops]
    if any(each.name.startswith("+") for each in inner):
        return "data"
    if any(map(_is_known_function, inner)) or any(map(_is_known_function, ancestors(op))):
        return None
    return "control" if op.syntax.references or any(block.name for block in blocks) else None


def drawable(regions: Iterable[Region]) -> Iterator[Op]:
    """The functions and graphs at any depth, in the order of the text."""
    return (op for op in ops_in(regions) if op.regions and flow_of(op))


def drawable_at(module: Module, row: int) -> Op | None:
    """The innermost function or graph that holds the row."""
    region, _, op = locate(module, row)
    around = [op, *(each.op for each in regions_around(region))]
    return next((each for each in around if each and flow_of(each)), None)


def drawable_by_symbol(module: Module) -> dict[str, list[Op]]:
    """For each symbol, the functions and graphs that the ops of that name are or hold."""
    found: dict[str, list[Op]] = {}
    for op in drawable(module.chunks):
        for name in {_symbol_of(each) for each in (op, *ancestors(op))}:
            if name:
                found.setdefault(name, []).append(op)
    return found


def has_inner_flow(op: Op) -> bool:
    """Whether its regions belong in the graph of the function around it."""
    return any(region.blocks for region in op.regions) and not flow_of(op)


def title_of(op: Op) -> str:
    """Its text up to its first region."""
    syntax = op.syntax
    if syntax.style == "generic" and (symbol := _symbol_of(op)):
        return f"{syntax.spelling} {symbol}"
    body = syntax.regions[0].token
    tokens = [token for token in syntax.op_tokens if token.order < body.order]
    return syntax.one_line(tokens[:-1] if _first_keyword(op) else tokens)


def titled_regions(op: Op) -> Iterator[tuple[str, Region]]:
    """Each that has blocks, with the words before it, as `else` is. A lone one needs none."""
    syntax = op.syntax
    for index, (region, written) in enumerate(zip(op.regions, syntax.regions, strict=True)):
        if index == 0:
            words = _first_keyword(op)
        else:
            between = syntax.tokens_between(syntax.regions[index - 1].token, written.token)[1:-1]
            words = syntax.one_line(between) if between and is_word(between[0].text) else ""
        if not words and len(op.regions) > 1:
            words = written.part.name if written.part else f"region {index + 1}"
        if region.blocks:
            yield words, region


def _first_keyword(op: Op) -> str:
    """The keyword before its first region, if there is one."""
    syntax, definition = op.syntax, op.intended
    before = syntax.tokens_between(syntax.op_tokens[0], syntax.regions[0].token)[-2:-1]
    if before and definition and definition.format and len(op.regions) > 1:
        word = syntax.text_of(before[0])
        if is_word(word) and word != "void" and word in keywords_in(definition.format):
            return word
    return ""


def _symbol_of(op: Op) -> str | None:
    syntax = op.syntax
    token = syntax.symbol or (None if op.definition else next(iter(syntax.references), None))
    return op.syntax.symbol_name(token) if token else None


def _is_known_function(op: Op) -> bool:
    return op.intended is not None and FUNCTION in op.intended.traits
