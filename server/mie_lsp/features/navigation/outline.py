"""The outline: modules, classes, functions, message handlers, variables, graphs and blocks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import Span
from mie_lsp.features.navigation.extents import span_of_block
from mie_lsp.ir.attributes import MessageAttribute, StringAttribute
from mie_lsp.ir.definitions import FUNCTION, GRAPH_SCOPE, SYMBOL_TABLE
from mie_lsp.ir.nodes import Block, Module, Op, Region
from mie_lsp.ir.syntax_nodes import AttributeSyntax
from mie_lsp.ir.types import type_list
from mie_lsp.ir.walk import statements_in
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

Kind = Literal[
    "module",
    "class",
    "function",
    "method",
    "property",
    "field",
    "variable",
    "graph",
    "block",
    "dump",
]

_DEEPEST = 64
"""Deeper entries are listed at this depth, since JSON readers limit nesting."""
LONGEST_DETAIL = 200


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
    return entries_in(module, module.chunks)


def entries_in(
    module: Module, chunks: Sequence[Region], root: Entry | None = None
) -> Iterator[Entry]:
    parents: dict[Region | Block, Entry | None] = dict.fromkeys(chunks, root)
    for statement in statements_in(chunks):
        if isinstance(statement, Block):
            parent = parents.get(statement.region)
            entry: Entry | None = _block_entry(module, statement)
            inside: list[Region | Block] = [statement]
        elif statement.regions or statement.syntax.symbol:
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
    if kind is None or op.syntax.name is None:
        return None
    detail = shortened(op.signature.text, LONGEST_DETAIL) if op.signature else op.syntax.spelling
    if own := own_name(op):
        return Entry(own[0], kind, detail, op.span, own[1], is_named=True)
    token = op.syntax.results[0] if op.syntax.results else op.syntax.name
    name = op.syntax.text_of(token)
    detail = "" if detail == name else detail
    return Entry(name, kind, detail, op.span, op.syntax.span_of(token), is_named=False)


def kind_of(op: Op) -> Kind | None:
    """A broken op keeps its kind, so that the outline holds still while a header is typed."""
    intended = op.intended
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
        return "class" if op.syntax.symbol else "module"
    if GRAPH_SCOPE in intended.traits:
        return "graph"
    if op.syntax.symbol is None:
        return None
    return "field" if op.parent and op.parent.syntax.symbol else "variable"


def symbol_token(op: Op) -> Token | None:
    """The symbol that the op defines. An unknown op with a region likely defines its first."""
    syntax = op.syntax
    if syntax.name and op.intended is None and op.regions and syntax.references:
        return syntax.references[0]
    return syntax.symbol


def own_name(op: Op) -> tuple[str, Span] | None:
    """The op's symbol, message or property, and where that is written."""
    if token := symbol_token(op):
        return op.syntax.symbol_name(token), op.syntax.span_of(token)
    intended = op.intended
    for part in intended.with_role("attribute") if intended else ():
        if part.kind in ("message", "word"):
            attribute = op.syntax.attributes.get(part.name) or _word_after_name(op)
            if attribute and (name := _spell(op, part.name, attribute.token)).strip():
                return name, op.syntax.span_of(attribute.token)
    return None


def _word_after_name(op: Op) -> AttributeSyntax | None:
    """All that can be told of a broken header."""
    token = next((b for a, b in pairwise(op.syntax.tokens) if a is op.syntax.name), None)
    return (
        AttributeSyntax("word", token, token, token) if token and token.kind == kinds.WORD else None
    )


def _spell(op: Op, name: str, token: Token) -> str:
    """A message without its registers: `size`, `at:put:` or `init(name:age:)`."""
    value = op.attributes.get(name)
    if isinstance(value, MessageAttribute):
        return str(value.value).replace(" ", "").replace(",", "")
    return value.value if isinstance(value, StringAttribute) else op.syntax.text_of(token)


def _block_entry(module: Module, block: Block) -> Entry:
    assert block.syntax.label
    name, types = block.syntax.label.name, [register.type for register in block.label_parameters]
    detail = shortened(type_list(types), LONGEST_DETAIL) if types else ""
    span = span_of_block(module, block)
    return Entry(
        block.syntax.text_of(name), "block", detail, span, block.syntax.span_of(name), is_named=True
    )
