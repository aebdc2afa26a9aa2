"""Writes what upstream's C registers into the data of a dialect file."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

from mie_lsp.dialect_gen.dialect_file import Data, EntryKey, dialect_table, merge
from mie_lsp.dialect_gen.from_c.differences import RegisteredEntry, RegistryComparison
from mie_lsp.dialect_gen.from_c.registrations import Omission
from mie_lsp.dialect_gen.from_c.sources import source_of
from mie_lsp.dialects.registry import Registry

_ANY_PARAMETERS = {"parameters": {"kind": "any", "variadic": True}}


def with_entries(data: Data, comparison: RegistryComparison, folder: Path) -> Data:
    """With all that the project has no entry for. The paths of the sources start from `folder`."""
    added: Data = {}
    # An empty file takes the name of a new dialect, if there is one.
    for match in sorted(comparison.matches, key=lambda each: each.is_dialect_known):
        if match.definition:
            continue
        kind, table = match.found.block.kind, dialect_table(added, match.found.dialect)
        entry = {"summary": "", **_origin(match, folder)}
        if kind == "dialect":
            table |= entry
            continue
        entry |= {"parameters": _ANY_PARAMETERS} if kind == "type" else {}
        entry |= {"opaque": True, **match.lacking} if kind == "op" else {}
        key = EntryKey.of(f"{kind}s", match.name.lstrip("!#"))
        table.setdefault(key.section, {})[key.key] = entry
    data = deepcopy(data)
    merge(data, added)
    return data


def with_amendments(
    data: Data,
    comparison: RegistryComparison,
    folder: Path | None,
    load: Callable[[Data], Registry],
) -> Data:
    """With the traits that known ops lack; and given a `folder`, with each known entry's origin.

    An entry that would then not load stays as it is, with a note.
    """
    changes: dict[EntryKey, tuple[RegisteredEntry, Data]] = {}
    for match in comparison.matches:
        definition = match.definition
        if definition and match.found.block.kind != "dialect":
            origin = _origin(match, folder) if folder else {}
            new = {key: each for key, each in origin.items() if each != definition.table.get(key)}
            if new or match.lacking:
                changes[EntryKey.of(definition.key[-2], definition.name)] = match, new

    while True:
        amended = deepcopy(data)
        places = {_amend(amended, key, *change): key for key, change in changes.items()}
        errors = (
            (e, e.key[: 4 if e.key[:1] == ("dialects",) else 2]) for e in load(amended).errors
        )
        refused = {places[place]: error for error, place in errors if place in places}
        if not refused:
            return amended
        for key, error in refused.items():
            message = f"`{key.name}` is left as it is, since it would not load: {error.message}"
            comparison.notes.append(Omission(changes.pop(key)[0].found.block.place, message))


def _amend(data: Data, key: EntryKey, match: RegisteredEntry, origin: Data) -> tuple[str, ...]:
    """Gives the entry's TOML key."""
    table = dialect_table(data, key.dialect)
    section = table.setdefault(key.section, {})
    # A graph op may have its `+` from a trait, and none in its key.
    own = match.definition.key[-1] if match.definition else key.key
    name = own if own in section else key.key
    entry = section.setdefault(name, {"amend": True})
    entry |= origin | {each: [*entry.get(each, ()), *new] for each, new in match.lacking.items()}
    return (*(() if table is data else ("dialects", key.dialect)), key.section, name)


def _origin(match: RegisteredEntry, folder: Path) -> Data:
    place = match.found.block.place
    return {"status": "registered"} | ({"source": source_of(place, folder)} if place.path else {})
