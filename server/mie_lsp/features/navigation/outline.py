"""The outline: modules, classes, functions, message handlers, variables, graphs and blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import Span
from mie_lsp.features.navigation.extents import span_of_block
from mie_lsp.ir.definitions import FUNCTION, GRAPH_SCOPE, SYMBOL_TABLE
from mie_lsp.ir.nodes import Block, Module, Op, Region
from mie_lsp.ir.syntax_nodes import AttributeSyntax
from mie_lsp.ir.types import type_list
from mie_lsp.ir.walk import statements_in
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

Kind = Literal[
    "module", "class", "function", "method", "property", "field", "variable", "graph", "block"
]

_DEEPEST = 64
"""Deeper entries are listed at this depth, since JSON readers limit nesting."""
_LONGEST_DETAIL = 200


@dataclass(slots=True, eq=False)
class Entry:
    name: str
    kind: Kind
    detail: str
    span: Span
    name_span: Span
    is_named: bool
    """False if its op's name or result stands in for a name of its own."""
    parent: Entry | None = None
    depth: int = 0


def outline(module: Module) -> Iterator[Entry]:
    """In the order of the text, so each entry comes after its parent."""
    parents: dict[Region | Block, Entry | None] = {}
    for statement in statements_in(module.chunks):
        if isinstance(statement, Block):
            parent = parents.get(statement.region)
            entry: Entry | None = _block_entry(module, statement)
            inside: list[Region | Block] = [statement]
        elif statement.regions or statement.form.symbol:
            parent = parents.get(statement.block) or parents.get(statement.region)
            entry, inside = entry_of(module, statement), [*statement.regions]
        else:
            continue
        if entry and parent:
            entry.parent, entry.depth = parent, parent.depth + 1
        holder = entry if entry and entry.depth < _DEEPEST else parent
        parents.update(dict.fromkeys(inside, holder))
        if entry:
            yield entry


def entry_of(module: Module, op: Op) -> Entry | None:
    kind = kind_of(op)
    if kind is None or op.form.name is None:
        return None
    detail = shortened(op.form.signature.text, _LONGEST_DETAIL) if op.form.signature else op.name
    if own := own_name(op):
        return Entry(own[0], kind, detail, module.span_of(op), own[1], is_named=True)
    token = op.form.results[0] if op.form.results else op.form.name
    name = op.text_of(token)
    detail = "" if detail == name else detail
    return Entry(name, kind, detail, module.span_of(op), op.span_of(token), is_named=False)


def kind_of(op: Op) -> Kind | None:
    """A broken op keeps its kind, so that the outline holds still while a header is typed."""
    intended = op.form.intended
    if intended is None:
        return "function" if symbol_token(op) else None
    if FUNCTION in intended.traits:
        named_by = {part.kind for part in intended.with_role("attribute")}
        if "symbol-name" in named_by:
            return "function"
        return (
            "method" if "message" in named_by else "property" if "word" in named_by else "function"
        )
    if SYMBOL_TABLE in intended.traits:
        return "class" if op.form.symbol else "module"
    if GRAPH_SCOPE in intended.traits:
        return "graph"
    if op.form.symbol is None:
        return None
    return "field" if op.parent and op.parent.form.symbol else "variable"


def symbol_token(op: Op) -> Token | None:
    """The symbol that the op defines. An unknown op with a region likely defines its first."""
    form = op.form
    if form.name and form.intended is None and op.regions and form.references:
        return form.references[0]
    return form.symbol


def own_name(op: Op) -> tuple[str, Span] | None:
    """The op's symbol, message or property, and where that is written."""
    if token := symbol_token(op):
        return op.symbol_name(token), op.span_of(token)
    intended = op.form.intended
    for part in intended.with_role("attribute") if intended else ():
        if part.kind in ("message", "word"):
            attribute = op.form.attributes.get(part.name) or _word_after_name(op)
            if attribute and (name := _spell(op, attribute)).strip():
                return name, op.span_of(attribute.token)
    return None


def _word_after_name(op: Op) -> AttributeSyntax | None:
    """All that can be told of a broken header."""
    token = next((b for a, b in pairwise(op.form.tokens) if a is op.form.name), None)
    return (
        AttributeSyntax("word", token, token, token) if token and token.kind == kinds.WORD else None
    )


def _spell(op: Op, attribute: AttributeSyntax) -> str:
    """A message without its registers: `size`, `at:put:` or `init(name:age:)`."""
    if attribute.token.kind == kinds.STRING:
        return op.text_of(attribute.token)[1:-1]
    return "".join(
        token.text
        for token in op.form.tokens
        if attribute.first.order <= token.order <= attribute.last.order
        and token.kind not in kinds.REGISTERS
        and token.text != ","
    )


def _block_entry(module: Module, block: Block) -> Entry:
    assert block.form.label
    name, types = block.form.label.name, [register.type for register in block.parameters]
    detail = shortened(type_list(types), _LONGEST_DETAIL) if types else ""
    span = span_of_block(module, block)
    return Entry(block.text_of(name), "block", detail, span, block.span_of(name), is_named=True)
