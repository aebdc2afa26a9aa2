"""Where a key stands in a TOML text. `tomllib` gives no positions."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from functools import lru_cache

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from mie_lsp.base.text import Position, Span, Text

_KEYS = ("bare_key", "quoted_key", "dotted_key")
_HOLDERS = ("table", "table_array_element", "pair", "inline_table", "array", "ERROR")
_LONGEST_KEY = 32
"""No format has keys nearly this deep, and listing deeper ones takes quadratic time."""


def span_of_key(source: str, key: tuple[str, ...]) -> Span:
    """The key's last part where it is first written.

    For a key that is not there, its longest prefix that is, or else the start of the text.
    """
    spans = _spans(source)
    prefixes = (key[:length] for length in range(len(key), 0, -1))
    return next((spans[each] for each in prefixes if each in spans), Span.on_row(0, 0, 0))


def parse_toml(encoded: bytes) -> Node:
    return Parser(Language(tree_sitter_toml.language())).parse(encoded).root_node


def key_of(node: Node) -> tuple[str, ...]:
    """As a pair or the header of a table writes it."""
    return tuple(map(_name, _parts(node.named_children[0])))


@lru_cache(maxsize=4)
def _spans(source: str) -> dict[tuple[str, ...], Span]:
    text = Text(source)
    encoded = "\n".join(map(text.line, range(len(text.lines)))).encode("utf-8", "replace") + b"\n"
    root = parse_toml(encoded)

    def position(row: int, byte: int) -> Position:
        return text.from_units(row, byte, "utf-8")

    own: dict[tuple[str, ...], Span] = {}
    implied: dict[tuple[str, ...], Span] = {}
    for key, node, is_last in _key_parts(root):
        span = Span(position(*node.start_point), position(*node.end_point))
        # `[ops.add]` is where `ops.add` is written, even if `[ops.add.results]` comes before it.
        (own if is_last else implied).setdefault(key, span)
    return implied | own


def _key_parts(root: Node) -> Iterator[tuple[tuple[str, ...], Node, bool]]:
    """Each part of each key, with the whole key up to it, and whether no part follows it."""
    pending: list[tuple[tuple[str, ...], Node]] = [((), root)]
    while pending:
        key, node = pending.pop()
        children = node.named_children
        if children and children[0].type in _KEYS:
            parts = _parts(children[0])
            for part in parts:
                key = (*key, _name(part))
                yield key, part, part is parts[-1]
        if len(key) < _LONGEST_KEY:
            pending += [(key, child) for child in reversed(children) if child.type in _HOLDERS]


def _parts(key: Node) -> list[Node]:
    later = []
    while key.type == "dotted_key":
        later.append(key.named_children[-1])
        key = key.named_children[0]
    return [key, *reversed(later)]


def _name(part: Node) -> str:
    written = (part.text or b"").decode("utf-8", "replace")
    if part.type == "bare_key":
        return written
    try:
        return next(iter(tomllib.loads(f"{written} = 0")))
    except tomllib.TOMLDecodeError:
        return written
