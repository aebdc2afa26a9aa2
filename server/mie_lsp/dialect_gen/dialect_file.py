"""Writes the data of a dialect file as TOML, laid out as the built-in ones are."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from mie_lsp.base.resources import schema_file
from mie_lsp.dialects.parts import SECTIONS
from mie_lsp.syntax.toml_edits import Key, TomlEditor, spell_key, spell_value

Data: TypeAlias = dict[str, Any]
"""A parsed dialect file, or a table of one."""

ENTRY_SECTIONS = ("types", "attributes", "traits", "interfaces", "ops")
_PART_SECTIONS = (*SECTIONS, "parameters")


class EntryKey(NamedTuple):
    dialect: str
    section: str
    key: str
    """Without the dialect's name, and with an op's `+` or `*`."""

    @staticmethod
    def of(section: str, name: str) -> EntryKey:
        """`+a.b.c` has the key `+b.c` in the dialect `a`."""
        bare = name.lstrip("~+*")
        dialect, _, rest = bare.partition(".")
        return EntryKey(dialect, section, name.removesuffix(bare) + rest)

    @property
    def name(self) -> str:
        """As it is written in Mie."""
        bare = self.key.lstrip("+*")
        sigil = {"types": "!", "attributes": "#"}.get(self.section, self.key.removesuffix(bare))
        return f"{sigil}{self.dialect}.{bare}"


class CannotUpdate(Exception):
    """The file is laid out in a way that leaves no place for a change."""


def dialect_table(data: Data, dialect: str) -> Data:
    """A dialect's table in a file's data. It is added if it is not there."""
    if data.setdefault("name", dialect) == dialect:
        return data
    table: Data = data.setdefault("dialects", {}).setdefault(dialect, {})
    return table


def dialect_tables(data: Data) -> Iterator[tuple[str, Data]]:
    yield from [(data["name"], data)] if data else ()
    yield from data.get("dialects", {}).items()


def entries_in(data: Data) -> dict[EntryKey, Data]:
    return {
        EntryKey(dialect, section, key): entry
        for dialect, table in dialect_tables(data)
        for section in ENTRY_SECTIONS
        for key, entry in table.get(section, {}).items()
    }


def merge(data: Data, additions: Data) -> None:
    """Add the dialects and entries of another file. What `data` has stays."""
    for dialect, table in dialect_tables(additions):
        is_new = dialect not in dict(dialect_tables(data))
        own = dialect_table(data, dialect)
        for key, value in table.items():
            if key in ENTRY_SECTIONS:
                own[key] = own.get(key, {}) | value | own.get(key, {})
            elif is_new and key not in ("name", "dialects"):
                own[key] = value


def to_toml(data: Data, comment: str) -> str:
    """Its first line leads a TOML language server to the installed schema."""
    directive = f"#:schema {schema_file('dialect').as_uri()}"
    return "\n".join([directive, "", f"# {comment}", *_tables((), data)]) + "\n"


def updated(source: str, new: Data) -> str:
    """The text of a file, with the fewest edits that give it this data.

    Raises `CannotUpdate`.
    """
    editor = TomlEditor(source)
    _update(editor, (), tomllib.loads(source), new)
    text = editor.text()
    with suppress(tomllib.TOMLDecodeError):
        if _plain(tomllib.loads(text)) == _plain(new) and text.count("#") >= source.count("#"):
            return text
    raise CannotUpdate


def _update(editor: TomlEditor, key: Key, old: Data, new: Data) -> None:
    if old.keys() - new.keys() and editor.is_inline_table(key):
        editor.replace(key, _type_first(new))
        return
    for name in old.keys() - new.keys():
        editor.remove((*key, name))
    for name, value in new.items():
        inner, before = (*key, name), old.get(name)
        if before == value:
            continue
        if isinstance(before, dict):
            _update(editor, inner, before, value)
        elif (
            isinstance(value, list) and isinstance(before, list) and value[: len(before)] == before
        ):
            editor.extend(inner, value[len(before) :])
        elif before is not None:
            editor.replace(inner, _type_first(value))
        elif isinstance(value, dict) and len(_within(inner)) <= 2 and not editor.is_inline(inner):
            editor.append(list(_tables(inner, value)))
        else:
            for path, each in _pairs({name: value}, key):
                editor.add(path, each)


def _within(key: Key) -> Key:
    """The part of a key that lies within its dialect."""
    return key[2:] if key[:1] == ("dialects",) else key


def _tables(key: Key, table: Data) -> Iterator[str]:
    """The lines of an entry, a section, a dialect or a file."""
    is_entry = len(_within(key)) == 2
    own = {name: each for name, each in table.items() if is_entry or not isinstance(each, dict)}
    if key and (own or not table):
        yield from ("", f"[{spell_key(*key)}]")
    yield from (f"{spell_key(*path)} = {spell_value(value)}" for path, value in _pairs(own, ()))
    for name in sorted(table.keys() - own.keys(), key=list(table).index):
        yield from _tables((*key, name), table[name])


def _pairs(table: Data, key: Key) -> Iterator[tuple[Key, object]]:
    """One for each part of an op, and for each other value."""
    for name, value in table.items():
        is_part = key and key[-1] in _PART_SECTIONS and isinstance(value, dict)
        if isinstance(value, dict) and value and (not is_part or "parameters" in value):
            yield from _pairs(value, (*key, name))
        else:
            yield (*key, name), _type_first(_short(value) if is_part else value)


def _short(part: Data) -> object:
    return next(iter(part.values())) if list(part) in (["type"], ["kind"]) else part


def _type_first(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return dict(sorted(value.items(), key=lambda item: item[0] not in ("type", "kind")))


def _plain(value: object) -> object:
    """The same for the short and the long spelling of a part."""
    if isinstance(value, Mapping):
        return _short({name: _plain(each) for name, each in value.items()})
    return value
