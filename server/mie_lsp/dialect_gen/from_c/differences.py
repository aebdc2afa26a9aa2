"""Compares what upstream's C registers with a project's dialects."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from mie_lsp.dialect_gen.dialect_file import EntryKey
from mie_lsp.dialect_gen.from_c.registrations import Omission, Registration, SourcePlace
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.definitions import GRAPH_ONLY, Definition, OpDefinition, TraitDefinition

_SIGILS = {"type": "!", "attribute": "#"}


class Difference(NamedTuple):
    kind: Literal["missing", "missing-trait", "status", "not-registered"]
    name: str
    message: str
    place: SourcePlace | None = None

    @property
    def is_lacking(self) -> bool:
        """Whether the C has something that the project does not."""
        return self.kind in ("missing", "missing-trait")


class RegisteredEntry(NamedTuple):
    """Something that the C registers, and the project's entry for it."""

    found: Registration
    name: str
    """As it is written in Mie."""
    definition: Definition | None
    is_dialect_known: bool
    lacking: dict[str, list[str]]
    """Under `traits` and `interfaces`, those of an op that the entry does not have."""


class RegistryComparison:
    def __init__(
        self, found: Sequence[Registration], registry: Registry, notes: list[Omission]
    ) -> None:
        self._registry, self.notes = registry, notes
        self._is_interface = {name: each.is_interface for name, each in registry.traits.items()}
        for each in found:
            if each.block.kind in ("trait", "interface"):
                self._is_interface.setdefault(each.name, each.block.kind == "interface")
        by_name = {(each.block.kind, _spelling(each)): each for each in found}
        self.matches = [self._match(each) for each in by_name.values()]

    def differences(self) -> Iterator[Difference]:
        for found, name, definition, _, lacking in self.matches:
            kind, place = found.block.kind, found.block.place
            if definition is None:
                yield Difference("missing", name, f"the {kind} `{name}` is new", place)
                continue
            for trait in chain.from_iterable(lacking.values()):
                yield Difference("missing-trait", name, f"`{name}` lacks `{trait}`", place)
            if definition.status in ("sampled", "assumed") and kind != "dialect":
                message = f"`{name}` is registered, but its status is `{definition.status}`"
                yield Difference("status", name, message, place)
        yield from self._not_registered()

    def _tables(self) -> dict[str, Mapping[str, Definition]]:
        registry = self._registry
        return {
            "dialect": registry.dialects,
            "op": registry.ops,
            "type": registry.types,
            "attribute": registry.attributes,
            "trait": registry.traits,
        }

    def _match(self, found: Registration) -> RegisteredEntry:
        table = self._tables()[found.block.kind.replace("interface", "trait")]
        name = _spelling(found)
        # The macros have no way to say that an op is an instruction.
        definition = table.get(name.lstrip("!#")) or table.get(f"*{name}")
        own = definition.traits if isinstance(definition, OpDefinition) else ()
        lacking: dict[str, list[str]] = {}
        for trait in dict.fromkeys(found.block.traits):
            if trait not in self._is_interface:
                message = f"`{name}` has `{trait}`, which neither the C nor the project defines"
                self.notes.append(Omission(found.block.place, f"{message}, so that is left out"))
            elif trait not in own:
                section = "interfaces" if self._is_interface[trait] else "traits"
                lacking.setdefault(section, []).append(trait)
        return RegisteredEntry(
            found, name, definition, self._registry.knows(found.dialect), lacking
        )

    def _not_registered(self) -> Iterator[Difference]:
        """Only in the dialects that the C has, and only what is not known to be unregistered."""
        matched = {each.definition for each in self.matches}
        dialects = {each.found.dialect for each in self.matches}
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
    op_sigil = "+" if GRAPH_ONLY in each.block.traits else ""
    return _SIGILS.get(each.block.kind, op_sigil) + each.name
