"""Turns the entries of a parsed dialect file into definitions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mie_lsp.dialects.attribute_reader import KINDS
from mie_lsp.dialects.constraints import compile_type
from mie_lsp.dialects.cursor import Vocabulary
from mie_lsp.dialects.errors import DefinitionError
from mie_lsp.dialects.format_compiler import compile_format
from mie_lsp.dialects.parts import SECTIONS, load_parts, load_type_parameters
from mie_lsp.dialects.table import Table, hint
from mie_lsp.ir import definitions, types
from mie_lsp.ir.definitions import (
    AttributeDefinition,
    Definition,
    OpDefinition,
    Part,
    TraitDefinition,
    TypeDefinition,
)
from mie_lsp.ir.formats import Format
from mie_lsp.ir.types import Type

STATUSES = {
    "registered": "registered in upstream's code",
    "sampled": "seen only in upstream's samples",
    "assumed": "assumed by this project, not upstream's",
    "user": "defined by a project's dialect file",
}
ENTRY_KEYS = ("summary", "status", "example")
DIALECT_KEYS = ("name", *ENTRY_KEYS, "types", "attributes", "traits", "interfaces", "ops")
OP_KEYS = (
    *ENTRY_KEYS,
    *SECTIONS,
    "traits",
    "interfaces",
    "format",
    "aliases",
    "parents",
    "yields-to",
    "calls",
    "signature",
    "fold",
    "legacy-words",
    "type-prefixed-format",
)

_entry_name = re.compile(r"([+*]?)([A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*)", re.ASCII).fullmatch


class Loader:
    """Loads the entries of one file. Each method raises `DefinitionError` for a bad entry."""

    def __init__(self, path: Path, root: Table) -> None:
        self.path = path
        self.dialect = root.string("name")
        if not re.fullmatch(r"[A-Za-z_][\w-]*", self.dialect, re.ASCII):
            raise root.error("name", 'expected the dialect\'s name, one word: `name = "toy"`')
        self.definition = Definition(name=self.dialect, **self._entry(root))

    def type(self, table: Table) -> TypeDefinition:
        table.allow_only((*ENTRY_KEYS, "parameters"))
        parameters = load_type_parameters(table)
        return TypeDefinition(name=self._name(table), parameters=parameters, **self._entry(table))

    def attribute(self, table: Table) -> AttributeDefinition:
        table.allow_only((*ENTRY_KEYS, "kind"))
        kind = table.string("kind", "any", KINDS)
        return AttributeDefinition(name=self._name(table), kind=kind, **self._entry(table))

    def trait(self, table: Table) -> TraitDefinition:
        table.allow_only(ENTRY_KEYS)
        is_interface = table.key[0] == "interfaces"
        name = self._name(table)
        return TraitDefinition(name=name, is_interface=is_interface, **self._entry(table))

    def op(
        self, table: Table, vocabulary: Vocabulary, known_traits: Mapping[str, TraitDefinition]
    ) -> OpDefinition:
        table.allow_only(OP_KEYS)
        traits = self._traits(table, known_traits)
        prefix = table.key[-1][:1] if table.key[-1][:1] in ("+", "*") else ""
        prefix = prefix or "+" * (definitions.GRAPH_ONLY in traits)
        if prefix:
            traits.add(definitions.GRAPH_ONLY if prefix == "+" else definitions.GRAPH_OP)
        parts = load_parts(table, vocabulary)
        if definitions.SYMBOL in traits:
            name = definitions.SYMBOL_NAME
            parts[name] = Part(name=name, role="attribute", kind="symbol-name")
        if prefix and "format" not in table:
            raise DefinitionError(table.key, f"a `{prefix}` op has no generic form: add a `format`")
        legacy_words = table.table("legacy-words")
        return OpDefinition(
            name=prefix + self._name(table, may_have_prefix=True),
            parts=parts,
            format=_format(table, "format", parts),
            traits=frozenset(traits),
            aliases=tuple(prefix + self._alias(table, a) for a in table.strings("aliases")),
            parents=table.strings("parents"),
            yields_to=table.strings("yields-to"),
            calls=_attribute(table, "calls", parts, "symbol"),
            signature=_signature(table, parts, vocabulary),
            fold=table.string("fold") or None,
            legacy_words={word: legacy_words.string(word) for word in legacy_words},
            type_prefixed_format=_format(table, "type-prefixed-format", parts),
            **self._entry(table),
        )

    def _entry(self, table: Table) -> dict[str, Any]:
        return {
            "summary": table.string("summary").strip(),
            "status": table.string("status", "user", STATUSES),
            "example": table.string("example").strip("\n"),
            "path": self.path,
            "key": table.key,
        }

    def _name(self, table: Table, may_have_prefix: bool = False) -> str:
        match = _entry_name(table.key[-1])
        if not match or (match[1] and not may_have_prefix):
            raise DefinitionError(table.key, "a name is words joined by dots, such as `msg.send`")
        return f"{self.dialect}.{match[2]}"

    def _alias(self, table: Table, alias: str) -> str:
        if not (match := _entry_name(alias)):
            raise table.error("aliases", f"`{alias}` is not a name; write it as an op's key")
        return f"{self.dialect}.{match[2]}"

    def _traits(self, table: Table, known: Mapping[str, TraitDefinition]) -> set[str]:
        traits = set()
        for section in ("traits", "interfaces"):
            for name in table.strings(section):
                spellings = (name, f"{self.dialect}.{name}", f"builtin.{name}", f"select.{name}")
                full_name = next((each for each in spellings if each in known), None)
                if full_name is None:
                    names = [each.removeprefix("builtin.") for each in known]
                    raise table.error(section, f"there is no `{name}`{hint(name, names)}")
                traits.add(full_name)
        return traits


def _format(table: Table, key: str, parts: Mapping[str, Part]) -> Format | None:
    return compile_format(table.string(key), parts, (*table.key, key)) if key in table else None


def _attribute(table: Table, key: str, parts: Mapping[str, Part], kind: str) -> str | None:
    if key not in table:
        return None
    name = table.string(key)
    if name not in parts or parts[name].kind != kind:
        raise table.error(key, f'expected the name of an attribute with `kind = "{kind}"`')
    return name


def _signature(
    table: Table, parts: Mapping[str, Part], vocabulary: Vocabulary
) -> Type | str | None:
    if not table.string("signature").startswith("("):
        return _attribute(table, "signature", parts, "function-type")
    type_ = compile_type(table.string("signature"), vocabulary, (*table.key, "signature"))
    if type_.name != types.FUNCTION:
        raise table.error("signature", "expected a function type, such as `() -> ()`")
    return type_
