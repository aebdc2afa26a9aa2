"""Drafts the types and attributes that a text mentions and no dialect defines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit
from mie_lsp.asm.type_parser import SHORT_TYPES, is_sized, read_type
from mie_lsp.dialect_gen.infer.uses import cursor_over
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.nodes import Statement
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.syntax import tokens as kinds

_LITERALS = (kinds.INTEGER, kinds.STRING)
FREE = ("",)
"""Parameters that are not one value between each two commas, as in `<2x3xf32>`."""


def draft_types(
    statements: Iterable[Statement], registry: Registry
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The section, the full name and the table of each."""
    shapes: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    attributes: dict[str, None] = {}
    for statement in {each.syntax.key: each for each in statements}.values():
        if (fatal_error := statement.syntax.fatal_error) and fatal_error.code == "limit":
            continue
        as_types = {m.first.order for m in statement.syntax.mentions if isinstance(m, TypeSyntax)}
        cursor = cursor_over(statement, registry)
        for index, token in enumerate(cursor.tokens):
            name, is_type = token.text[1:], token.kind == kinds.DIALECT_TYPE
            if not (is_type or token.kind == kinds.DIALECT_ATTRIBUTE) or name in registry.types:
                continue
            if is_type or token.order in as_types:
                cursor.index, cursor.depth = index + 1, 0
                shapes[name].add(parameter_kinds(cursor))
            elif name not in registry.attributes:
                attributes[name] = None
    for name, found in shapes.items():
        parameters = _parameters(found)
        yield "types", name, {"summary": "", **({"parameters": parameters} if parameters else {})}
    yield from (("attributes", name, {"summary": ""}) for name in attributes if name not in shapes)


def parameter_kinds(cursor: Cursor) -> tuple[str, ...]:
    found: list[str] = []
    try:
        while cursor.accept("," if found else "<") and not cursor.sees(">"):
            token = cursor.token
            is_type = token.text in (*SHORT_TYPES, "memref") or is_sized(token.text)
            if token.kind in _LITERALS or (token.kind == kinds.WORD and not is_type):
                found.append(cursor.advance().kind)
            else:
                read_type(cursor)
                found.append("type")
    except (Mismatch, PastLimit):
        return FREE
    return tuple(found) if not found or cursor.sees(">") else FREE


def _parameters(shapes: set[tuple[str, ...]]) -> dict[str, dict[str, Any]]:
    """The parameters that all mentions have are fixed. A tail of one kind is variadic."""
    least = min(map(len, shapes))
    seen = [set(each) - {None} for each in zip_longest(*shapes)]
    if FREE in shapes or any(len(each) > 1 for each in seen):
        return {"parameters": {"kind": "any", "variadic": True}}
    places: list[str] = [each.pop() for each in seen]
    if len(places) > least + 1 and len(set(places[least:])) == 1:
        del places[least + 1 :]
        rest = {"variadic": True}
    else:
        rest = {"optional": True}
    return {
        f"{kind}{places[:index].count(kind) + 1 if kind in places[:index] else ''}": {
            "kind": kind,
            **(rest if index >= least else {}),
        }
        for index, kind in enumerate(places)
    }
