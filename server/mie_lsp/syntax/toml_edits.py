"""Changes values in a TOML text, and leaves every other byte as it is.

tomlkit adds a key below the comment that introduces the next table, and with LF in a CRLF file.
"""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from tree_sitter import Node

from mie_lsp.syntax.toml_keys import key_of, parse_toml

Key = tuple[str, ...]

_is_bare_key = re.compile(r"[A-Za-z0-9_-]+").fullmatch
_line_end = re.compile(rb"\r?\n|\Z").search


def spell_key(*key: str) -> str:
    return ".".join(name if _is_bare_key(name) else spell_value(name) for name in key)


def spell_value(value: object) -> str:
    """On one line."""
    if isinstance(value, dict):
        items = ", ".join(f"{spell_key(key)} = {spell_value(item)}" for key, item in value.items())
        return f"{{ {items} }}" if items else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(spell_value, value))}]"
    # JSON's strings and booleans are TOML's too, but for how it escapes past 16 bits.
    text = json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08X}" for each in text)


class _Table(NamedTuple):
    node: Node
    pairs: dict[Key, Node]
    """By their whole keys."""


class TomlEditor:
    """The text must be valid TOML. Each edit refers to the text as it was given."""

    def __init__(self, source: str) -> None:
        self._source = source.encode()
        self._newline = "\r\n" if "\r\n" in source else "\n"
        self._edits: list[tuple[int, int, str]] = []
        self._tables: dict[Key, _Table] = {}
        root = parse_toml(self._source + b"\n")
        self._read((), root)
        for node in root.named_children:
            if node.type == "table":
                self._read(key_of(node), node)

    def _read(self, key: Key, node: Node) -> None:
        pairs = {key + key_of(each): each for each in node.named_children if each.type == "pair"}
        self._tables[key] = _Table(node, pairs)
        for inner, pair in pairs.items():
            if _value_of(pair).type == "inline_table":
                self._read(inner, _value_of(pair))

    def text(self) -> str:
        pieces, done = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self._source[done:start].decode(), text.replace("\n", self._newline)]
            done = end
        return "".join([*pieces, self._source[done:].decode()])

    def is_inline(self, key: Key) -> bool:
        """Whether the key would stand between braces."""
        return self.is_inline_table(self._holder(key))

    def is_inline_table(self, key: Key) -> bool:
        return key in self._tables and self._tables[key].node.type == "inline_table"

    def replace(self, key: Key, value: object) -> None:
        node, text = _value_of(self._pair(key)), spell_value(value)
        if isinstance(value, str) and (node.text or b"").startswith((b'"""', b"'''")):
            lines = "\n".join(spell_value(line)[1:-1] for line in value.split("\n"))
            text = f'"""\n{lines}"""' if "\n" in value else f'"""{lines}"""'
        self._edits.append((node.start_byte, node.end_byte, text))

    def remove(self, key: Key) -> None:
        """A pair on lines of its own. A comment after it stays."""
        pair = self._pair(key)
        start = pair.start_byte
        if not any(each.type == "comment" for each in pair.children):
            start = len(self._source[:start].rstrip(b" \t").removesuffix(b"\n").removesuffix(b"\r"))
        self._edits.append((start, _value_of(pair).end_byte, ""))

    def extend(self, key: Key, items: list[object]) -> None:
        array = _value_of(self._pair(key))
        last = next((n for n in reversed(array.named_children) if n.type != "comment"), None)
        if last is None:
            self._insert(array.start_byte + 1, spell_value(items)[1:-1])
            return
        if last.end_point.row == array.end_point.row:
            self._insert(last.end_byte, "".join(f", {spell_value(each)}" for each in items))
            return
        if not any(
            each.type == "," and each.start_byte >= last.end_byte for each in array.children
        ):
            self._insert(last.end_byte, ",")
        self._add_lines(last, [f"{spell_value(each)}," for each in items])

    def add(self, key: Key, value: object) -> None:
        """After the last of the keys that have most in common with it."""
        holder = self._holder(key)
        node, pairs = self._tables[holder]
        text = f"{spell_key(*key[len(holder) :])} = {spell_value(value)}"
        prefixes = (key[:length] for length in range(len(key) - 1, -1, -1))
        kin = (
            pairs[k] for prefix in prefixes for k in reversed(pairs) if k[: len(prefix)] == prefix
        )
        neighbour = next(kin, None)
        if node.type == "inline_table" and neighbour:
            self._insert(neighbour.end_byte, f", {text}")
        elif node.type == "inline_table":
            is_first = not any(edit[0] == node.start_byte + 1 for edit in self._edits)
            self._insert(node.start_byte + 1, text if is_first else f", {text}")
        elif neighbour or holder:
            self._add_lines(_value_of(neighbour) if neighbour else node.named_children[0], [text])
        else:
            self._insert(0, text + "\n")

    def append(self, lines: list[str]) -> None:
        is_ended = self._source.endswith(b"\n") or not self._source
        text = "".join(f"{line}\n" if is_ended else f"\n{line}" for line in lines)
        self._edits.append((len(self._source), len(self._source) + 1, text))

    def _holder(self, key: Key) -> Key:
        return next(key[:n] for n in range(len(key) - 1, -1, -1) if key[:n] in self._tables)

    def _pair(self, key: Key) -> Node:
        return self._tables[self._holder(key)].pairs[key]

    def _insert(self, offset: int, text: str) -> None:
        self._edits.append((offset, offset, text))

    def _add_lines(self, after: Node, lines: list[str]) -> None:
        """Below the node's last line, and indented as its first."""
        first = self._source[after.start_byte - after.start_point.column : after.start_byte]
        indent = first.removesuffix(first.lstrip()).decode()
        end = _line_end(self._source, after.end_byte)
        assert end
        self._insert(end.start(), "".join(f"\n{indent}{line}" for line in lines))


def _value_of(pair: Node) -> Node:
    return pair.named_children[1]
