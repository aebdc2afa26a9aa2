"""Compares what upstream's C registers with a project's dialects, and writes what they lack."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.definitions import GRAPH_ONLY, Definition, OpDefinition, TraitDefinition
from mie_lsp.tools.dialect_file import Data, EntryKey, dialect_table
from mie_lsp.tools.importing.registrations import Note, Place, Registration
from mie_lsp.tools.importing.sources import source_of

_SIGILS = {"type": "!", "attribute": "#"}
_ANY_PARAMETERS = {"parameters": {"kind": "any", "variadic": True}}


class Difference(NamedTuple):
    kind: Literal["missing", "missing-trait", "status", "not-registered"]
    name: str
    message: str
    place: Place | None = None

    @property
    def is_lacking(self) -> bool:
        """Whether the C has something that the project does not."""
        return self.kind in ("missing", "missing-trait")


class Comparison:
    def __init__(
        self, found: Sequence[Registration], registry: Registry, notes: list[Note]
    ) -> None:
        self._registry, self._notes = registry, notes
        self._is_interface = {name: each.is_interface for name, each in registry.traits.items()}
        for each in found:
            if each.block.kind in ("trait", "interface"):
                self._is_interface.setdefault(each.name, each.block.kind == "interface")
        by_name = {(each.block.kind, _spelling(each)): each for each in found}
        self._entries = [
            (each, self._definition(each), self._traits(each)) for each in by_name.values()
        ]

    def differences(self) -> Iterator[Difference]:
        for each, definition, traits in self._entries:
            name, kind, place = _spelling(each), each.block.kind, each.block.place
            if definition is None:
                yield Difference("missing", name, f"the {kind} `{name}` is new", place)
                continue
            for trait in _lacking(traits, definition):
                yield Difference("missing-trait", name, f"`{name}` lacks `{trait}`", place)
            if definition.status in ("sampled", "assumed"):
                message = f"`{name}` is registered, but its status is `{definition.status}`"
                yield Difference("status", name, message, place)
        yield from self._not_registered()

    def additions(self, folder: Path) -> Data:
        """A dialect file with all that the project lacks. Empty if that is nothing.

        The paths of the sources start from `folder`.
        """
        data: Data = {}
        # The file is named for a new dialect, if there is one.
        for each, definition, traits in sorted(self._entries, key=self._is_of_a_known_dialect):
            if definition:
                continue
            table, kind = dialect_table(data, each.dialect), each.block.kind
            entry: Data = {"summary": "", "status": "registered"}
            if each.block.place.path:
                entry["source"] = source_of(each.block.place, folder)
            if kind == "dialect":
                table |= entry
                continue
            entry |= {"parameters": _ANY_PARAMETERS} if kind == "type" else {}
            entry |= {"opaque": True, **self._listed(traits)} if kind == "op" else {}
            key = EntryKey.of(f"{kind}s", _spelling(each).lstrip("!#"))
            table.setdefault(key.section, {})[key.key] = entry
        return data

    def _is_of_a_known_dialect(self, entry: tuple[Registration, object, object]) -> bool:
        return self._registry.knows(entry[0].dialect)

    def _listed(self, traits: Sequence[str]) -> Data:
        listed: Data = {}
        for name in traits:
            listed.setdefault("interfaces" if self._is_interface[name] else "traits", []).append(
                name
            )
        return listed

    def _tables(self) -> dict[str, Mapping[str, Definition]]:
        registry = self._registry
        return {
            "dialect": registry.dialects,
            "op": registry.ops,
            "type": registry.types,
            "attribute": registry.attributes,
            "trait": registry.traits,
        }

    def _definition(self, each: Registration) -> Definition | None:
        table = self._tables()[each.block.kind.replace("interface", "trait")]
        name = _spelling(each).lstrip("!#")
        # The macros have no way to say that an op is an instruction.
        return table.get(name) or table.get(f"*{name}")

    def _traits(self, each: Registration) -> list[str]:
        traits = list(dict.fromkeys(each.block.traits))
        for name in traits:
            if name not in self._is_interface:
                message = f"`{each.name}` has `{name}`, which neither the C nor the project defines"
                self._notes.append(Note(each.block.place, f"{message}, so that is left out"))
        return [name for name in traits if name in self._is_interface]

    def _not_registered(self) -> Iterator[Difference]:
        """Only in the dialects that the C has, and only what is not known to be unregistered."""
        matched = {definition for _, definition, _ in self._entries}
        dialects = {each.dialect for each, _, _ in self._entries}
        for kind, table in self._tables().items():
            for each in dict.fromkeys(table.values()):
                is_expected = each.status in ("registered", "user") and each not in matched
                if is_expected and EntryKey.of(kind, each.name).dialect in dialects:
                    is_interface = isinstance(each, TraitDefinition) and each.is_interface
                    noun, name = (
                        "interface" if is_interface else kind,
                        _SIGILS.get(kind, "") + each.name,
                    )
                    message = f"the C does not register the {noun} `{name}`"
                    yield Difference("not-registered", name, message)


def _spelling(each: Registration) -> str:
    return _SIGILS.get(each.block.kind, "+" * (GRAPH_ONLY in each.block.traits)) + each.name


def _lacking(traits: Sequence[str], definition: Definition) -> list[str]:
    own = definition.traits if isinstance(definition, OpDefinition) else ()
    return [name for name in traits if name not in own]
